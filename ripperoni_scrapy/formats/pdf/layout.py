"""What is on a page: lines of text as they are set, and the blocks that they are read as.

Lengths are in points, from the top left corner of the page when it is turned so that its text is upright.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ripperoni_scrapy.formats.pdf.fonts import Font


@dataclass(slots=True)
class Span:
    """A stretch of a line in one style, with no wide gap in it. Its text includes the spaces that follow it."""

    text: str
    font: Font
    size: float
    left: float
    right: float = 0
    url: str | None = None
    raised: bool = False
    after_gap: bool = False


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
        """Code in a bold line is often not bold itself."""
        fonts = [span.font for span in self.spans if not span.raised]
        return any(font.bold for font in fonts) and all(font.bold or font.monospaced for font in fonts)

    @property
    def character_width(self) -> float:
        """Of a line of code."""
        return self.spans[0].font.pitch * self.size

    def cells(self) -> list[Line]:
        """The pieces between its wide gaps."""
        groups: list[list[Span]] = []
        for span in self.spans:
            if span.after_gap or not groups:
                groups.append([])
            groups[-1].append(span)
        return [self] if len(groups) == 1 else [Line(spans, self.baseline) for spans in groups]

    def overlap(self, other: Line) -> float:
        """The width that both take up. It is negative if they stand apart."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(slots=True)
class Heading:
    lines: list[Line]
    level: int


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    marker: str | None = None
    """The bullet or number of a list item, which is no longer in its lines."""
    indent: float = 0
    """Where it starts, marker and all."""
    is_open: bool = False
    """Its last line is full, so it may go on in the next column or page."""


@dataclass(slots=True)
class Code:
    rows: list[str]
    lines: list[Line]


@dataclass(slots=True)
class Table:
    rows: list[list[list[Line]]]
    """The lines of each cell of each row. The first row is the header."""


Block = Heading | Paragraph | Code | Table


class Rule(NamedTuple):
    """A level stroke, such as one between the rows of a table."""

    left: float
    y: float
    width: float


@dataclass(slots=True)
class Page:
    number: int
    height: float = 0
    lines: list[Line] = field(default_factory=list)
    """In reading order."""
    sideways: list[Line] = field(default_factory=list)
    """Lines that run another way than most, such as the labels of a chart."""
    rules: list[Rule] = field(default_factory=list)
    claimed: dict[Line, Block] = field(default_factory=dict)
    """The block of each line that is known not to be running text."""
    is_missing: bool = False

    def claim(self, lines: list[Line], block: Block) -> None:
        self.claimed.update(dict.fromkeys(lines, block))


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """The lines that share a baseline, from the top down and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < line.size * 0.35:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]
