"""Markdown has no definition lists. A term becomes a bold line, and an API signature a line of code."""

from __future__ import annotations

from turbohtml import Element, Text

from ripperoni_scrapy.document.elements import BLOCK_SELECTOR, words_of
from ripperoni_scrapy.document.markdown.tree import Tree


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(("dl", "dt", "dd"))):
        if element.tag == "dt":
            _format_term(element)
        element.tag = "div"


def _format_term(term: Element) -> None:
    if term.has_class("sig") or term.select_one(".sig-name, .descname"):
        source_links = [link.extract() for link in term.select("a:has(.viewcode-link)")]
        for line_break in term.select("br"):
            line_break.replace_with(Text(" "))
        signature = Element("code", None, [Text(words_of(term))])
        term.clear()
        term.append(Element("strong", None, [signature]))
        for link in source_links:
            term.extend((Text(" "), link))
    elif not term.select_one(BLOCK_SELECTOR):
        term.wrap_children(Element("strong"))
