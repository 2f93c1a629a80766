"""Take the lines of a page from PDFium, with the font, place and link of every word.

liteparse gives one font to a whole line and drops its spacing, and code cannot be recovered from that.
"""

import ctypes
import math
import re
import sys
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.formats.pdf import native
from ripperoni_scrapy.formats.pdf.characters import clean
from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.graphics import Box, Graphics, is_picture
from ripperoni_scrapy.formats.pdf.layout import MIDDLE_HEIGHT, Line, Page, Rule, Span

# A style is taken to hold for a whole token: a dot leader, a run of letters or of digits, or any other character.
TOKEN = re.compile(r"([ \t\r\n\xa0]*)((?:\. ?){4,}\.|[^\W\d_]+|\d+|[^ \t\r\n\xa0])")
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
ANGLE_STEP = 15
"""The direction of text is rounded to this many degrees."""


class Direction(NamedTuple):
    """A direction is the way that some text runs, along with the corner of the page that is its top left."""

    cos: float
    sin: float
    left: float
    top: float
    page_height: float

    @classmethod
    def on_page(cls, box: Box, degrees: int) -> Direction:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        corners = [(x, y) for x in (box.left, box.right) for y in (box.bottom, box.top)]
        depths = [x * sin - y * cos for x, y in corners]
        left = min(x * cos + y * sin for x, y in corners)
        return cls(cos, sin, left, top=min(depths), page_height=max(depths) - min(depths))

    def upright(self, x: float, y: float) -> tuple[float, float]:
        """Return where a point is once the page is turned so that this text is upright."""
        return x * self.cos + y * self.sin - self.left, x * self.sin - y * self.cos - self.top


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
        if last.font is font and last.size == size and last.url == run.url and not after_gap:
            last.text += run.text
            last.right = max(last.right, run.right)
        else:
            is_smaller = size < self.size * 0.9
            raised = is_smaller and y < self.baseline - self.size * MIN_RAISE
            self.spans.append(Span(run.text, font, size, x, run.right, run.url, raised, after_gap))


def extract_page(document: Any, number: int, fonts: dict[str, Font]) -> Page:
    """Read a page's lines and rules. `fonts` holds the fonts of earlier pages, by name, and gains the new ones."""
    handle = pdfium.FPDF_LoadPage(document, number - 1)
    if not handle:
        return Page(number, is_missing=True)
    text_page = pdfium.FPDFText_LoadPage(handle)
    try:
        box = _page_box(handle)
        graphics = Graphics(handle, box)
        by_direction = TextLayer(text_page, box, graphics, fonts, list(_links(document, handle))).lines()
        if not by_direction:
            return Page(number, is_missing=is_picture(handle))
        upright = max(by_direction, key=lambda way: sum(len(line.text) for line in by_direction[way]))
        lines = by_direction.pop(upright)
        sideways = [line for others in by_direction.values() for line in others]
        rules = [
            Rule(*upright.upright(rule.left, rule.top), rule.right - rule.left) for rule in graphics.horizontal_rules
        ]
        return Page(number, upright.page_height, lines, sideways, rules if upright.cos == 1 else [])
    finally:
        pdfium.FPDFText_ClosePage(text_page)
        pdfium.FPDF_ClosePage(handle)


def _page_box(page: Any) -> Box:
    box = pdfium.FS_RECTF()
    pdfium.FPDF_GetPageBoundingBox(page, box)
    return Box(box.left, box.bottom, box.right, box.top)


class TextLayer:
    def __init__(
        self, text_page: Any, page_box: Box, graphics: Graphics, fonts: dict[str, Font], links: list[tuple[Box, str]]
    ) -> None:
        self._text_page = text_page
        self._address = native.address_of(text_page)
        self._fonts = fonts
        self._links = links
        self._styles: dict[tuple[Any, ...], Style] = {}
        self._numbers = (ctypes.c_float * 6)()  # room for a box or a matrix
        self._page_box = page_box
        self._graphics = graphics

    def lines(self) -> dict[Direction, list[Line]]:
        """Return the lines that run in each direction, in the order in which they are drawn."""
        drawn: list[DrawnLine] = []
        for run in self._runs():
            if drawn and drawn[-1].is_level_with(run):
                drawn[-1].add(run)
            else:
                drawn.append(self._start_line(run))
        lines = defaultdict(list)
        for line in drawn:
            spans = _cleaned(line.spans)
            if spans:
                lines[line.direction].append(Line(spans, line.baseline))
        return lines

    def _start_line(self, run: Run) -> DrawnLine:
        font, size, direction, _ = run.style
        x, y = direction.upright(run.x, run.y)
        spans = [Span(run.text, font, size, x, run.right, run.url)]
        distance = self._graphics.bullet_before(run.x, run.y, size)
        if distance is not None:
            spans.insert(0, Span("• ", Font(""), size, x - distance, x))
        return DrawnLine(spans, direction, y, size)

    def _runs(self) -> list[Run]:
        """Split the page's text into runs. The loop turns once a word, so it asks PDFium as little as it can."""
        runs: list[Run] = []
        text_page = self._address
        get_text_object = native.get_text_object
        get_origin = native.get_char_origin
        origin_x, origin_y = ctypes.c_double(), ctypes.c_double()
        x_address, y_address = ctypes.addressof(origin_x), ctypes.addressof(origin_y)
        run: Run | None = None
        links: list[tuple[Box, str]] = []
        rules: list[float] = []
        last_object = -1  # no object has this address
        last_token = ""
        last_x = last_y = math.inf
        end = 0

        for spaces, token in TOKEN.findall(self._characters()):
            start = end + len(spaces)
            text_object = get_text_object(text_page, start)
            if text_object != last_object:
                last_object = text_object
                style = self._style(text_object, start)
            if not style.font.is_measured:
                style.font.measure(token, partial(_letter_width, style.font_address))
            get_origin(text_page, start, x_address, y_address)
            x, y = origin_x.value, origin_y.value
            if y != last_y:
                middle = y + style.size * MIDDLE_HEIGHT
                links = [(box, target) for box, target in self._links if box.bottom <= middle <= box.top]
                rules = self._graphics.rules_at(middle) if style.direction.cos == 1 else []
            # A link's box may start a little after its text, so the point to test is within the first letter.
            url = _url_at(links, x + style.size * 0.2) if links else None
            after_rule = bisect(rules, last_x) < bisect(rules, x) if rules else False

            least_gap = WIDE_GAP if token.islower() else GAP_BEFORE_CAPITAL
            is_close = y == last_y and 0 <= x - last_x < (len(last_token) * NARROW_CHARACTER + least_gap) * style.size
            if run is not None and is_close and style is run.style and url == run.url and not after_rule:
                run.text += f" {token}" if spaces else token
            else:
                if run is not None:
                    run.right = self._right_edge(end - 1, run.style.direction)
                run = Run(token, style, x, y, url, spaces, after_rule)
                runs.append(run)
            last_x, last_y = x, y
            last_token = token
            end = start + len(token)

        if run is not None:
            run.right = self._right_edge(end - 1, run.style.direction)
        return runs

    def _characters(self) -> str:
        """Return the page's text, with one character for each of PDFium's indexes."""
        count = max(pdfium.FPDFText_CountChars(self._text_page), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(self._text_page, 0, count, buffer)
        text = bytes(buffer)[: 2 * max(written - 1, 0)].decode("utf-16-le", "replace")
        if len(text) == count:
            return text
        codes = (pdfium.FPDFText_GetUnicode(self._text_page, index) for index in range(count))
        return "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)

    def _style(self, text_object: int | None, index: int) -> Style:
        native.get_char_matrix(self._address, index, self._numbers)
        key: tuple[Any, ...] = (
            native.get_font(text_object),
            native.get_font_size(self._address, index),
            *self._numbers[:4],
        )
        if key not in self._styles:
            font_address, size, a, b, c, d = key
            scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
            degrees = round(math.degrees(math.atan2(b, a)) / ANGLE_STEP) * ANGLE_STEP % 360
            direction = Direction.on_page(self._page_box, degrees)
            size = max(round(abs(size) * scale, 1), 1)
            self._styles[key] = Style(self._font(font_address), size, direction, font_address)
        return self._styles[key]

    def _font(self, address: int) -> Font:
        buffer = ctypes.create_string_buffer(256)
        pdfium.FPDFFont_GetBaseFontName(ctypes.cast(address, pdfium.FPDF_FONT), buffer, len(buffer))
        name = buffer.value.decode("latin-1")
        if not name:
            return Font(name)
        if name not in self._fonts:
            self._fonts[name] = Font(name)
        return self._fonts[name]

    def _right_edge(self, index: int, direction: Direction) -> float:
        native.get_char_box(self._address, index, self._numbers)
        left, top, right, bottom = self._numbers[:4]
        x = right if direction.cos > 0 else left
        y = top if direction.sin > 0 else bottom
        edge, _ = direction.upright(x, y)
        return edge if math.isfinite(edge) else 0  # a damaged font may give anything


def _spacing(before: Span, font: Font, spaces: str, gap: float) -> str:
    if before.font.monospaced and font.monospaced:
        count = round(gap / (font.pitch * before.size))
        least = 1 if " " in spaces else 0
        return " " * min(max(count, least), MAX_SPACES)
    # PDFium puts line breaks around raised text, and misses some spaces between fonts.
    return " " if " " in spaces or gap > before.size * SPACE_GAP else ""


def _cleaned(spans: list[Span]) -> list[Span]:
    """Clean the text of the spans, and return those that still hold a character."""
    kept: list[Span] = []
    for span in spans:
        text = clean(span.text)
        span.text = text.lstrip()
        if kept and text[:1].isspace() and not kept[-1].text.endswith(" "):
            kept[-1].text += " "
        if span.text:
            kept.append(span)
    return kept


def _letter_width(font_address: int, letter: str) -> float:
    width = ctypes.c_float()
    pdfium.FPDFFont_GetGlyphWidth(ctypes.cast(font_address, pdfium.FPDF_FONT), ord(letter), 1, width)
    return width.value


def _links(document: Any, page: Any) -> Iterator[tuple[Box, str]]:
    position = ctypes.c_int()
    link = pdfium.FPDF_LINK()
    box = pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        size = pdfium.FPDFAction_GetURIPath(document, action, None, 0)
        if size > 1 and pdfium.FPDFLink_GetAnnotRect(link, box):
            url = ctypes.create_string_buffer(size)
            pdfium.FPDFAction_GetURIPath(document, action, url, size)
            left, right = sorted((box.left, box.right))
            bottom, top = sorted((box.bottom, box.top))
            yield Box(left, bottom, right, top), url.value.decode("utf-8", "replace")


def _url_at(links: list[tuple[Box, str]], x: float) -> str | None:
    for box, url in links:
        if box.left <= x <= box.right - 1:
            return url
    return None
