"""Query a page in one of five dialects. Each gives matches with their lines."""

import fnmatch
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from turbohtml import Document, Node, Text, XPathString
lazy import jsonpath

from ripperoni_scrapy.errors import QueryError
from ripperoni_scrapy.html.deep import MAX_DEPTH, DeepNode
from ripperoni_scrapy.html.positions import Locator, Span

DIALECTS = ("xpath", "css", "jsonpath", "regex", "glob")


class Match(msgspec.Struct, frozen=True):
    matched: Any
    line: int | None = None
    end_line: int | None = None


def query_xpath(dom: Document, locator: Locator, pattern: str) -> list[Match]:
    try:
        result = dom.xpath(pattern, smart_strings=True)
    except (ValueError, TypeError, LookupError, NotImplementedError, RecursionError) as error:
        raise QueryError(f"invalid xpath {pattern!r}: {error}") from None
    if isinstance(result, list):
        cursors: dict[Node, Iterator[Node]] = {}
        return [
            _match_string(found, locator, cursors)
            if isinstance(found, str)
            else _match(found.html, locator.span(found))
            for found in result
        ]
    if isinstance(result, float) and result.is_integer():
        return [Match(int(result))]
    return [Match(result)]


def _match_string(found: str, locator: Locator, cursors: dict[Node, Iterator[Node]]) -> Match:
    if not isinstance(found, XPathString):
        return Match(found)
    parent = found.getparent()
    if found.attrname:
        return _match(str(found), locator.attribute_span(parent, found.attrname.lower()))
    # Results come in document order, so the search for each one's node goes on from the last.
    children = cursors.setdefault(parent, iter(parent))
    node = next((child for child in children if type(child) is Text and child.data == found), None)
    span = locator.span(node) if node else None
    return _match(str(found), span or locator.span(parent))


def query_css(dom: Document, locator: Locator, pattern: str) -> list[Match]:
    try:
        elements = dom.select(pattern)
    except (ValueError, RecursionError) as error:
        raise QueryError(f"invalid css {pattern!r}: {error}") from None
    return [_match(element.html, locator.span(element)) for element in elements]


def _match(matched: str, span: Span | None) -> Match:
    return Match(matched, span.line, span.end_line) if span else Match(matched)


def query_jsonpath(root: DeepNode, pattern: str) -> list[Match]:
    environment = jsonpath.JSONPathEnvironment()
    environment.max_recursion_depth = 2 * MAX_DEPTH + 2
    matches = []
    try:
        for found in environment.finditer(pattern, root):
            node = _node_around(found, root)
            matches.append(Match(found.obj, node["line"], node["end_line"]))
    except (jsonpath.JSONPathError, re.error, RecursionError) as error:
        raise QueryError(f"invalid jsonpath {pattern!r}: {getattr(error, 'message', error)}") from None
    return matches


def _node_around(found: jsonpath.JSONPathMatch, root: DeepNode) -> DeepNode:
    """Return the node that a match is, or is part of."""
    holder: jsonpath.JSONPathMatch | None = found
    while holder:
        # A node's attributes are a dict too, and one of them may be called "end_line".
        if isinstance(holder.obj, dict) and "attrs" not in holder.parts[-1:] and "end_line" in holder.obj:
            return holder.obj
        holder = holder.parent
    return root


def query_regex(markdown: str, pattern: str) -> list[Match]:
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise QueryError(f"invalid regex {pattern!r}: {error}") from None
    matches = []
    line = 1
    counted = 0
    for found in compiled.finditer(markdown):
        line += markdown.count("\n", counted, found.start())
        counted = found.start()
        matches.append(Match(found[0], line, line + found[0].count("\n", 0, -1)))
    return matches


def query_glob(markdown: str, pattern: str) -> list[Match]:
    fits = re.compile(fnmatch.translate(pattern)).match
    return [Match(text, line, line) for line, text in enumerate(markdown.split("\n"), 1) if markdown and fits(text)]


MARKDOWN_QUERIES = {"regex": query_regex, "glob": query_glob}
