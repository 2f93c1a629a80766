"""Remove running headers, footers and page numbers.

They are known by their place: a height near the edge at which most pages have a row that stands apart from the text,
and that repeats or counts the pages.
What such a row says besides the page's number stays once, unless the text says it too.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ripperoni_scrapy.formats.pdf.layout import Line, Page, rows_of

MARGIN = 0.19
"""Running heads stand within this share of a page's height, at either end."""
MAX_ROWS = 3
NUMBER = re.compile(r"\b\d{1,5}\b|^[ivxl]{1,7}\b|\b[ivxl]{1,7}$")
ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}
PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?(\d{1,5})(?: ?(?:/|of) ?\d+)?[-–— ]*", re.IGNORECASE)
CHAPTER_LABEL = re.compile(r"^\w{4,12} (?:\d{1,2}|[A-Z])[:.] ")
NOT_A_LETTER = re.compile(r"[\W_]+")
MAX_OFFSET = 60
MAX_RELATIVE_SIZE = 1.25
SMALL_SIZE = 12
"""Type of up to this many points may be a running head, however small the body text is."""
MIN_CLEAR_STEP = 1.7
"""A step of more than this many ems between two rows is a clear space."""
STEPS_COMPARED = 3
MIN_REPEATING_SHARE = 0.6
MAX_PAGES_OF_SHORT_DOCUMENT = 5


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
        """Return what the row may share with other pages: its text, and each number's offset from the page's own."""
        return {self.text, *(_parse_number(number) - self.page.number for number in NUMBER.findall(self.text))}


def remove_running_heads(pages: list[Page], body_size: float) -> None:
    by_height: defaultdict[int, list[EdgeRow]] = defaultdict(list)
    for page in pages:
        rows = rows_of(page.lines)
        for row in _edge_rows(page, rows, body_size):
            by_height[round(row.lines[0].baseline)].append(row)
        for row in _edge_rows(page, rows[::-1], body_size, at_foot=True):
            by_height[round(row.lines[0].baseline - page.height)].append(row)

    running_heads: list[EdgeRow] = []
    for height, rows_here in by_height.items():
        about_here = [row for near in (height - 1, height, height + 1) for row in by_height.get(near, ())]
        running = _running_signatures(about_here, len(pages))
        for row in rows_here:
            is_running = bool(running) if row.stands_apart else not running.isdisjoint(row.signatures())
            if is_running or _is_own_page_number(row):
                running_heads.append(row)
    _take_out(sorted(running_heads, key=lambda row: row.page.number), pages)


def _take_out(rows: list[EdgeRow], pages: list[Page]) -> None:
    """Remove the rows that say nothing new. The first of several alike goes to the end of its page."""
    lines = {line for row in rows for line in row.lines}
    body = _squeezed("".join(line.text for page in pages for line in page.lines if line not in lines)) if rows else ""
    offsets = Counter(offset for row in rows for offset in row.signatures() if isinstance(offset, int))
    sayings = [_saying_of(row, offsets) for row in rows]
    counts = Counter(sayings)
    said = {""}
    gone: set[Line] = set()
    for row, saying in zip(rows, sayings, strict=True):
        is_news = saying not in said and not all(part in body for part in saying.split("|"))
        said.add(saying)
        is_in_place = counts[saying] == 1 or (row.page.number == 1 and row.lines[0].baseline < row.page.height / 2)
        if not (is_news and is_in_place):
            gone.update(row.lines)
            row.page.sideways += row.lines if is_news else []
    for page in pages:
        page.lines = [line for line in page.lines if line not in gone]


def _saying_of(row: EdgeRow, offsets: Counter[int]) -> str:
    """Return the row's cells without the page's number, and without a label such as "Chapter 2:"."""
    cells = []
    for text in (cell.text for line in row.lines for cell in line.cells()):
        rest = NUMBER.sub(partial(_unless_page_number, row.page.number, offsets), CHAPTER_LABEL.sub("", text))
        if rest == text or not PAGE_NUMBER.fullmatch(text):
            cells.append(_squeezed(rest))
    return "|".join(sorted(filter(None, cells)))


def _unless_page_number(page: int, offsets: Counter[int], number: re.Match[str]) -> str:
    offset = _parse_number(number[0]) - page
    # An invoice's number rises with the page too, but it is far from the page's own, and has a label.
    is_plausible = abs(offset) <= MAX_OFFSET or number[0] == number.string
    return "" if is_plausible and (offsets[offset] > 1 or offset == 0) else number[0]


def _squeezed(text: str) -> str:
    return NOT_A_LETTER.sub("", text).casefold()


def _edge_rows(page: Page, rows: list[list[Line]], body_size: float, *, at_foot: bool = False) -> list[EdgeRow]:
    """Return the rows from one edge up to the first clear space.

    If there is no such space, return the first row, as evidence against a running head at its height.
    """
    max_size = max(body_size * MAX_RELATIVE_SIZE, SMALL_SIZE)
    found = []
    for index, row in enumerate(rows[:MAX_ROWS]):
        line = row[0]
        depth = page.height - line.baseline if at_foot else line.baseline
        if depth > page.height * MARGIN or line.size > max_size or line.spans[0].raised:
            break
        found.append(row)
        baselines = [lines[0].baseline for lines in rows[index : index + STEPS_COMPARED + 1]]
        steps = [abs(after - before) for before, after in pairwise(baselines)]
        if not steps or _is_clear_space(steps, line.size):
            return [EdgeRow(page, lines, stands_apart=True, is_alone=not steps) for lines in found]
    return [EdgeRow(page, lines, stands_apart=False, is_alone=False) for lines in found[:1]]


def _is_clear_space(steps: list[float], size: float) -> bool:
    """Return whether the first of some steps between rows is wide, and not just as wide as those of a roomy table."""
    first, *others = steps
    is_like_the_next = len(others) > 1 and all(abs(first - step) < first * 0.1 for step in others)
    return first > size * MIN_CLEAR_STEP and not is_like_the_next


def _running_signatures(rows: list[EdgeRow], page_count: int) -> set[str | int]:
    """Return the signatures that recur at one height, if enough do to make it the place of a running head."""
    signatures = [row.signatures() for row in rows if row.stands_apart and not row.is_alone]
    counts = Counter(signature for own in signatures for signature in own)
    repeating = sum(any(counts[signature] > 1 for signature in own) for own in signatures)
    enough = 2 if page_count <= MAX_PAGES_OF_SHORT_DOCUMENT else 3
    if repeating < enough or repeating < MIN_REPEATING_SHARE * sum(not row.is_alone for row in rows):
        return set()
    return {signature for signature, count in counts.items() if count > 1}


def _is_own_page_number(row: EdgeRow) -> bool:
    match = PAGE_NUMBER.fullmatch(row.text)
    return match is not None and row.stands_apart and not row.is_alone and int(match[1]) == row.page.number


def _parse_number(number: str) -> int:
    """Return the value of a number in Arabic or Roman numerals."""
    if number.isdecimal():
        return int(number)
    digits = [ROMAN_DIGITS[letter] for letter in number]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))
