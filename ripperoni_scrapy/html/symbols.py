"""A page's outline: its headings and code blocks, with their place in the source."""

import copy
from typing import Literal

import msgspec
from turbohtml import Document, Element, Text

from ripperoni_scrapy.html.elements import BLOCKS, HEADINGS, parent_of, words_of
from ripperoni_scrapy.html.markdown.rules.code_language import language_of
from ripperoni_scrapy.html.markdown.rules.headings import is_permalink
from ripperoni_scrapy.html.markdown.rules.noise import NEVER_SHOWN
from ripperoni_scrapy.html.positions import Locator
from ripperoni_scrapy.printable import printable

SYMBOL_TAGS = (*HEADINGS, "pre")
_MORE_THAN_STYLING = ":not(span, em, strong, code), .mw-editsection"
_WRAPPERS = ("section", "div", "header", "hgroup")


class Symbol(msgspec.Struct, frozen=True):
    name: str
    kind: Literal["heading", "module"]
    level: int | None
    line: int
    end_line: int
    column: int
    end_column: int
    container: str | None
    """The names of the headings above, outermost first, joined by " > "."""
    anchor: str | None
    """The fragment that leads to a heading on the live page."""


def find_symbols(dom: Document, locator: Locator) -> dict[Element, Symbol]:
    found: list[tuple[Element, str, int | None]] = []
    for element in dom.iter_elements(SYMBOL_TAGS):
        if element.tag == "pre":
            found.append((element, language_of(element) or "code", None))
        elif name := heading_name(element):
            found.append((element, name, int(element.tag[1])))
    if not any(level for _, _, level in found) and (title := dom.select_one("title:not(svg *)")) and title.text.strip():
        found.insert(0, (title, words_of(title), 1))

    symbols: dict[Element, Symbol] = {}
    above: list[tuple[int, str]] = []
    for element, name, level in found:
        while level and above and above[-1][0] >= level:
            above.pop()
        if span := locator.span(element):
            container = " > ".join(name for _, name in above) or None
            kind: Literal["heading", "module"] = "heading" if level else "module"
            anchor = _anchor_of(element) if element.tag in HEADINGS else None
            symbols[element] = Symbol(
                name, kind, level, span.line, span.end_line, span.column, span.end_column, container, anchor
            )
        if level:
            above.append((level, name))
    return symbols


def heading_name(heading: Element) -> str:
    if len(heading) == 1 and type(heading[0]) is Text:
        return printable(words_of(heading))
    return " ".join(printable(_shown_text(heading)).replace("\u200b", "").split())


def _shown_text(element: Element) -> str:
    if not element.select_one(_MORE_THAN_STYLING):
        return element.text
    shown = copy.copy(element)
    for part in shown.select(_MORE_THAN_STYLING):
        if _is_decoration(part):
            part.extract()
        elif part.tag == "br" or part.tag in BLOCKS:
            part.insert_before(Text(" "))
            part.insert_after(Text(" "))
    return shown.text


def _is_decoration(element: Element) -> bool:
    tag = element.tag
    return (
        tag in NEVER_SHOWN
        or tag in HEADINGS
        or (is_permalink(element) if tag == "a" else element.has_class("mw-editsection"))
    )


def _anchor_of(heading: Element) -> str | None:
    if anchor := heading.attr("id"):
        return anchor
    for inner in heading.select("[id], a[name], a[href^='#']"):
        if anchor := inner.attr("id") or inner.attr("name") or (inner.attr("href") or "")[1:]:
            return anchor
    node: Element | None = heading
    while node is not None and (node is heading or node.tag in _WRAPPERS):
        if node is not heading and (anchor := node.attr("id")):
            return anchor
        for before in node.previous_siblings:
            if before.text.strip() and type(before) in (Text, Element):
                return None
            if type(before) is Element and before.tag in ("a", "span"):
                return before.attr("id") or before.attr("name")
        node = parent_of(node)
    return None
