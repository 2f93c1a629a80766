"""Measure the habits of a whole document, against which each line is judged."""

from collections import Counter, defaultdict
from itertools import pairwise

from ripperoni_scrapy.formats.pdf.characters import IDEOGRAPH
from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.layout import Line, Page

MAX_SHARE_OF_CODE = 0.9
MAX_SHARE_OF_IDEOGRAPHS = 0.3
USUAL_BODY_SIZE = 10
# Leading is the step from one baseline to the next within a paragraph, in ems.
USUAL_LEADING = 1.3
MIN_LEADING = 0.9
MAX_LEADING = 2.6
LEADING_TOLERANCE = 0.14
MIN_LEADING_SAMPLES = 3


class Typography:
    def __init__(self, pages: list[Page], body_size: float) -> None:
        leadings: defaultdict[float, Counter[float]] = defaultdict(Counter)
        for page in pages:
            for above, line in pairwise(page.lines):
                leading = (line.baseline - above.baseline) / line.size
                if MIN_LEADING < leading < MAX_LEADING and above.size == line.size and _is_mid_sentence(above, line):
                    leadings[line.size][round(leading, 2)] += 1
        self.body_size = body_size
        self._leadings = {
            size: _most_common(seen, default=USUAL_LEADING)
            for size, seen in leadings.items()
            if seen.total() >= MIN_LEADING_SAMPLES
        }
        self._body_leading = _most_common(leadings[self.body_size], default=USUAL_LEADING)

    def are_adjacent(self, above: Line, line: Line) -> bool:
        """Return whether one line follows the other with no more space than there is within a paragraph."""
        size = max(above.size, line.size)
        leading = self._leadings.get(size, self._body_leading)
        return 0 < line.baseline - above.baseline < size * (leading + LEADING_TOLERANCE)


def body_size_of(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            if not line.is_monospaced:
                sizes[line.size] += len(line.text)
    return _most_common(sizes, default=USUAL_BODY_SIZE)


def unmark_monospaced_prose(pages: list[Page]) -> None:
    """Stop taking a monospaced font for code if it is the only kind in use, or an East Asian one with even widths."""
    lengths: Counter[Font] = Counter()
    ideographs: Counter[Font] = Counter()
    for page in pages:
        for line in page.lines:
            for span in line.spans:
                lengths[span.font] += len(span.text)
                if span.font.monospaced and not span.text.isascii():
                    ideographs[span.font] += len(IDEOGRAPH.findall(span.text))
    monospaced = [font for font in lengths if font.monospaced]
    is_typewritten = sum(lengths[font] for font in monospaced) > lengths.total() * MAX_SHARE_OF_CODE
    for font in monospaced:
        if is_typewritten or ideographs[font] > lengths[font] * MAX_SHARE_OF_IDEOGRAPHS:
            font.monospaced = False


def _most_common(counts: Counter[float], *, default: float) -> float:
    return max(counts, key=counts.__getitem__, default=default)


def _is_mid_sentence(above: Line, line: Line) -> bool:
    is_above_long = len(above.text) > (12 if IDEOGRAPH.match(above.text) else 25)
    return is_above_long and line.text[0].isalpha() and not line.text[0].isupper() and not line.is_monospaced
