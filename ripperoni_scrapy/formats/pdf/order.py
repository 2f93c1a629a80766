"""Put the lines of a page in reading order.

The order of drawing is nearly always right, columns included, so it is changed only where it is plainly wrong.
"""

from itertools import groupby, pairwise
from statistics import median

from ripperoni_scrapy.formats.pdf.characters import count_of_words, starts_mid_sentence
from ripperoni_scrapy.formats.pdf.layout import Line

MAX_LINES_TO_REORDER = 1000
"""A page with more lines holds the labels of a map or a chart, and the work grows with their square."""
MIN_LINES_IN_COLUMN = 5
MIN_WORDS_IN_PROSE_LINE = 5
# These lengths are in ems.
BASELINE_TOLERANCE = 0.3
MAX_TOUCHING_GAP = 0.5
SPACE_GAP = 0.15


def in_reading_order(lines: list[Line]) -> list[Line]:
    lines = _with_columns_parted(lines)
    if len(lines) > MAX_LINES_TO_REORDER:
        return lines
    ordered: list[Line] = []
    lowest = float("-inf")
    for line in lines:
        if line.baseline > lowest + line.size * BASELINE_TOLERANCE:
            ordered.append(line)
        else:
            _insert(ordered, line)
        lowest = max(lowest, line.baseline)
    return ordered


def _insert(ordered: list[Line], line: Line) -> None:
    """Put a line into the row that it completes, or else before the first line that stands under it."""
    for index, other in enumerate(ordered):
        drop = other.baseline - line.baseline
        if drop < -line.size * BASELINE_TOLERANCE:
            continue
        if drop < line.size * BASELINE_TOLERANCE:
            if _completes(line, other):
                ordered[index] = _merged(line, other)
                return
        elif line.overlap(other) > 0.5 * min(line.right - line.left, other.right - other.left):
            ordered.insert(index, line)
            return
    ordered.append(line)


def _completes(piece: Line, line: Line) -> bool:
    """Return whether a piece that was drawn apart from a line touches it, or fills a gap in it."""
    return piece.overlap(line) > -MAX_TOUCHING_GAP * line.size


def _merged(piece: Line, line: Line) -> Line:
    if piece.text == line.text and abs(piece.left - line.left) < 1:
        return line  # drawn twice, for a shadow or for weight
    spans = sorted(line.spans + piece.spans, key=lambda span: span.left)
    for before, span in pairwise(spans):
        gap = span.left - before.right
        span.after_gap = gap > span.size
        if abs(gap) > span.size * SPACE_GAP and not before.text.endswith(" "):
            before.text += " "
    return Line(spans, line.baseline)


def _with_columns_parted(lines: list[Line]) -> list[Line]:
    """Part two columns of prose that were drawn row by row, and so come as lines with a gap in the middle."""
    parted = []
    for has_two_cells, group in groupby(lines, key=lambda line: sum(span.after_gap for span in line.spans[1:]) == 1):
        run = list(group)
        if has_two_cells and len(run) >= MIN_LINES_IN_COLUMN:
            left, right = zip(*(line.cells() for line in run), strict=True)
            if _is_prose(left) and _is_prose(right):
                run = [*left, *right]
        parted += run
    return parted


def _is_prose(column: tuple[Line, ...]) -> bool:
    mid_sentence = sum(starts_mid_sentence(line.text) and not line.is_monospaced for line in column)
    return (
        median(count_of_words(line.text) for line in column) >= MIN_WORDS_IN_PROSE_LINE
        and mid_sentence > len(column) / 2
    )
