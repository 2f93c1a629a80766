"""Reads the running text of a page as paragraphs, list items and code."""

import re
from dataclasses import replace
from itertools import pairwise

from ripperoni_scrapy.formats.pdf.characters import IDEOGRAPH
from ripperoni_scrapy.formats.pdf.layout import Block, Code, Line, Page, Paragraph
from ripperoni_scrapy.formats.pdf.typography import Typography

BULLETS = "•◦▪▫■□●○‣⁃∙·►▸➢➤◆◇❖"
MARKER = re.compile(rf"([{BULLETS}])\s*(?=\S)|([-–—*∗]|\d{{1,3}}[.)])\s+(?=\S)")
LABEL = re.compile(r"\(?([a-z]|[ivx]+|\d+)\)\s|[a-z]\.\s|\[\w+\]\s")
SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*\d{0,2}$")
NEIGHBOURS = 4
MIN_COLUMN_WIDTH = 13
"""In ems. Lines that are all shorter than this were broken on purpose, as in an address."""
MAX_INDENT = 120


class Flow:
    def __init__(self, page: Page, typography: Typography) -> None:
        self._page = page
        self._lines = page.lines
        self._typography = typography

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        placed = set()
        index = 0
        while index < len(self._lines):
            claimed = self._page.claimed.get(self._lines[index])
            if claimed is None:
                block = self._code_from(index) or self._paragraph_from(index)
                blocks.append(block)
                index += len(block.lines)
                continue
            if id(claimed) not in placed:
                placed.add(id(claimed))
                blocks.append(claimed)
            index += 1
        return blocks

    def _is_free(self, index: int) -> bool:
        return index < len(self._lines) and self._lines[index] not in self._page.claimed

    def _code_from(self, start: int) -> Code | None:
        first = self._lines[start]
        if not _is_code(first):
            return None
        end = start + 1
        while self._is_free(end) and self._continues_code(first, self._lines[end - 1], self._lines[end]):
            end += 1
        if end == start + 1 and self._is_free(end) and self._typography.are_adjacent(first, self._lines[end]):
            # Prose follows at once, so this is a term that is being defined, or the start of a sentence.
            is_term = self._lines[end].left > first.left + first.size
            if is_term or self._continues_paragraph(start, end):
                return None
        return _set_code(self._lines[start:end])

    def _continues_code(self, first: Line, above: Line, line: Line) -> bool:
        step = (line.baseline - above.baseline) / line.size
        if _is_code(line):
            return 0 < step < 4 and abs(line.size - above.size) < 1.5 and not _is_new_listing(first, line, step)
        # Comments and placeholders may be in another font.
        is_aligned = line.left > first.left - 1 and self._typography.are_adjacent(above, line)
        return is_aligned and line.spans[0].font.monospaced and _share_of_code(line) > 0.3

    def _paragraph_from(self, start: int) -> Paragraph:
        end = start + 1
        while self._is_free(end) and self._continues_paragraph(start, end):
            end += 1
        first, *others = self._lines[start:end]
        marker, rest = _split_marker(first)
        is_open = not self._is_short(end - 1, next_word=12)
        return Paragraph([rest, *others], marker, first.left, is_open)

    def _continues_paragraph(self, start: int, index: int) -> bool:
        first, above, line = self._lines[start], self._lines[index - 1], self._lines[index]
        if not self._typography.are_adjacent(above, line) or above.overlap(line) < -3 * line.size:
            return False
        if abs(above.size - line.size) > line.size * 0.13 and not (_has_code(above) or _has_code(line)):
            return False
        if line.text[0] in BULLETS or (line.spans[0].raised and line.size < self._typography.body_size):
            return False
        ends_sentence = SENTENCE_END.search(above.text[-8:]) is not None
        is_outdented = line.left < above.left - line.size * 0.5
        if MARKER.match(line.text) or LABEL.match(line.text):
            follows_item = MARKER.match(first.text) or LABEL.match(first.text)
            if ends_sentence or (follows_item and line.left < first.left + line.size * 0.7):
                return False
        is_indented = line.left > above.left + line.size * 0.7
        if above is not first and (is_outdented or is_indented) and not _are_centred(above, line):
            return False
        if is_indented and _is_code(line) and above.text.endswith(":"):
            return False
        if above.text.endswith("-") and line.text[0].islower():
            return True
        is_mid_sentence = not ends_sentence and line.text[0].islower()
        next_word = 1 if IDEOGRAPH.match(line.text) else len(line.text.split(maxsplit=1)[0])
        return not self._is_short(index - 1, next_word, slack=0.25 if is_mid_sentence else 0.06)

    def _is_short(self, index: int, next_word: int, slack: float = 0.06) -> bool:
        """Whether a line stops with room to spare for a word of so many letters. Its neighbours show the margin."""
        line = self._lines[index]
        margin = line.right
        for other in self._lines[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]:
            is_in_column = other.left < line.right and abs(other.baseline - line.baseline) < line.size * 12
            if other.right > margin and is_in_column and abs(other.size - line.size) < 1.5:
                margin = other.right
        width = margin - line.left
        if width < MIN_COLUMN_WIDTH * line.size:
            return True
        return margin - line.right > next_word * line.size * 0.55 + width * slack


def _set_code(lines: list[Line]) -> Code:
    """Rebuild the indentation and the blank lines from where the lines stand."""
    left = min(line.left for line in lines)
    steps = [line.baseline - above.baseline for above, line in pairwise(lines)]
    leading = min([lines[0].size * 1.5, *(step for step in steps if step > lines[0].size * 0.8)])
    rows: list[str] = []
    for line, step in zip(lines, [0, *steps], strict=True):
        rows += [""] * (round(step / leading) - 1)
        first = line.spans[0]
        indent = round((line.left - left) / (first.font.pitch * first.size))
        rows.append(" " * min(indent, MAX_INDENT) + line.text)
    return Code(rows, lines)


def _is_code(line: Line) -> bool:
    if not line.spans[0].font.monospaced:
        return False
    for span in line.spans:
        if span.font.monospaced and span.text.rstrip().endswith(("#", "/*", "//")):
            return True  # the rest is a comment
        if not span.font.monospaced and not span.font.italic and any(map(str.isalnum, span.text)):
            return False
    return _share_of_code(line) > 0.5


def _has_code(line: Line) -> bool:
    return any(span.font.monospaced for span in line.spans)


def _share_of_code(line: Line) -> float:
    return sum(len(span.text) for span in line.spans if span.font.monospaced) / len(line.text)


def _is_new_listing(first: Line, line: Line, step: float) -> bool:
    """After a space, a line that is off the grid of the characters above it is part of something else."""
    columns = (line.left - first.left) / first.character_width
    return step > 1.4 and columns < 0 and abs(columns - round(columns)) > 0.1


def _are_centred(above: Line, line: Line) -> bool:
    return abs((above.left + above.right) - (line.left + line.right)) < line.size


def _split_marker(line: Line) -> tuple[str | None, Line]:
    match = MARKER.match(line.text)
    if match is None:
        return None, line
    spans = list(line.spans)
    remaining = match.end()
    while remaining >= len(spans[0].text):
        remaining -= len(spans.pop(0).text)
    spans[0] = replace(spans[0], text=spans[0].text[remaining:])
    return match[1] or match[2], Line(spans, line.baseline)
