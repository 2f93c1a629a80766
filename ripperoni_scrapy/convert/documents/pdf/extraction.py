"""Takes the lines of a page from PDFium, with the font, place and link of every word.

liteparse gives one font to a whole line and drops its spacing, and code cannot be recovered from that.
"""

from __future__ import annotations

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.convert.documents.pdf.characters import clean
from ripperoni_scrapy.convert.documents.pdf.fonts import Font
from ripperoni_scrapy.convert.documents.pdf.layout import Line, Page, Span

# A style is taken to hold for a whole token: a dot leader, a run of letters or of digits, or any other character.
TOKEN = re.compile(r"([ \t\r\n\xa0]*)((?:\. ?){4,}\.|[^\W\d_]+|\d+|[^ \t\r\n\xa0])")
WIDE_GAP = 0.95
"""In ems: more than a space, even in most justified lines."""
NARROW_CHARACTER = 0.4
MAX_SPACES = 200
# Letters that were turned into outlines take many shapes; the border of a blank page takes a few.
MIN_SHAPES_IN_PICTURE = 20


def _by_address(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The function with plain numbers for pointers, which can be compared and halve the cost of a call."""
    return ctypes.PYFUNCTYPE(result, *arguments)(_address(function))


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_get_text_object = _by_address(pdfium.FPDFText_GetTextObject, _POINTER, _POINTER, _INT)
_get_origin = _by_address(pdfium.FPDFText_GetCharOrigin, _INT, _POINTER, _INT, _POINTER, _POINTER)
_get_box = _by_address(pdfium.FPDFText_GetLooseCharBox, _INT, _POINTER, _INT, _POINTER)
_get_matrix = _by_address(pdfium.FPDFText_GetMatrix, _INT, _POINTER, _INT, _POINTER)
_get_size = _by_address(pdfium.FPDFText_GetFontSize, ctypes.c_double, _POINTER, _INT)
_get_font = _by_address(pdfium.FPDFTextObj_GetFont, _POINTER, _POINTER)
_get_object = _by_address(pdfium.FPDFPage_GetObject, _POINTER, _POINTER, _INT)
_get_type = _by_address(pdfium.FPDFPageObj_GetType, _INT, _POINTER)
_get_bounds = _by_address(pdfium.FPDFPageObj_GetBounds, _INT, *[_POINTER] * 5)


class Box(NamedTuple):
    """In the page's own coordinates, which run upwards."""

    left: float
    bottom: float
    right: float
    top: float


class Direction(NamedTuple):
    """The way that some text runs, and the corner of the page that is its top left."""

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
        return cls(cos, sin, min(x * cos + y * sin for x, y in corners), min(depths), max(depths) - min(depths))


class Style(NamedTuple):
    font: Font
    size: float
    direction: Direction
    font_address: int


def extract_page(document: Any, number: int, fonts: dict[str, Font]) -> Page:
    """`fonts` holds those of the pages before, by name, and gains the new ones."""
    handle = pdfium.FPDF_LoadPage(document, number - 1)
    if not handle:
        return Page(number, is_missing=True)
    text_page = pdfium.FPDFText_LoadPage(handle)
    try:
        by_direction = TextLayer(handle, text_page, fonts, list(_links(document, handle))).lines()
        if not by_direction:
            return Page(number, is_missing=_is_picture(handle))
        upright = max(by_direction, key=lambda way: sum(len(line.text) for line in by_direction[way]))
        lines = _with_drawn_bullets(by_direction.pop(upright), handle, upright)
        sideways = [line for others in by_direction.values() for line in others]
        return Page(number, upright.page_height, lines, sideways)
    finally:
        pdfium.FPDFText_ClosePage(text_page)
        pdfium.FPDF_ClosePage(handle)


class TextLayer:
    def __init__(self, page: Any, text_page: Any, fonts: dict[str, Font], links: list[tuple[Box, str]]) -> None:
        self._text_page = text_page
        self._address = _address(text_page)
        self._fonts = fonts
        self._links = links
        self._styles: dict[tuple[float, ...], Style] = {}
        self._numbers = (ctypes.c_float * 6)()  # room for a box or a matrix
        box = pdfium.FS_RECTF()
        pdfium.FPDF_GetPageBoundingBox(page, box)
        self._page_box = Box(box.left, box.bottom, box.right, box.top)

    def lines(self) -> dict[Direction, list[Line]]:
        """In the order in which they are drawn. This loop runs for every word, so it asks as little as it can."""
        drawn: list[tuple[Direction, float, list[Span]]] = []
        text_page = self._address
        page_x, page_y = ctypes.c_double(), ctypes.c_double()
        x_address, y_address = ctypes.addressof(page_x), ctypes.addressof(page_y)
        span = Span("", Font(""), 0, 0)
        spans: list[Span] = []
        links: list[tuple[Box, str]] = []
        last_object, last_style, last_direction = -1, None, None
        last_x = baseline = line_size = 0.0
        last_length = position = 0

        for spaces, token in TOKEN.findall(self._characters()):
            end_of_last = position - 1
            start = position + len(spaces)
            position = start + len(token)
            text_object = _get_text_object(text_page, start)
            if text_object != last_object:
                last_object = text_object
                style = self._style(text_object, start)
                font, size, direction, _ = style
                cos, sin, left, top, _ = direction
            if not font.is_measured:
                font.measure(token, partial(_letter_width, style.font_address))
            _get_origin(text_page, start, x_address, y_address)
            x = page_x.value * cos + page_y.value * sin - left
            y = page_x.value * sin - page_y.value * cos - top

            starts_line = direction != last_direction or abs(y - baseline) > 0.6 * max(size, line_size)
            if starts_line:
                links = [link for link in self._links if link[0].bottom <= page_y.value + size * 0.3 <= link[0].top]
            url = _url_at(links, page_x.value + size * 0.2) if links else None
            is_restyled = style is not last_style or url != span.url
            may_follow_gap = x - last_x > (last_length * NARROW_CHARACTER + WIDE_GAP) * size
            if starts_line or is_restyled or (spaces and may_follow_gap):
                if spans:
                    span.right = self._right_edge(end_of_last, drawn[-1][0])
                gap = x - span.right
                if starts_line:
                    spans, baseline, line_size = [], y, size
                    drawn.append((direction, baseline, spans))
                elif size > line_size * 1.1 and y > baseline + size * 0.2:
                    # The line began with the mark of a footnote.
                    span.raised = True
                    baseline, line_size = y, size
                    drawn[-1] = (direction, baseline, spans)
                if not starts_line:
                    span.text += _spacing(span, font, spaces, gap)
                after_gap = not starts_line and gap > WIDE_GAP * size
                if starts_line or is_restyled or after_gap:
                    raised = size < line_size * 0.9 and y < baseline - line_size * 0.2
                    span = Span("", font, size, x, x, url, raised, after_gap)
                    spans.append(span)
            elif spaces:
                span.text += " "
            span.text += token
            last_style, last_direction, last_x, last_length = style, direction, x, len(token)

        if spans:
            span.right = self._right_edge(position - 1, drawn[-1][0])
        return _finished(drawn)

    def _characters(self) -> str:
        """One for each of PDFium's indexes."""
        count = max(pdfium.FPDFText_CountChars(self._text_page), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(self._text_page, 0, count, buffer)
        text = bytes(buffer)[: 2 * max(written - 1, 0)].decode("utf-16-le", "replace")
        if len(text) == count:
            return text
        codes = (pdfium.FPDFText_GetUnicode(self._text_page, index) for index in range(count))
        return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def _style(self, text_object: int | None, index: int) -> Style:
        _get_matrix(self._address, index, self._numbers)
        key = (_get_font(text_object), _get_size(self._address, index), *self._numbers[:4])
        if key not in self._styles:
            font_address, size, a, b, c, d = key
            scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
            degrees = round(math.degrees(math.atan2(b, a)) / 15) * 15 % 360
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
        _get_box(self._address, index, self._numbers)
        left, top, right, bottom = self._numbers[:4]
        x = right if direction.cos > 0 else left
        y = top if direction.sin > 0 else bottom
        return float(x * direction.cos + y * direction.sin - direction.left)


def _spacing(before: Span, font: Font, spaces: str, gap: float) -> str:
    if before.font.monospaced and font.monospaced:
        count = round(gap / (font.pitch * before.size))
        return " " * min(max(count, " " in spaces), MAX_SPACES)
    # PDFium puts line breaks around raised text, and misses some spaces between fonts.
    return " " if " " in spaces or gap > before.size * 0.17 else ""


def _finished(drawn: list[tuple[Direction, float, list[Span]]]) -> dict[Direction, list[Line]]:
    lines = defaultdict(list)
    for direction, baseline, spans in drawn:
        for span in spans:
            span.text = clean(span.text)
        line = Line(spans, baseline)
        if line.text:
            lines[direction].append(line)
    return lines


def _letter_width(font_address: int, letter: str) -> float:
    width = ctypes.c_float()
    pdfium.FPDFFont_GetGlyphWidth(ctypes.cast(font_address, pdfium.FPDF_FONT), ord(letter), 1, width)
    return width.value


def _links(document: Any, page: Any) -> Iterator[tuple[Box, str]]:
    position, link, box = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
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


def _objects(page: Any) -> list[int]:
    address = _address(page)
    return [_get_object(address, index) for index in range(pdfium.FPDFPage_CountObjects(page))]


def _bounds(page_object: int) -> Box:
    edges = [ctypes.c_float() for _ in Box._fields]
    _get_bounds(page_object, *map(ctypes.addressof, edges))
    return Box(*(edge.value for edge in edges))


def _is_picture(page: Any) -> bool:
    """Whether a page with no text shows anything."""
    pending, count = _objects(page), 0
    while pending:
        piece = ctypes.cast(pending.pop(), pdfium.FPDF_PAGEOBJECT)
        kind = pdfium.FPDFPageObj_GetType(piece)
        count += 1
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE or count >= MIN_SHAPES_IN_PICTURE:
            return True
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            children = range(pdfium.FPDFFormObj_CountObjects(piece))
            pending += [_address(pdfium.FPDFFormObj_GetObject(piece, index)) for index in children]
    return False


def _with_drawn_bullets(lines: list[Line], page: Any, direction: Direction) -> list[Line]:
    """Browsers draw the bullets of a list as small shapes. These become characters."""
    dots = defaultdict(list)
    for page_object in _objects(page):
        if _get_type(page_object) == pdfium.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = _bounds(page_object)
            if 2 < right - left < 7 and abs((right - left) - (top - bottom)) < 0.5:
                dots[round(-(top + bottom) / 2 - direction.top)].append(left - direction.left)
    if not dots or direction.cos != 1:
        return lines
    return [_with_bullet(line, dots) for line in lines]


def _with_bullet(line: Line, dots: dict[int, list[float]]) -> Line:
    size = min(line.size, 30)
    for depth in range(round(line.baseline - size * 0.5), round(line.baseline - size * 0.1)):
        for left in dots.get(depth, ()):
            if size * 0.6 < line.left - left < size * 1.8:
                return Line([Span("• ", Font(""), line.size, left, line.left), *line.spans], line.baseline)
    return line
