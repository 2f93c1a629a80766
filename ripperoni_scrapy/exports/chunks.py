"""Cut a page's Markdown into chunks for retrieval, each valid Markdown on its own."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from ripperoni_scrapy.exports.outline import outline_in
from ripperoni_scrapy.exports.sections import sections_of
from ripperoni_scrapy.gfm.blocks import Block
from ripperoni_scrapy.gfm.inline import CODE, TARGET
from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.files import PageFiles, split_front_matter

_UNBREAKABLE = re.compile(rf"(?:\\.|{CODE}|!?\[[^\]\n]{{0,300}}\]\({TARGET}\)|[^\s。！？])+[。！？]*\s*|.", re.DOTALL)
_NOTE = re.compile(r"^\[\^([^\]\n]+)\]:.*(?:\n+    .*)*", re.MULTILINE)
_CITATION = re.compile(rf"\\.|{CODE}|\[\^(?P<label>[^\[\]\n]++)\]")
_METADATA = ("published", "modified", "tags", "language", "version")
_ID_LENGTH = 32
_NOTE_SEPARATOR_LENGTH = len("\n\n")
_HEAD_LINES = {"fence": 1, "table": 2}
"""Each piece of a block that is split repeats this many of its first lines."""


class Chunk(msgspec.Struct, omit_defaults=True):
    id: str
    url: str
    path: str
    line: int
    end_line: int
    title: str | None
    metadata: dict[str, Any]
    headings: list[str]
    text: str
    plain: str
    page: int | None = None
    """This is the number of the page, if the chunk is from a PDF."""


class _Piece(NamedTuple):
    line: int
    end_line: int
    text: str


def chunks_of(files: PageFiles, url: str, path: str, size: int) -> Iterator[Chunk]:
    front_matter, markdown = split_front_matter(files.markdown.decode(errors="replace"))
    shift = front_matter.count("\n")
    outline = outline_in(files.json)
    metadata = {name: outline.metadata[name] for name in _METADATA if name in outline.metadata}
    notes = {note[1]: note[0] for note in _NOTE.finditer(markdown)} if "]: " in markdown else {}
    repeats: Counter[str] = Counter()
    for section in sections_of(markdown, outline, shift):
        for line, end_line, piece in _pack(markdown, section.blocks, size, notes):
            text = "\n\n".join((_outdent(piece), *_notes_for(piece, notes)))
            digest = short_hash(f"{url}\n{text}", _ID_LENGTH)
            repeats[digest] += 1
            needs_anchor = section.anchor and "#" not in url
            yield Chunk(
                id=digest if repeats[digest] == 1 else f"{digest}-{repeats[digest]}",
                url=f"{url}#{section.anchor}" if needs_anchor else url,
                path=path,
                line=line + shift,
                end_line=end_line + shift,
                title=outline.title,
                metadata=metadata,
                headings=section.headings,
                text=text,
                plain=plain_text(text),
                page=section.page,
            )


def _notes_for(text: str, notes: dict[str, str]) -> list[str]:
    """Return the definitions of the footnotes that the text cites, and does not hold."""
    if not notes:
        return []
    labels = dict.fromkeys(match["label"] for match in _CITATION.finditer(text))
    return [notes[label] for label in labels if label in notes and f"[^{label}]: " not in text]


def _size_of_notes(text: str, notes: dict[str, str]) -> int:
    return sum(len(note) + _NOTE_SEPARATOR_LENGTH for note in _notes_for(text, notes))


def _pack(markdown: str, blocks: list[Block], size: int, notes: dict[str, str]) -> Iterator[_Piece]:
    """Yield pieces of as many whole blocks as fit. A block is split only if it has to be, or to follow its heading."""

    def piece(first: Block, last: Block) -> _Piece:
        text = markdown[first.start : last.end]
        return _Piece(first.line, first.line + text.count("\n"), text)

    start = 0
    while start < len(blocks):
        end = start
        room = size
        while end < len(blocks):
            room -= _size_of_notes(markdown[blocks[end].start : blocks[end].end], notes)
            if blocks[end].end - blocks[start].start > room:
                break
            end += 1
        only_headings = all(block.kind == "heading" for block in blocks[start:end])
        if end == len(blocks) or not only_headings:
            yield piece(blocks[start], blocks[end - 1])
            start = end
            continue
        # The next block does not fit, alone or under its headings.
        block = blocks[end]
        headings = markdown[blocks[start].start : block.start]
        is_better_whole = block.kind != "text" and block.end - block.start <= size
        headings_go_alone = is_better_whole or len(headings) > size // 2
        if headings and headings_go_alone:
            yield piece(blocks[start], blocks[end - 1])
            start = end
            continue
        first, *rest = _split(piece(block, block), block.kind, size - len(headings), notes)
        yield _Piece(blocks[start].line, first.end_line, headings + first.text)
        yield from rest
        start = end + 1


def _split(block: _Piece, kind: str, size: int, notes: dict[str, str]) -> Iterator[_Piece]:
    """Split a block between lines, repeating a fence or a table's header. Only a line of prose is ever cut."""
    lines = block.text.split("\n")
    head = lines[: _HEAD_LINES.get(kind, 0)]
    tail = lines[-1:] if kind == "fence" else []
    room = size - sum(len(line) + 1 for line in head + tail)
    taken: list[str] = []
    first = last = block.line
    used = 0
    body = lines[len(head) : len(lines) - len(tail)]
    for number, line in enumerate(body, block.line + len(head)):
        is_long_prose = not head and len(line) > size
        parts = _wrap(line, size) if is_long_prose else [line]
        for part in parts:
            length = len(part) + _size_of_notes(part, notes)
            # Two parts of one line never share a piece, where a line break would come between them.
            needs_new_piece = used + length > room or number == last
            if taken and needs_new_piece:
                yield _Piece(first, last, "\n".join(head + taken + tail))
                taken = []
                first = number
                used = 0
            taken.append(part)
            last = number
            used += length + 1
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
    """Remove the first line's indent from all lines, or a chunk from inside a list item would read as code."""
    indent = len(text) - len(text.lstrip(" "))
    return re.sub(rf"(?m)^ {{1,{indent}}}", "", text) if indent else text
