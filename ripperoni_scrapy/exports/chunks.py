"""Cut a page's Markdown into chunks for retrieval, each valid Markdown on its own."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec

from ripperoni_scrapy.convert.markdown_blocks import CODE, Block, blocks_of, read_heading
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.files import PageFiles, split_front_matter

_UNBREAKABLE = re.compile(rf"(?:\\.|{CODE}|!?\[[^\]\n]{{0,300}}\]\([^)\s]*\)|[^\s。！？])+[。！？]*\s*|.", re.DOTALL)


class Chunk(msgspec.Struct, omit_defaults=True):
    id: str
    url: str
    path: str
    line: int
    end_line: int
    headings: list[str]
    text: str
    page: int | None = None
    """Of a PDF."""


class _Piece(NamedTuple):
    line: int
    end_line: int
    text: str


class _Heading(msgspec.Struct):
    anchor: str | None = None
    markdown_line: int = 0


class _Outline(msgspec.Struct):
    symbols: list[_Heading] = []
    page_lines: list[int] = []


def chunks_of(files: PageFiles, url: str, path: str, size: int) -> Iterator[Chunk]:
    front_matter, markdown = split_front_matter(files.markdown.decode(errors="replace"))
    shift, outline = front_matter.count("\n"), _outline_in(files.json)
    anchors = {heading.markdown_line - shift: heading.anchor for heading in outline.symbols if heading.anchor}
    page_starts = [line - shift for line in outline.page_lines]
    repeats: Counter[str] = Counter()
    for above, blocks in _sections(markdown, set(page_starts)):
        page = bisect_right(page_starts, blocks[-1].line) or None
        anchor = f"page={page}" if page else next((anchors[at] for _, _, at in reversed(above) if at in anchors), None)
        address = f"{url}#{anchor}" if anchor and "#" not in url else url
        for line, end_line, piece in _pack(markdown, blocks, size):
            text = _outdent(piece)
            digest = short_hash(f"{url}\n{text}", 32)
            repeats[digest] += 1
            identifier = digest if repeats[digest] == 1 else f"{digest}-{repeats[digest]}"
            headings = [name for _, name, _ in above]
            yield Chunk(identifier, address, path, line + shift, end_line + shift, headings, text, page)


def _outline_in(json: bytes) -> _Outline:
    with suppress(msgspec.DecodeError):  # the JSON writer may be off
        return msgspec.json.decode(json, type=_Outline)
    return _Outline()


def _sections(markdown: str, page_starts: set[int]) -> Iterator[tuple[list[tuple[int, str, int]], list[Block]]]:
    """Each section's blocks, with the level, name and line of the headings above them."""
    above: list[tuple[int, str, int]] = []
    blocks: list[Block] = []
    for block in blocks_of(markdown):
        if block.kind == "heading" and markdown[block.start] == "#":
            level, name = read_heading(markdown[block.start : block.end])
            # A heading with nothing under it but a subheading goes with that.
            if blocks and (blocks[-1].kind != "heading" or not above or level <= above[-1][0]):
                yield above, blocks
                blocks = []
            above = [heading for heading in above if heading[0] < level] + [(level, name, block.line)]
        elif block.line in page_starts and blocks and blocks[-1].kind != "heading":
            yield above, blocks
            blocks = []
        blocks.append(block)
    if blocks:
        yield above, blocks


def _pack(markdown: str, blocks: list[Block], size: int) -> Iterator[_Piece]:
    def piece(first: Block, last: Block) -> _Piece:
        text = markdown[first.start : last.end]
        return _Piece(first.line, first.line + text.count("\n"), text)

    start = 0
    while start < len(blocks):
        end = start
        while end < len(blocks) and blocks[end].end - blocks[start].start <= size:
            end += 1
        only_headings = all(block.kind == "heading" for block in blocks[start:end])
        if end == len(blocks) or not only_headings:
            yield piece(blocks[start], blocks[end - 1])
            start = end
            continue
        # The next block does not fit, alone or under its headings.
        block = blocks[end]
        lead = markdown[blocks[start].start : block.start]
        if lead and (len(lead) > size // 2 or (block.kind != "text" and block.end - block.start <= size)):
            yield piece(blocks[start], blocks[end - 1])
            start = end
            continue
        first, *rest = _split(piece(block, block), block.kind, size - len(lead))
        yield _Piece(blocks[start].line, first.end_line, lead + first.text)
        yield from rest
        start = end + 1


def _split(block: _Piece, kind: str, size: int) -> Iterator[_Piece]:
    """Between lines, repeating a fence or a table's header. Only a line of prose is ever cut."""
    lines = block.text.split("\n")
    head = lines[: {"fence": 1, "table": 2}.get(kind, 0)]
    tail = lines[-1:] if kind == "fence" else []
    room = size - sum(len(line) + 1 for line in head + tail)
    taken: list[str] = []
    first, last, used = block.line, block.line, 0
    for number, line in enumerate(lines[len(head) : len(lines) - len(tail)], block.line + len(head)):
        for part in _wrap(line, size) if not head and len(line) > size else (line,):
            if taken and (used + len(part) > room or number == last):
                yield _Piece(first, last, "\n".join(head + taken + tail))
                taken, first, used = [], number, 0
            taken.append(part)
            last, used = number, used + len(part) + 1
    yield _Piece(first, block.end_line, "\n".join(head + taken + tail))


def _wrap(line: str, size: int) -> Iterator[str]:
    part = ""
    for match in _UNBREAKABLE.finditer(line):
        for start in range(0, len(match[0]), size):
            word = match[0][start : start + size]
            if part and len(part) + len(word) > size:
                yield part.rstrip()
                part = ""
            part += word
    yield part.rstrip()


def _outdent(text: str) -> str:
    """A chunk that starts inside a list item would otherwise read as indented code."""
    indent = len(text) - len(text.lstrip(" "))
    return re.sub(rf"(?m)^ {{1,{indent}}}", "", text) if indent else text
