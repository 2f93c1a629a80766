"""A code block becomes <pre><code> with its exact text, its language, and nothing else."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from ripperoni_scrapy.document.elements import child_elements, parent_of, words_of
from ripperoni_scrapy.document.markdown.rules.code_language import language_of
from ripperoni_scrapy.document.markdown.rules.panels import bold_line
from ripperoni_scrapy.document.markdown.tree import Tree

_GUTTERS = (
    *("linenos", "lineno", "linenodiv", "lnt", "ln", "gutter", "rouge-gutter", "line-number", "linenumber"),
    *("line-numbers-rows", "line-numbers-wrapper", "blob-num", "hljs-ln-numbers", "crayon-nums", "code-line-number"),
    *("react-syntax-highlighter-line-number", "cm-gutters", "CodeMirror-linenumber", "line-num", "lineNumber"),
)
_CODE_CELLS = ("blob-code", "hljs-ln-code", "crayon-code")
_CAPTIONS = ("filename", "code-block-caption", "code-title", "codeHeader", "gatsby-code-title", "code-block-title")
_CONTROLS = "button, [role=button], [class*=copy i]:not([class*=copyr i]), [class*=clipboard i]"
_LINES = ".line, .code-line, .token-line, .cm-line, .ec-line, [data-line]"
_TOOLBAR_WORDS = re.compile(r"\b(?:copy|copied|code|to|clipboard|raw|wrap|run|edit)\b|[\s!]", re.IGNORECASE)


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(("xmp", "listing", "plaintext"))):
        element.tag = "pre"
    for cell in tree.with_class(_CODE_CELLS, template="td{}") + tree.with_class(
        ("syntaxhighlighter",), template="{} td.code"
    ):
        if (table := cell.closest("table")) and not table.closest("pre"):
            table.wrap(Element("pre"))
    for code in tree.select("code:is([class*=language-], .hljs, [style*=pre]):not(pre *, p *)"):
        if "\n" in code.text.strip():
            code.wrap(Element("pre"))
    for gutter in tree.with_class(_GUTTERS):
        if re.fullmatch(r"[\d\s.:|]*", gutter.text) and _is_beside_code(gutter):
            gutter.extract()
    for table in tree.select("table:has(pre):not(pre *)"):
        _unwrap_numbered(table)
    for block in tree.select("pre:not(pre *)"):
        _rebuild(block)


def _is_beside_code(gutter: Element) -> bool:
    holder = parent_of(gutter)
    return bool(gutter.closest("pre") or (holder and holder.select_one("pre")))


def _unwrap_numbered(table: Element) -> None:
    """A table that only sets line numbers beside a block."""
    caption = table.select_one("th.filename")
    cells = table.select("td, th:not(.filename)")
    if not 0 < len(cells) <= 2 or not (block := cells[-1].select_one("pre")):
        return
    numbers = cells[0].text.split() if len(cells) == 2 else []
    is_gutter = len(numbers) in (0, len(block.text.strip("\n").split("\n"))) and all(map(str.isdigit, numbers))
    if is_gutter and cells[0].tag == "td" and not cells[0].select_one("img"):
        if caption:
            table.insert_before(bold_line(words_of(caption)))
        table.replace_with(Element("div", {"class": table.attr("class") or ""}, list(cells[-1].children)))


def _rebuild(block: Element) -> None:
    language = language_of(block)
    _remove_inner_toolbar(block, language)
    text = _text_of(block)
    if not text.strip():
        block.tag = "div"
        return
    _tidy_surroundings(block, language)
    if title := block.attr("data-filename") or block.attr("data-title"):
        block.insert_before(bold_line(title))
    block.clear()
    block.attrs.clear()
    attributes = {"class": f"language-{language}"} if language else None
    block.append(Element("code", attributes, [Text(text.replace("\r", "").strip("\n"))]))


def _remove_inner_toolbar(block: Element, language: str | None) -> None:
    if (code := block.select_one("div code")) and code.closest("pre") is block:
        around = _TOOLBAR_WORDS.sub("", block.text.replace(code.text, "", 1)).lower()
        if around == language:
            block.clear()
            block.append(code)


def _text_of(block: Element) -> str:
    """No-break spaces become spaces where an editor has used them to indent."""
    for control in block.select(_CONTROLS):
        if not _TOOLBAR_WORDS.sub("", control.text) or control.tag == "button":
            control.extract()
    if block.select_one(f"br, div, p, li, tr, pre, {_LINES}") is None:
        return block.text.replace("\xa0", " ") if "\xa0\xa0" in block.text else block.text
    for line_break in block.select("br"):
        line_break.replace_with(Text("\n"))
    for line in reversed(block.select(f"div, p, li, tr, pre, {_LINES}")):
        following = line.next_sibling
        if not line.text.endswith("\n") and not (type(following) is Text and following.data.startswith("\n")):
            line.append(Text("\n"))
    return block.text.replace("\xa0", " ")


def _tidy_surroundings(block: Element, language: str | None) -> None:
    """In the wrappers that hold just this block: toolbars and language labels go, and captions turn bold."""
    inner = block
    for _ in range(3):
        wrapper = parent_of(inner)
        if wrapper is None or wrapper.tag not in ("div", "figure") or len(wrapper) > 9:
            return
        for sibling in child_elements(wrapper):
            if sibling is inner:
                continue
            if sibling.tag not in ("div", "span", "a", "figcaption", "header") or sibling.select_one("pre, img, p"):
                return
            label, classes = words_of(sibling), sibling.attr("class") or ""
            rest = _TOOLBAR_WORDS.sub("", label).lower()
            if label and (
                rest in ("", language) or re.search(r"(?:^|[\s_-])lang(?:uage)?(?:-?label|-?name)?\b(?!-)", classes)
            ):
                sibling.extract()
            elif label and (not set(_CAPTIONS).isdisjoint(classes.split()) or "codeBlockTitle" in classes):
                sibling.tag = "p"
                sibling.wrap_children(Element("strong"))
        inner = wrapper
