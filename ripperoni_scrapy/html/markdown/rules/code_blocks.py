"""A code block becomes <pre><code> with its exact text, its language, and nothing else."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import child_elements, next_element, parent_of, words_of
from ripperoni_scrapy.html.markdown.rules.code_gutters import counts_lines, remove_inner_numbers
from ripperoni_scrapy.html.markdown.rules.code_holders import EDITOR_LINES
from ripperoni_scrapy.html.markdown.rules.code_language import language_named, language_of
from ripperoni_scrapy.html.markdown.rules.panels import bold_line
from ripperoni_scrapy.html.markdown.tree import Tree

_CAPTIONS = ("filename", "code-block-caption", "code-title", "codeHeader", "gatsby-code-title", "code-block-title")
_CONTROLS = "button, [role=button], [class*=copy i]:not([class*=copyr i]), [class*=clipboard i]"
_LINES = ", ".join(
    ("div, p, li, tr, pre, .line, [data-line], [style*='display:flex']", *(f".{name}" for name in EDITOR_LINES))
)
# The highlighters' spans are many and plain, so one quick search spares most blocks the slower ones.
_ANYTHING_BUT_TOKENS = (
    ":not(span, a, code, em, strong, b, i), [class*=line], [class*=cop i], [class*=clip i], [role], [data-line],"
    " [style], code + code, span + code"
)
_HEADER_CLASS = re.compile(r"head|toolbar|title|label|caption|file-?name|lang(?:uage)?(?:$| |-name)", re.IGNORECASE)
_LONGEST_HEADER = 80
_LANGUAGE_CLASS = re.compile(r"(?:^|[\s_-])lang(?:uage)?(?:-?label|-?name)?\b(?!-)")
_TOOLBAR_WORDS = re.compile(r"\b(?:copy|copied|code|to|clipboard|raw|wrap|run|edit)\b|[\s!]", re.IGNORECASE)


def normalize(tree: Tree) -> None:
    for block in tree.select_by_tag("pre:not(pre *)"):
        _rebuild(block)


def _rebuild(block: Element) -> None:
    language = language_of(block)
    remove_inner_numbers(block)
    if block.select_one(_ANYTHING_BUT_TOKENS):
        _remove_inner_toolbar(block, language)
        language = _remove_inner_header(block, language)
        text = _text_of(block)
    else:
        text = _unindented(block.text)
    if not text.strip():
        block.tag = "div"
        return
    language = _tidy_surroundings(block, text, language)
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


def _remove_inner_header(block: Element, language: str | None) -> str | None:
    """A bar at the top of the block, which names its language or its file. Returns the language."""
    header = block.select_one("div, header, figcaption, pre > span:first-child:has(+ code)")
    label = words_of(header) if header else ""
    code = next_element(header) if header else None
    if not header or not code or not 0 < len(label) <= _LONGEST_HEADER or not words_of(block).startswith(label):
        return language
    name = _TOOLBAR_WORDS.sub("", label).lower()
    stands_out = (header.tag, header.attr("class")) != (code.tag, code.attr("class")) and not header.has_class("line")
    if stands_out and (name in ("", language) or language_named(name)):
        header.extract()
        return language or language_named(name)
    if stands_out and _HEADER_CLASS.search(header.attr("class") or ""):
        header.remove(_CONTROLS)
        block.insert_before(bold_line(words_of(header.extract())))
    return language


def _unindented(text: str) -> str:
    """No-break spaces become spaces where an editor has used them to indent."""
    return text.replace("\xa0", " ") if "\xa0\xa0" in text else text


def _is_code_to_a_line(block: Element) -> bool:
    kinds = {(child.tag, child.attr("class")) if type(child) is Element else None for child in block.children}
    return len(block) > 1 and len(kinds) == 1 and block.select_one(":scope > code") is not None


def _text_of(block: Element) -> str:
    if _is_code_to_a_line(block):
        for line in child_elements(block):
            line.tag = "div"
    for control in block.select(_CONTROLS):
        if not _TOOLBAR_WORDS.sub("", control.text) or control.tag == "button":
            control.extract()
    if block.select_one(f"br, {_LINES}") is None:
        return _unindented(block.text)
    for line_break in block.select("br"):
        line_break.replace_with(Text("\n"))
    for line in reversed(block.select(_LINES)):
        following = line.next_sibling
        if not line.text.endswith("\n") and not (type(following) is Text and following.data.startswith("\n")):
            line.append(Text("\n"))
    return block.text.replace("\xa0", " ")


def _tidy_surroundings(block: Element, code: str, language: str | None) -> str | None:
    """In the wrappers of just this block, toolbars and labels go and captions turn bold. Returns the language."""
    inner = block
    for _ in range(3):
        wrapper = parent_of(inner)
        if wrapper is None or wrapper.tag not in ("div", "figure") or len(wrapper) > 9:
            return language
        for sibling in child_elements(wrapper):
            if sibling is inner:
                continue
            if sibling.tag not in ("div", "span", "a", "figcaption", "header") or sibling.select_one("pre, img, p"):
                return language
            label, classes = words_of(sibling), sibling.attr("class") or ""
            rest = _TOOLBAR_WORDS.sub("", label).lower()
            if not language and language_named(rest) and "code" in f"{classes} {wrapper.attr('class')}".lower():
                language = language_named(rest)
            if label and (rest in ("", language) or _LANGUAGE_CLASS.search(classes) or counts_lines(label, code)):
                sibling.extract()
            elif label and (not set(_CAPTIONS).isdisjoint(classes.split()) or "codeBlockTitle" in classes):
                sibling.tag = "p"
                sibling.wrap_children(Element("strong"))
        inner = wrapper
    return language
