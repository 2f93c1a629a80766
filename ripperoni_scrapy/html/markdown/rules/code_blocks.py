"""A code block becomes <pre><code> with its exact text, its language, and nothing else."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import child_elements, next_element, parent_of, words_of
from ripperoni_scrapy.html.markdown.rules.code_diffs import mark_lines, with_signs
from ripperoni_scrapy.html.markdown.rules.code_gutters import counts_lines, remove_inner_numbers
from ripperoni_scrapy.html.markdown.rules.code_holders import EDITOR_LINES
from ripperoni_scrapy.html.markdown.rules.code_language import language_named, language_of
from ripperoni_scrapy.html.markdown.rules.file_trees import FILE_NAME
from ripperoni_scrapy.html.markdown.rules.panels import bold_line
from ripperoni_scrapy.html.markdown.tree import Tree

_CAPTIONS = ("filename", "code-block-caption", "code-title", "codeHeader", "gatsby-code-title", "code-block-title")
_CONTROLS = "button, [role=button], [class*=copy i]:not([class*=copyr i]), [class*=clipboard i]"
_LINES = ", ".join(
    (
        "div, p, li, tr, pre, .line:not(.token), [data-line], [style*='display:flex']",
        *(f".{name}" for name in EDITOR_LINES),
    )
)
# The highlighters' spans are many and plain, so one quick search spares most blocks the slower ones.
_ANYTHING_BUT_TOKENS = (
    ":not(span, a, code, em, strong, b, i), [class*=line], [class*=cop i], [class*=clip i], [role], [data-line],"
    " [style], code + code, span + code, .boring"
)
_HIDDEN_LINES = "span.boring"
"""A book's examples have such lines so that they compile, and its style sheet hides them."""
_HEADER_CLASS = re.compile(r"head|toolbar|title|label|caption|file-?name|lang(?:uage)?(?:$| |-name)", re.IGNORECASE)
_LONGEST_HEADER = 80
_WRAPPERS_SEARCHED = 3
_MOST_WRAPPER_CHILDREN = 9  # an element with more nodes than this holds more than a block and its toolbar
_LANGUAGE_CLASS = re.compile(r"(?:^|[\s_-])lang(?:uage)?(?:-?label|-?name)?\b(?!-)")
_TOOLBAR_WORDS = re.compile(r"\b(?:copy|copied|code|to|clipboard|raw|wrap|run|edit)\b|[\s!]", re.IGNORECASE)


def normalize(tree: Tree) -> None:
    for block in tree.select_by_tag("pre:not(pre *)"):
        _rebuild(block)


def _rebuild(block: Element) -> None:
    language = language_of(block)
    remove_inner_numbers(block)
    is_diff = False
    if block.select_one(_ANYTHING_BUT_TOKENS):
        _remove_inner_toolbar(block, language)
        language = _remove_inner_header(block, language)
        block.remove(_HIDDEN_LINES)
        is_diff = mark_lines(block)
        text = _text_of(block)
        if is_diff:
            text = with_signs(text)
    else:
        text = _with_plain_spaces(block.text)
    if not text.strip():
        block.tag = "div"
        return
    language = _tidy_surroundings(block, text, language)
    if is_diff:
        language = "diff"
    title = block.attr("data-filename") or block.attr("data-title")
    if title:
        block.insert_before(bold_line(title))
    block.clear()
    block.attrs.clear()
    attributes = {"class": f"language-{language}"} if language else None
    block.append(Element("code", attributes, [Text(text.replace("\r", "").strip("\n"))]))


def _remove_inner_toolbar(block: Element, language: str | None) -> None:
    """Reduce the block to its <code>, if all else in it is the language's name and the words of buttons."""
    code = block.select_one("div code")
    if not code or code.closest("pre") is not block:
        return
    around = _TOOLBAR_WORDS.sub("", block.text.replace(code.text, "", 1)).lower()
    if around == language:
        block.clear()
        block.append(code)


def _remove_inner_header(block: Element, language: str | None) -> str | None:
    """Take out a bar at the top of the block that names its language or its file, and return the language."""
    header = block.select_one("div, header, figcaption, pre > span:first-child:has(+ code)")
    if not header:
        return language
    label = words_of(header)
    code = next_element(header)
    if not code or not 0 < len(label) <= _LONGEST_HEADER or not words_of(block).startswith(label):
        return language
    looks_like_next_line = header.tag == code.tag and header.attr("class") == code.attr("class")
    if looks_like_next_line or header.has_class("line"):
        return language
    name = _TOOLBAR_WORDS.sub("", label).lower()
    if name in ("", language) or language_named(name):
        header.extract()
        return language or language_named(name)
    if _HEADER_CLASS.search(header.attr("class") or ""):
        header.remove(_CONTROLS)
        block.insert_before(bold_line(words_of(header.extract())))
    return language


def _with_plain_spaces(text: str) -> str:
    """Return the text with spaces for no-break spaces, if an editor has used those to indent."""
    return text.replace("\xa0", " ") if "\xa0\xa0" in text else text


def _has_code_element_per_line(block: Element) -> bool:
    kinds = {(child.tag, child.attr("class")) if type(child) is Element else None for child in block.children}
    return len(block) > 1 and len(kinds) == 1 and block.select_one(":scope > code") is not None


def _text_of(block: Element) -> str:
    """Return the block's code without its controls, with a newline wherever an element ends a line."""
    if _has_code_element_per_line(block):
        for line in child_elements(block):
            line.tag = "div"
    for control in block.select(_CONTROLS):
        if not _TOOLBAR_WORDS.sub("", control.text) or control.tag == "button":
            control.extract()
    if block.select_one(f"br, {_LINES}") is None:
        return _with_plain_spaces(block.text)
    for line_break in block.select("br"):
        line_break.replace_with(Text("\n"))
    for line in reversed(block.select(_LINES)):
        following = line.next_sibling
        newline_follows = type(following) is Text and following.data.startswith("\n")
        if not newline_follows and not line.text.endswith("\n"):
            line.append(Text("\n"))
    return block.text.replace("\xa0", " ")


def _tidy_surroundings(block: Element, code: str, language: str | None) -> str | None:
    """Tidy the toolbars, labels and captions in the wrappers of just this block, and return the language."""
    inner = block
    for _ in range(_WRAPPERS_SEARCHED):
        wrapper = parent_of(inner)
        if wrapper is None or wrapper.tag not in ("div", "figure") or len(wrapper) > _MOST_WRAPPER_CHILDREN:
            return language
        for sibling in child_elements(wrapper):
            if sibling is inner:
                continue
            if sibling.tag not in ("div", "span", "a", "figcaption", "header") or sibling.select_one("pre, img, p"):
                return language
            is_above = inner in sibling.next_siblings
            language = _tidy_label(sibling, wrapper, code, language, is_above=is_above)
        inner = wrapper
    return language


def _tidy_label(label: Element, wrapper: Element, code: str, language: str | None, *, is_above: bool) -> str | None:
    """Remove a toolbar or label beside a block, or make a caption bold, and return the language."""
    text = words_of(label)
    if not text:
        return language
    classes = label.attr("class") or ""
    name = _TOOLBAR_WORDS.sub("", text).lower()
    if not language and language_named(name) and "code" in f"{classes} {wrapper.attr('class')}".lower():
        language = name
    if name in ("", language) or _LANGUAGE_CLASS.search(classes) or counts_lines(text, code):
        label.extract()
    elif not set(_CAPTIONS).isdisjoint(classes.split()) or "codeBlockTitle" in classes:
        label.tag = "p"
        label.wrap_children(Element("strong"))
    elif is_above and _is_title(label, text):
        label.replace_with(bold_line(text))
    return language


def _is_title(label: Element, text: str) -> bool:
    """Return whether a plain line above a block is its figure's caption, or the name of a file."""
    is_caption = label.tag == "figcaption" or label.select_one("figcaption") is not None
    is_plain = len(text) <= _LONGEST_HEADER and not label.select_one("a[href], strong, b")
    return is_plain and (is_caption or FILE_NAME.fullmatch(text) is not None)
