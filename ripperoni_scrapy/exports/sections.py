"""Split a page's Markdown into sections: one for each heading, each term with an anchor, and each page of a PDF."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from ripperoni_scrapy.errors import QueryError
from ripperoni_scrapy.exports.outline import Outline
from ripperoni_scrapy.gfm.blocks import Block, blocks_of, read_heading

_LOWEST_HEADING = 6
_NAMES_SHOWN = 50


class _Opener(NamedTuple):
    """This is the heading or the term that starts a section."""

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
    """Yield a page's sections in order.

    `lines_above` is the length of the front matter, which the outline's lines count and the blocks' do not.
    """
    all_blocks = list(blocks_of(markdown))
    openers = dict(_openers_in(markdown, all_blocks, outline, lines_above))
    page_starts = set(outline.page_lines)
    above: list[_Opener] = []
    blocks: list[Block] = []

    def section() -> Section:
        page = bisect_right(outline.page_lines, blocks[-1].line + lines_above) or None
        anchors = (opener.anchor for opener in reversed(above) if opener.anchor)
        anchor = f"page={page}" if page else next(anchors, None)
        return Section([opener.name for opener in above], anchor, page, blocks)

    for block in all_blocks:
        line = block.line + lines_above
        opener = openers.get(line)
        still_open = [other for other in above if line <= other.end_line]
        if opener:
            still_open = [other for other in still_open if other.level < opener.level]
        closes_section = len(still_open) < len(above)
        opens_section = opener is not None or line in page_starts
        # A heading with nothing under it goes with what follows, unless that closes it.
        is_bare = bool(blocks and above) and blocks[-1].kind == "heading"
        starts_afresh = opens_section and not is_bare
        is_boundary = closes_section or starts_afresh
        if blocks and is_boundary:
            yield section()
            blocks = []
        above = [*still_open, opener] if opener else still_open
        blocks.append(block)
    if blocks:
        yield section()


def _openers_in(
    markdown: str, blocks: list[Block], outline: Outline, lines_above: int
) -> Iterator[tuple[int, _Opener]]:
    anchors = {heading.markdown_line: heading.anchor for heading in outline.symbols}
    anchors |= {post.markdown_line: post.url.partition("#")[2] or None for post in outline.posts}
    terms = {term.markdown_line: term for term in outline.terms}
    for block in blocks:
        line = block.line + lines_above
        if block.kind == "heading" and markdown[block.start] == "#":
            level, name = read_heading(markdown[block.start : block.end])
            yield line, _Opener(level, name, anchors.get(line))
        elif term := terms.get(line):
            end_line = term.markdown_end_line or math.inf
            yield line, _Opener(_LOWEST_HEADING + term.level, term.name, term.anchor, end_line)


def section_named(text: str, outline: Outline, name: str) -> str:
    """Return the section of a whole file that has `name` as its anchor, or else its heading, with its subsections."""
    lines = text.split("\n")
    pages = {f"page={number}": span for number, span in enumerate(pairwise([*outline.page_lines, len(lines)]), 1)}
    if name in pages:
        start, end = pages[name]
        return "\n".join(lines[start - 1 : end - 1]).rstrip()
    openers = dict(_openers_in(text, list(blocks_of(text)), outline, 0))
    by_anchor = [line for line, opener in openers.items() if opener.anchor == name]
    by_heading = [line for line, opener in openers.items() if opener.name.casefold() == name.casefold()]
    matches = by_anchor or by_heading
    if not matches:
        known = ", ".join(opener.name for opener in islice(openers.values(), _NAMES_SHOWN))
        raise QueryError(f"the page has no section {name!r}; it has: {known}")
    first = matches[0]
    later = (line - 1 for line, opener in openers.items() if line > first and opener.level <= openers[first].level)
    last = min(next(later, len(lines)), openers[first].end_line)
    return "\n".join(lines[first - 1 : int(last)]).rstrip()
