"""Find API entries and defined terms that have an anchor. They are no headings, but are looked up and linked alike."""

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
    """The level is 1 at the top, and 2 for a method within its class."""
    next_paragraph: Element | None
    """The text goes on with this paragraph after the term's list."""


def find_terms(root: Element) -> list[Term]:
    terms = []
    for element in root.iter_elements("dt"):
        anchor = _anchor_of(element)
        if not anchor or element.closest("td, th"):
            continue
        text = heading_name(element)
        if not text:
            continue
        level = 1 + sum(type(above) is Element and above.tag == "dd" for above in element.ancestors)
        terms.append(Term(element, _name_of(text, anchor), anchor, level, _paragraph_after(element)))
    return terms


def describe_terms(terms: list[Term], lines: Mapping[Element, int]) -> list[dict[str, Any]]:
    """Return the terms that reached the Markdown, as they appear in a page's JSON."""
    entries = []
    for term in terms:
        if term.element not in lines:
            continue
        entry = {"name": term.name, "anchor": term.anchor, "level": term.level, "markdown_line": lines[term.element]}
        if term.next_paragraph and term.next_paragraph in lines:
            entry["markdown_end_line"] = lines[term.next_paragraph] - 1
        entries.append(entry)
    return entries


def _anchor_of(term: Element) -> str | None:
    if anchor := term.attr("id"):
        return anchor
    inner = term.select_one("[id]:not([href]), a[name]")
    if inner is None:
        return None
    return inner.attr("id") or inner.attr("name")


def _name_of(text: str, anchor: str) -> str:
    """Return the term's name.

    A signature is long, and names a method without its class. Its anchor often has just the full name.
    """
    is_named_by_anchor = _IDENTIFIER.fullmatch(anchor) and anchor.rpartition(".")[2] in _BETWEEN_WORDS.split(text)
    is_api_entry = "." in anchor or "(" in text
    if is_named_by_anchor and is_api_entry:
        return re.sub(r"^\w\.", "", anchor)  # Sphinx puts "c." before the names of a C API
    return text[:_LONGEST_NAME]


def _paragraph_after(term: Element) -> Element | None:
    holder = parent_of(term)
    following = next_element(holder) if holder else None
    return following if following and following.tag == "p" else None
