"""Find a page's headings and code blocks, with their place in the source."""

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
    """This has the names of the headings above, outermost first, joined by " > "."""
    anchor: str | None
    """This fragment leads to a heading on the live page."""


class _OpenHeading(msgspec.Struct, frozen=True):
    level: int
    name: str


def find_symbols(dom: Document, locator: Locator) -> dict[Element, Symbol]:
    found: list[tuple[Element, str, int | None]] = []
    for element in dom.iter_elements(SYMBOL_TAGS):
        if element.tag == "pre":
            found.append((element, language_of(element) or "code", None))
        elif name := heading_name(element):
            found.append((element, name, int(element.tag[1])))
    has_headings = any(level for _, _, level in found)
    if not has_headings:
        title = dom.select_one("title:not(svg *)")
        if title and title.text.strip():
            found.insert(0, (title, words_of(title), 1))

    symbols: dict[Element, Symbol] = {}
    above: list[_OpenHeading] = []
    for element, name, level in found:
        while level and above and above[-1].level >= level:
            above.pop()
        if span := locator.span(element):
            container = " > ".join(heading.name for heading in above) or None
            kind: Literal["heading", "module"] = "heading" if level else "module"
            anchor = _anchor_of(element) if element.tag in HEADINGS else None
            symbols[element] = Symbol(
                name, kind, level, span.line, span.end_line, span.column, span.end_column, container, anchor
            )
        if level:
            above.append(_OpenHeading(level, name))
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
    if tag in NEVER_SHOWN or tag in HEADINGS:
        return True
    if tag == "a":
        return is_permalink(element)
    return element.has_class("mw-editsection")


def _anchor_of(heading: Element) -> str | None:
    """Return the anchor on the heading, inside it, just before it, or on a wrapper that it opens."""
    if anchor := heading.attr("id"):
        return anchor
    for inner in heading.select("[id], a[name], a[href^='#']"):
        if anchor := inner.attr("id") or inner.attr("name"):
            return anchor
        href = inner.attr("href") or ""
        if fragment := href[1:]:
            return fragment
    node = heading
    while True:
        for before in node.previous_siblings:
            if before.text.strip() and type(before) in (Text, Element):
                return None
            if type(before) is Element and before.tag in ("a", "span"):
                return before.attr("id") or before.attr("name")
        wrapper = parent_of(node)
        if wrapper is None or wrapper.tag not in _WRAPPERS:
            return None
        if anchor := wrapper.attr("id"):
            return anchor
        node = wrapper
