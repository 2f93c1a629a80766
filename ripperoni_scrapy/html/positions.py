"""Find where a node stands in the source."""

import html
import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from turbohtml import Comment, Element, Node, Text

from ripperoni_scrapy.html.elements import HTML_SPACE
from ripperoni_scrapy.html.markup import Markup, normalize_newlines

_MARKUP = re.compile(r"<[a-zA-Z/!?]")
_END_TAG = re.compile(r"</[^<>]*>")
_RAW_TEXT = frozenset(("script", "style", "title", "textarea"))


class Span(NamedTuple):
    """Lines and columns count from 1. `end_column` is just past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


class Locator:
    """The parser records where tags are. This works out the rest: text, and elements with a tag left out."""

    def __init__(self, source: Markup) -> None:
        self._source = source
        self._ranges: dict[Node, tuple[int, int] | None] = {}
        self._measured: set[Node] = set()

    def span(self, node: Node) -> Span | None:
        location = node.source_location
        end = location.end_tag if location else None
        if location and end and not self._source.shifts:
            return Span(location.start_tag.start_line, location.start_tag.start_col + 1, end.end_line, end.end_col + 1)
        if type(node) is not Element and node.parent is not None:
            self._measure(node.parent)
        elif node not in self._ranges:
            self._ranges[node] = self._range_of(node)
        found = self._ranges.get(node)
        if found is None:
            return None
        start_offset, end_offset = found
        return Span(*self._position(start_offset), *self._position(end_offset))

    def attribute_span(self, element: Element, name: str) -> Span | None:
        location = element.source_location
        found = location.attrs.get(name) if location else None
        return Span(*self._position(found.start_offset), *self._position(found.end_offset)) if found else None

    def _range_of(self, element: Node) -> tuple[int, int] | None:
        location = element.source_location
        if location and location.end_tag:
            return location.start_tag.start_offset, location.end_tag.end_offset
        self._measure(element)
        inside = [found for found in map(self._ranges.get, element) if found]
        if location:
            inside.append((location.start_tag.start_offset, location.start_tag.end_offset))
        return (min(start for start, _ in inside), max(end for _, end in inside)) if inside else None

    def _measure(self, parent: Node) -> None:
        """Find the range of each child. Unclosed elements go first, innermost first, so that nothing recurses."""
        pending = [parent]
        order = []
        while pending:
            node = pending.pop()
            if node not in self._measured:
                self._measured.add(node)
                order.append(node)
                pending += (child for child in node if type(child) is Element and not _is_closed(child))
        for node in reversed(order):
            location = node.source_location
            cursor = None
            if location:
                cursor = location.start_tag.end_offset
            elif _opens_page(node):
                cursor = 0
            for child in node:
                if type(child) is Element:
                    found = self._ranges[child] = self._range_of(child)
                    if found:
                        _, cursor = found
                elif cursor is not None and type(child) is Text:
                    self._ranges[child], cursor = self._find_text(child, cursor)
                elif cursor is not None and type(child) is Comment:
                    cursor = self._text.find(">", cursor + len(child.data)) + 1

    def _find_text(self, node: Text, cursor: int) -> tuple[tuple[int, int] | None, int | None]:
        """Return the range of the text's visible part, and where the text ends.

        Both are None unless the source at `cursor` really spells the text.
        """
        text = self._text
        wanted = node.data.strip(HTML_SPACE)
        start = cursor
        seen = ""
        if type(node.parent) is Element and node.parent.tag in _RAW_TEXT and text.startswith(node.data, cursor):
            seen = node.data
            cursor += len(seen)
        while len(seen.strip(HTML_SPACE)) < len(wanted) or cursor == start:
            if stray_tag := _END_TAG.match(text, cursor):
                cursor = stray_tag.end()
                if not seen.strip(HTML_SPACE):
                    start = cursor
                continue
            markup = _MARKUP.search(text, cursor)
            stop = markup.start() if markup else len(text)
            if stop == cursor:
                break
            seen += html.unescape(text[cursor:stop])
            cursor = stop
        if seen.strip(HTML_SPACE) != wanted:
            return None, None
        if not wanted:
            return None, cursor
        raw = text[start:cursor]
        visible_start = cursor - len(raw.lstrip(HTML_SPACE))
        visible_end = start + len(raw.rstrip(HTML_SPACE))
        return (visible_start, visible_end), cursor

    def _position(self, offset: int) -> tuple[int, int]:
        """Return the line and column in the original source of an offset in the text that was parsed."""
        if shifted := bisect_right(self._source.shifts, offset, key=lambda shift: shift[0]):
            _, shift = self._source.shifts[shifted - 1]
            offset -= shift
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _text(self) -> str:
        return normalize_newlines(self._source.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", normalize_newlines(self._source.original)))]


def _is_closed(element: Element) -> bool:
    location = element.source_location
    return location is not None and location.end_tag is not None


def _opens_page(node: Node) -> bool:
    return type(node) is Element and node.tag == "body"
