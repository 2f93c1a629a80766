"""A page's Markdown in sections: one for each heading, for each term with an anchor, and for each page of a PDF."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ripperoni_scrapy.convert.markdown_blocks import Block, blocks_of, read_heading
from ripperoni_scrapy.exports.outline import Outline

_LOWEST_HEADING = 6


class _Opener(NamedTuple):
    level: int
    name: str
    anchor: str | None
    end_line: float = math.inf


class Section(NamedTuple):
    headings: list[str]
    anchor: str | None
    page: int | None
    blocks: list[Block]


def sections_of(markdown: str, outline: Outline, lines_above: int) -> Iterator[Section]:
    """`lines_above` is the length of the front matter, which the outline's lines count and the blocks' do not."""
    anchors = {heading.markdown_line: heading.anchor for heading in outline.symbols}
    terms = {term.markdown_line: term for term in outline.terms}
    page_starts = set(outline.page_lines)
    above: list[_Opener] = []
    blocks: list[Block] = []

    def section() -> Section:
        page = bisect_right(outline.page_lines, blocks[-1].line + lines_above) or None
        anchor = f"page={page}" if page else next((opener.anchor for opener in reversed(above) if opener.anchor), None)
        return Section([opener.name for opener in above], anchor, page, blocks)

    for block in blocks_of(markdown):
        line, opener = block.line + lines_above, None
        if block.kind == "heading" and markdown[block.start] == "#":
            opener = _Opener(*read_heading(markdown[block.start : block.end]), anchors.get(line))
        elif term := terms.get(line):
            opener = _Opener(_LOWEST_HEADING + term.level, term.name, term.anchor, term.markdown_end_line or math.inf)
        still_open = [
            other for other in above if line <= other.end_line and not (opener and opener.level <= other.level)
        ]
        # A heading with nothing under it goes with what follows, unless that closes it.
        is_bare = bool(blocks and above) and blocks[-1].kind == "heading"
        if blocks and (len(still_open) < len(above) or ((opener or line in page_starts) and not is_bare)):
            yield section()
            blocks = []
        above = [*still_open, opener] if opener else still_open
        blocks.append(block)
    if blocks:
        yield section()
