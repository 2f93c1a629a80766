"""Removes running headers, footers and page numbers.

They are known by their place: a height near the edge at which most pages have a row that stands apart from the text,
and that repeats or counts the pages. Every such row at that height goes, even the header of a one-page chapter.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from ripperoni_scrapy.formats.pdf.layout import Line, Page, rows_of

MARGIN = 0.19
"""The share of a page's height, at either end, in which they may stand."""
MAX_ROWS = 3
NUMBER = re.compile(r"\b\d{1,5}\b|^[ivxl]{1,7}\b|\b[ivxl]{1,7}$")
ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}
PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?(\d{1,5})(?: ?(?:/|of) ?\d+)?[-–— ]*", re.IGNORECASE)


@dataclass(slots=True)
class EdgeRow:
    page: Page
    lines: list[Line]
    stands_apart: bool
    is_alone: bool

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    def signatures(self) -> set[str | int]:
        """What it would share with its like on other pages: its text, or how far a number in it is from the page's."""
        return {self.text, *(_value(number) - self.page.number for number in NUMBER.findall(self.text))}


def remove_running_heads(pages: list[Page], body_size: float) -> None:
    by_height: defaultdict[int, list[EdgeRow]] = defaultdict(list)
    for page in pages:
        rows = rows_of(page.lines)
        for row in _edge_rows(page, rows, body_size):
            by_height[round(row.lines[0].baseline)].append(row)
        for row in _edge_rows(page, rows[::-1], body_size, at_foot=True):
            by_height[round(row.lines[0].baseline - page.height)].append(row)

    running_heads: set[Line] = set()
    for height, rows_here in by_height.items():
        about_here = [row for near in (height - 1, height, height + 1) for row in by_height.get(near, ())]
        running = _running_signatures(about_here, len(pages))
        for row in rows_here:
            is_running = bool(running) if row.stands_apart else not running.isdisjoint(row.signatures())
            if is_running or _is_own_page_number(row):
                running_heads.update(row.lines)
    for page in pages:
        page.lines = [line for line in page.lines if line not in running_heads]


def _edge_rows(page: Page, rows: list[list[Line]], body_size: float, *, at_foot: bool = False) -> list[EdgeRow]:
    """The rows from one edge up to the first clear space. If there is none, the first row, as evidence against."""
    found = []
    for index, row in enumerate(rows[:MAX_ROWS]):
        line = row[0]
        depth = page.height - line.baseline if at_foot else line.baseline
        if depth > page.height * MARGIN or line.size > max(body_size * 1.25, 12) or line.spans[0].raised:
            break
        found.append(row)
        steps = [abs(rows[at + 1][0].baseline - rows[at][0].baseline) for at in range(index, len(rows) - 1)[:4]]
        if not steps or _is_clear_space(steps, line.size):
            return [EdgeRow(page, lines, stands_apart=True, is_alone=not steps) for lines in found]
    return [EdgeRow(page, lines, stands_apart=False, is_alone=False) for lines in found[:1]]


def _is_clear_space(steps: list[float], size: float) -> bool:
    """Whether the first of some steps between rows is wide, and not just as those of a roomy table."""
    first, *others = steps
    is_like_the_next = len(others) > 1 and all(abs(first - step) < first * 0.1 for step in others[:2])
    return first > size * 1.7 and not is_like_the_next


def _running_signatures(rows: list[EdgeRow], page_count: int) -> set[str | int]:
    """Those that recur among the rows at one height, if enough do to make it the place of a running head."""
    signatures = [row.signatures() for row in rows if row.stands_apart and not row.is_alone]
    counts = Counter(signature for own in signatures for signature in own)
    repeating = sum(any(counts[signature] > 1 for signature in own) for own in signatures)
    enough = 2 if page_count < 6 else 3
    if repeating < enough or repeating < 0.6 * sum(not row.is_alone for row in rows):
        return set()
    return {signature for signature, count in counts.items() if count > 1}


def _is_own_page_number(row: EdgeRow) -> bool:
    match = PAGE_NUMBER.fullmatch(row.text)
    return match is not None and row.stands_apart and not row.is_alone and int(match[1]) == row.page.number


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    digits = [ROMAN_DIGITS[letter] for letter in number]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))
