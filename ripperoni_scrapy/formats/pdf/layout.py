"""A page holds lines of text as they are set, and the blocks that they are read as.

Lengths are in points, from the top left corner of the page when it is turned so that its text is upright.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ripperoni_scrapy.formats.pdf.fonts import Font

SAME_ROW_TOLERANCE = 0.35
"""Baselines that are closer than this, in ems, are in one row."""
MIDDLE_HEIGHT = 0.3
"""The middle of a line is this far above its baseline, in ems."""


@dataclass(slots=True)
class Span:
    """A span is a stretch of a line in one style, with no wide gap in it. Its text includes the spaces after it."""

    text: str
    font: Font
    size: float
    left: float
    right: float = 0
    url: str | None = None
    raised: bool = False
    after_gap: bool = False
    struck: bool = False


@dataclass(slots=True, eq=False)
class Line:
    spans: list[Span]
    baseline: float
    size: float = field(init=False)
    text: str = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)

    def __post_init__(self) -> None:
        self.size = max(self.spans, key=lambda span: len(span.text)).size
        self.text = "".join([span.text for span in self.spans]).strip()
        self.left = min([span.left for span in self.spans])
        self.right = max([span.right for span in self.spans])

    @property
    def is_monospaced(self) -> bool:
        return all(span.font.monospaced for span in self.spans)

    @property
    def is_bold(self) -> bool:
        """Return whether the line is bold, apart from its code, which is often not bold in a bold line."""
        fonts = [span.font for span in self.spans if not span.raised]
        if not any(font.bold for font in fonts):
            return False
        return all(font.bold or font.monospaced for font in fonts)

    @property
    def character_width(self) -> float:
        """Return the width of one character, given that the line is code."""
        return self.spans[0].font.pitch * self.size

    def cells(self) -> list[Line]:
        """Return the pieces between the line's wide gaps."""
        groups: list[list[Span]] = []
        for span in self.spans:
            if span.after_gap or not groups:
                groups.append([])
            groups[-1].append(span)
        return [self] if len(groups) == 1 else [Line(spans, self.baseline) for spans in groups]

    def overlap(self, other: Line) -> float:
        """Return the width that both lines take up. It is negative if they stand apart."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(slots=True)
class Heading:
    lines: list[Line]
    level: int


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    marker: str | None = None
    """A list item has its bullet or number here, and no longer in its lines."""
    indent: float = 0
    """The paragraph, with its marker, starts this far from the left."""
    is_open: bool = False
    """The last line is full, so the paragraph may go on in the next column or page."""


@dataclass(slots=True)
class Code:
    rows: list[str]
    lines: list[Line]


@dataclass(slots=True)
class Table:
    rows: list[list[list[Line]]]
    """Each row is a list of cells, and each cell a list of lines. The first row is the header."""


Block = Heading | Paragraph | Code | Table


class Rule(NamedTuple):
    """A rule is a horizontal stroke, such as one between the rows of a table."""

    left: float
    y: float
    width: float


@dataclass(slots=True)
class Page:
    number: int
    height: float = 0
    lines: list[Line] = field(default_factory=list)
    """The lines are in reading order."""
    sideways: list[Line] = field(default_factory=list)
    """These lines stand apart from the text: a running head, or labels of a chart that run another way."""
    rules: list[Rule] = field(default_factory=list)
    claimed: dict[Line, Block] = field(default_factory=dict)
    """This maps each line that is known not to be running text to its block."""
    is_missing: bool = False
    is_rearranged: bool = False
    """Its lines no longer stand where the file has them."""

    def claim(self, lines: list[Line], block: Block) -> None:
        self.claimed.update(dict.fromkeys(lines, block))


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """Group the lines that share a baseline, from the top down and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < line.size * SAME_ROW_TOLERANCE:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]
