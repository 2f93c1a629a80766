"""Read back the block structure of the Markdown that we write."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ripperoni_scrapy.gfm.inline import CODE as CODE
from ripperoni_scrapy.gfm.inline import heading_text

PREFIX = r"(?:[ >]|(?:[-*]|\d+[.)]|\[\^[^\]\n]+\]:)[ ])*+"
"""This matches the marks that quotes, list items and footnotes put at the start of a line."""
_BLOCK = re.compile(
    rf"""^(?P<fence>{PREFIX}(?P<ticks>`{{3,}})[^`\n]*\n(?:.*\n)*?[ >]*(?P=ticks)$)
        |^(?P<heading>{PREFIX}\#{{1,6}}\ .*)
        |^(?P<table>{PREFIX}\|.*\n[ >]*\|\ ---.*(?:\n[ >]*\|.*)*)
        |^(?P<text>(?![ >]*$).+(?:\n(?![ >]*$|{PREFIX}(?:```[^`\n]*$|\#{{1,6}}\ )).+)*)""",
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(rf"{PREFIX}(#+) (.*)")


class Block(NamedTuple):
    kind: Literal["fence", "heading", "table", "text"]
    line: int
    start: int
    end: int


def blocks_of(markdown: str) -> Iterator[Block]:
    line = 1
    previous_start = 0
    for match in _BLOCK.finditer(markdown):
        start, end = match.span()
        line += markdown.count("\n", previous_start, start)
        previous_start = start
        yield Block(match.lastgroup, line, start, end)  # type: ignore[arg-type]


def read_heading(line: str) -> tuple[int, str]:
    """Return a heading's level, and the text that it renders as."""
    match = _HEADING.match(line)
    assert match
    hashes, markdown = match.groups()
    return len(hashes), heading_text(markdown)
