"""Read the running text of a page as paragraphs, list items and code."""

import re
from dataclasses import replace
from itertools import pairwise

from ripperoni_scrapy.formats.pdf.characters import IDEOGRAPH
from ripperoni_scrapy.formats.pdf.layout import Block, Code, Line, Page, Paragraph
from ripperoni_scrapy.formats.pdf.typography import Typography

BULLETS = "•◦▪▫■□●○‣⁃∙·►▶▸▹▷➢➤◆◇❖"
MARKER = re.compile(rf"([{BULLETS}])\s*(?=\S)|([-–—*∗]|\d{{1,3}}[.)])\s+(?=\S)")
LABEL = re.compile(r"\(?([a-z]|[ivx]+|\d+)\)\s|[a-z]\.\s|\[\w+\]\s")
SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*\d{0,2}$")
NEIGHBOURS = 4
MIN_COLUMN_WIDTH = 13
"""Lines that are all shorter than this, in ems, were broken on purpose, as in an address."""
MAX_INDENT = 120
SIZE_TOLERANCE = 1.5
"""Type sizes that differ by less than this, in points, count as alike."""
LONG_WORD = 12
"""A word of this many letters stands in for the next one, where that is in another column or page."""
# These lengths are in ems.
MAX_CODE_STEP = 4
MAX_NEIGHBOUR_DISTANCE = 12
MIN_INDENT = 0.7
MIN_OUTDENT = 0.5
LETTER_WIDTH = 0.55
# A full line may stop short of the margin by these shares of the column's width.
SLACK = 0.06
MID_SENTENCE_SLACK = 0.25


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
        return _code_block(self._lines[start:end])

    def _continues_code(self, first: Line, above: Line, line: Line) -> bool:
        step = (line.baseline - above.baseline) / line.size
        if _is_code(line):
            is_same_size = abs(line.size - above.size) < SIZE_TOLERANCE
            return 0 < step < MAX_CODE_STEP and is_same_size and not _is_new_listing(first, line, step)
        # Comments and placeholders may be in another font.
        is_aligned = line.left > first.left - 1 and self._typography.are_adjacent(above, line)
        return is_aligned and line.spans[0].font.monospaced and _share_of_code(line) > 0.3

    def _paragraph_from(self, start: int) -> Paragraph:
        end = start + 1
        while self._is_free(end) and self._continues_paragraph(start, end):
            end += 1
        first, *others = self._lines[start:end]
        marker, rest = _split_marker(first)
        is_open = not self._is_short(end - 1, next_word=LONG_WORD)
        return Paragraph([rest, *others], marker, first.left, is_open)

    def _continues_paragraph(self, start: int, index: int) -> bool:
        first = self._lines[start]
        above = self._lines[index - 1]
        line = self._lines[index]
        if not self._typography.are_adjacent(above, line):
            return False
        is_in_other_column = above.overlap(line) < -3 * line.size
        if is_in_other_column:
            return False
        changes_size = abs(above.size - line.size) > line.size * 0.13
        if changes_size and not _has_code(above) and not _has_code(line):
            return False
        starts_footnote = line.spans[0].raised and line.size < self._typography.body_size
        if starts_footnote or line.text[0] in BULLETS:
            return False
        # Only the last few characters are searched, for speed.
        ends_sentence = SENTENCE_END.search(above.text[-8:]) is not None
        if MARKER.match(line.text) or LABEL.match(line.text):
            follows_item = MARKER.match(first.text) or LABEL.match(first.text)
            is_next_item = follows_item and line.left < first.left + line.size * MIN_INDENT
            if ends_sentence or is_next_item:
                return False
        is_outdented = line.left < above.left - line.size * MIN_OUTDENT
        is_indented = line.left > above.left + line.size * MIN_INDENT
        is_shifted = is_outdented or is_indented
        if above is not first and is_shifted and not _are_centred(above, line):
            return False
        if is_indented and _is_code(line) and above.text.endswith(":"):
            return False
        if above.text.endswith("-") and line.text[0].islower():
            return True
        is_mid_sentence = not ends_sentence and line.text[0].islower()
        slack = MID_SENTENCE_SLACK if is_mid_sentence else SLACK
        next_word = 1 if IDEOGRAPH.match(line.text) else len(line.text.split(maxsplit=1)[0])
        return not self._is_short(index - 1, next_word, slack)

    def _is_short(self, index: int, next_word: int, slack: float = SLACK) -> bool:
        """Return whether a line has room to spare for a word of so many letters. Its neighbours show the margin."""
        line = self._lines[index]
        margin = line.right
        reach = line.size * MAX_NEIGHBOUR_DISTANCE
        for other in self._lines[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]:
            is_in_column = other.left < line.right and abs(other.baseline - line.baseline) < reach
            if other.right > margin and is_in_column and abs(other.size - line.size) < SIZE_TOLERANCE:
                margin = other.right
        width = margin - line.left
        if width < MIN_COLUMN_WIDTH * line.size:
            return True
        return margin - line.right > next_word * line.size * LETTER_WIDTH + width * slack


def _code_block(lines: list[Line]) -> Code:
    """Rebuild the indentation and the blank lines from where the lines stand."""
    left = min(line.left for line in lines)
    steps = [line.baseline - above.baseline for above, line in pairwise(lines)]
    size = lines[0].size
    whole_steps = [step for step in steps if step > size * 0.8]
    widest_leading = size * 1.5
    leading = min([widest_leading, *whole_steps])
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
    """Return whether a line is part of something else: it follows a space, and is off the grid of the code above."""
    columns = (line.left - first.left) / first.character_width
    follows_space = step > 1.4
    is_off_grid = abs(columns - round(columns)) > 0.1
    return follows_space and columns < 0 and is_off_grid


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
    bullet, dash_or_number = match.groups()
    return bullet or dash_or_number, Line(spans, line.baseline)
