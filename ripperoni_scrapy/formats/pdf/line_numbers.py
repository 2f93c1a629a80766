"""Take out the numbers that count the lines of a draft or a transcript, which would make a table of its prose."""

from itertools import pairwise

from ripperoni_scrapy.formats.pdf.characters import count_of_words, starts_mid_sentence
from ripperoni_scrapy.formats.pdf.layout import Line, Page, rows_of

MIN_NUMBERS = 5
MIN_WORDS = 6
MAX_DIGITS = 4


def remove_line_numbers(page: Page) -> None:
    if sum(line.text[0].isdecimal() for line in page.lines) < MIN_NUMBERS:
        return
    rows = [[cell for line in row for cell in line.cells()] for row in rows_of(page.lines)]
    numbered = [row for row in rows if len(row) == 2 and row[0].text.isdecimal() and len(row[0].text) <= MAX_DIGITS]
    steps = {int(below[0].text) - int(above[0].text) for above, below in pairwise(numbered)}
    if len(numbered) < MIN_NUMBERS or min(steps) < 1 or not _is_prose([row[1] for row in numbered]):
        return
    numbers = {id(row[0].spans[0]) for row in numbered}
    rests = ([span for span in line.spans if id(span) not in numbers] for line in page.lines)
    page.lines = [Line(spans, line.baseline) for line, spans in zip(page.lines, rests, strict=True) if spans]
    for line in page.lines:
        line.spans[0].after_gap = False


def _is_prose(lines: list[Line]) -> bool:
    """The rows of a table each start afresh. Lines of prose go on from the one before, and most of them are full."""
    margin = max(line.right for line in lines)
    carried_on = sum(
        starts_mid_sentence(line.text)
        and count_of_words(above.text) >= MIN_WORDS
        and margin - above.right < 8 * above.size
        for above, line in pairwise(lines)
    )
    return carried_on > len(lines) / 3 and not any(line.is_monospaced for line in lines)
