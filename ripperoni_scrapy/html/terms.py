"""API entries and defined terms that have an anchor. They are no headings, but are looked up and linked to alike."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from turbohtml import Element

from ripperoni_scrapy.html.elements import next_element, parent_of
from ripperoni_scrapy.html.symbols import heading_name

_LONGEST_NAME = 100
_IDENTIFIER = re.compile(r"[^\W\d][\w.]*")
_BETWEEN_WORDS = re.compile(r"\W")


class Term(NamedTuple):
    element: Element
    name: str
    anchor: str
    level: int
    """2 for a method within its class."""
    sequel: Element | None
    """The paragraph with which the text goes on after the term's list."""


def find_terms(root: Element) -> list[Term]:
    terms = []
    for element in root.iter_elements("dt"):
        anchor = _anchor_of(element)
        if not anchor or element.closest("td, th") or not (text := heading_name(element)):
            continue
        level = 1 + sum(type(above) is Element and above.tag == "dd" for above in element.ancestors)
        terms.append(Term(element, _name_of(text, anchor), anchor, level, _sequel_of(element)))
    return terms


def describe_terms(terms: list[Term], lines: Mapping[Element, int]) -> list[dict[str, Any]]:
    """Those that reached the Markdown, as in a page's JSON."""
    return [
        {"name": term.name, "anchor": term.anchor, "level": term.level, "markdown_line": lines[term.element]}
        | ({"markdown_end_line": lines[term.sequel] - 1} if term.sequel and term.sequel in lines else {})
        for term in terms
        if term.element in lines
    ]


def _anchor_of(term: Element) -> str | None:
    if anchor := term.attr("id"):
        return anchor
    inner = term.select_one("[id]:not([href]), a[name]")
    return (inner.attr("id") or inner.attr("name")) if inner else None


def _name_of(text: str, anchor: str) -> str:
    """A signature is long, and names a method without its class. Its anchor often has just the full name."""
    if _IDENTIFIER.fullmatch(anchor) and anchor.rpartition(".")[2] in _BETWEEN_WORDS.split(text):
        return re.sub(r"^\w\.", "", anchor) if "." in anchor or "(" in text else text[:_LONGEST_NAME]
    return text[:_LONGEST_NAME]


def _sequel_of(term: Element) -> Element | None:
    holder = parent_of(term)
    following = next_element(holder) if holder else None
    return following if following and following.tag == "p" else None
