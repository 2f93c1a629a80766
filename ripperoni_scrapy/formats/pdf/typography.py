"""The habits of a whole document, against which each line is judged."""

from collections import Counter, defaultdict
from itertools import pairwise

from ripperoni_scrapy.formats.pdf.characters import IDEOGRAPH
from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.layout import Line, Page

MAX_SHARE_OF_CODE = 0.9
USUAL_LEADING = 1.3


class Typography:
    def __init__(self, pages: list[Page]) -> None:
        sizes: Counter[float] = Counter()
        leadings: defaultdict[float, Counter[float]] = defaultdict(Counter)
        for page in pages:
            for line in page.lines:
                if not line.is_monospaced:
                    sizes[line.size] += len(line.text)
            for above, line in pairwise(page.lines):
                leading = (line.baseline - above.baseline) / line.size
                if 0.9 < leading < 2.6 and above.size == line.size and _is_mid_sentence(above, line):
                    leadings[line.size][round(leading, 2)] += 1
        self.body_size = max(sizes, key=sizes.__getitem__, default=10)
        self._leadings = {size: seen.most_common(1)[0][0] for size, seen in leadings.items() if seen.total() > 2}
        body_leadings = leadings[self.body_size].most_common(1)
        self._body_leading = body_leadings[0][0] if body_leadings else USUAL_LEADING

    def are_adjacent(self, above: Line, line: Line) -> bool:
        """Whether one follows the other with no more space than there is within a paragraph."""
        size = max(above.size, line.size)
        leading = self._leadings.get(size, self._body_leading)
        return 0 < line.baseline - above.baseline < size * (leading + 0.14)


def unmark_monospaced_prose(pages: list[Page]) -> None:
    """A font is not for code if it is the only kind in use, or if it is an East Asian font with its even widths."""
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
        if is_typewritten or ideographs[font] > lengths[font] * 0.3:
            font.monospaced = False


def _is_mid_sentence(above: Line, line: Line) -> bool:
    return len(above.text) > 25 and line.text[0].isalpha() and not line.text[0].isupper() and not line.is_monospaced
