"""Markdown has no definition lists. A term becomes a bold line, and an API signature a line of code."""

from itertools import pairwise

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import BLOCK_SELECTOR
from ripperoni_scrapy.html.markdown.rules.signatures import text_of_signature
from ripperoni_scrapy.html.markdown.tree import Tree


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(("dl", "dt", "dd"))):
        if element.tag == "dt":
            _format_term(element)
        element.tag = "div"


def _format_term(term: Element) -> None:
    if term.has_class("sig") or term.select_one(".sig-name, .descname"):
        source_links = [link.extract() for link in term.select("a:has(.viewcode-link)")]
        signature = Element("code", None, [Text(text_of_signature(term))])
        term.clear()
        term.append(Element("strong", None, [signature]))
        for link in source_links:
            term.extend((Text(" "), link))
    elif not term.select_one(BLOCK_SELECTOR):
        _embolden_name(term)


def _embolden_name(term: Element) -> None:
    """Make a term bold, except for a parameter's type, and add the spaces that a style sheet would show."""
    classifiers = [part.extract() for part in term.select(":scope > .classifier")]
    term.remove(".classifier-delimiter")
    for left, right in pairwise(list(term.children)):
        if type(left) is not Element or type(right) is not Element or {left.tag, right.tag} & {"sub", "sup"}:
            continue
        if len(left.text) > 1 and left.text[-1].isalnum() and right.text[:1].isalnum():
            right.insert_before(Text(" "))
    term.wrap_children(Element("strong"))
    for classifier in classifiers:
        term.extend((Text(" : "), classifier))
