"""Join the runs of words that a page draws into lines, with the spaces and gaps between them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.graphics import Box
from ripperoni_scrapy.formats.pdf.layout import Span

WIDE_GAP = 0.95
"""A gap of this many ems is more than a space, even in most justified lines."""
GAP_BEFORE_CAPITAL = 0.62
"""A cell seldom starts in lower case, so less will do before a capital or a digit."""
NARROW_CHARACTER = 0.4
"""The end of a word is looked up only if there would be a gap after it were its letters this narrow, in ems."""
MAX_SPACES = 200
SPACE_GAP = 0.17
"""A gap of more than this many ems is a space."""
MIN_RAISE = 0.2
"""Raised text stands more than this many ems above the baseline."""


class Direction(NamedTuple):
    """A direction is the way that some text runs, along with the corner of the page that is its top left."""

    cos: float
    sin: float
    left: float
    top: float
    page_height: float
    mirror: float = 0
    """A page that is read from the right is taken as seen in a mirror, and has its width here."""

    @classmethod
    def on_page(cls, box: Box, degrees: int) -> Direction:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        corners = [(x, y) for x in (box.left, box.right) for y in (box.bottom, box.top)]
        depths = [x * sin - y * cos for x, y in corners]
        left = min(x * cos + y * sin for x, y in corners)
        return cls(cos, sin, left, top=min(depths), page_height=max(depths) - min(depths))

    def upright(self, x: float, y: float) -> tuple[float, float]:
        """Return where a point is once the page is turned so that this text is upright."""
        across = x * self.cos + y * self.sin - self.left
        return self.mirror - across if self.mirror else across, x * self.sin - y * self.cos - self.top


class Style(NamedTuple):
    font: Font
    size: float
    direction: Direction
    font_address: int


@dataclass(slots=True)
class Run:
    """A run holds words in one style that are surely next to each other."""

    text: str
    style: Style
    x: float
    y: float
    """The run starts at `x` and `y`, in the page's own coordinates."""
    url: str | None
    spaces_before: str
    after_rule: bool
    right: float = 0
    struck: bool = False


@dataclass(slots=True)
class DrawnLine:
    spans: list[Span]
    direction: Direction
    baseline: float
    size: float

    def is_level_with(self, run: Run) -> bool:
        _, size, direction, _ = run.style
        if direction != self.direction:
            return False
        x, y = direction.upright(run.x, run.y)
        # Raised and lowered text keeps close to what it follows. A cell that is centred on its row does not.
        is_attached = abs(x - self.spans[-1].right) < size * 1.5 or abs(size - self.size) > 1
        tolerance_in_ems = 0.6 if is_attached else 0.3
        return abs(y - self.baseline) < tolerance_in_ems * max(size, self.size)

    def add(self, run: Run) -> None:
        font, size, direction, _ = run.style
        x, y = direction.upright(run.x, run.y)
        last = self.spans[-1]
        is_larger = size > self.size * 1.1
        if is_larger and y > self.baseline + size * MIN_RAISE:
            last.raised = True  # the line began with the mark of a footnote
            self.baseline = y
            self.size = size
        gap = x - last.right
        may_start_cell = not (run.text[0].islower() or font.monospaced or last.text.endswith((".", ",", ":", "?", "!")))
        least_gap = GAP_BEFORE_CAPITAL if may_start_cell else WIDE_GAP
        after_gap = run.after_rule or gap > size * least_gap
        last.text += _spacing(last, font, run.spaces_before, gap)
        if (
            last.font is font
            and last.size == size
            and (last.url, last.struck) == (run.url, run.struck)
            and not after_gap
        ):
            last.text += run.text
            last.right = max(last.right, run.right)
        else:
            is_smaller = size < self.size * 0.9
            raised = is_smaller and y < self.baseline - self.size * MIN_RAISE
            self.spans.append(Span(run.text, font, size, x, run.right, run.url, raised, after_gap, run.struck))


def _spacing(before: Span, font: Font, spaces: str, gap: float) -> str:
    if before.font.monospaced and font.monospaced:
        count = round(gap / (font.pitch * before.size))
        least = 1 if " " in spaces else 0
        return " " * min(max(count, least), MAX_SPACES)
    # PDFium puts line breaks around raised text, and misses some spaces between fonts.
    return " " if " " in spaces or gap > before.size * SPACE_GAP else ""
