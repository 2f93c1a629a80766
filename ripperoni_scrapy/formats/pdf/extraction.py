"""Take the lines of a page from PDFium, with the font, place and link of every word.

liteparse gives one font to a whole line and drops its spacing, and code cannot be recovered from that."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.formats.pdf.annotations import overlay_of
from ripperoni_scrapy.formats.pdf.drawn_lines import NARROW_CHARACTER, Direction
from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.graphics import Box, Graphics, is_covered_by_image, is_picture
from ripperoni_scrapy.formats.pdf.layout import MIDDLE_HEIGHT, Line, Page, Rule, Span
from ripperoni_scrapy.formats.pdf.text_layer import TextLayer

MAX_STAMP_LINES, MAX_STAMP_SIZE, STAMP_MARGIN = 4, 14, 0.1
TYPED_SIZE, MAX_TYPED_LENGTH = 10, 20


def extract_page(document: Any, form: Any, number: int, fonts: dict[str, Font]) -> Page:
    """Read a page's lines and rules. `fonts` holds the fonts of earlier pages, by name, and gains the new ones."""
    handle = pdfium.FPDF_LoadPage(document, number - 1)
    if not handle:
        return Page(number, is_missing=True)
    text_page = pdfium.FPDFText_LoadPage(handle)
    try:
        box = page_box(handle)
        graphics = Graphics(handle, box)
        overlay = overlay_of(handle, form)
        for stroke in overlay.strokes:
            graphics.add_stroke(stroke)
        by_direction = TextLayer(text_page, box, graphics, fonts, list(links(document, handle))).lines()
        if not by_direction and not overlay.texts:
            return Page(number, is_missing=is_picture(handle))
        lengths = {way: sum(len(line.text) for line in lines) for way, lines in by_direction.items()}
        upright = max(lengths, key=lengths.__getitem__, default=Direction.on_page(box, 0))
        lines = by_direction.pop(upright, [])
        is_scan = _is_stamp(lines, upright.page_height) and is_covered_by_image(handle, box)
        for place, text in overlay.texts:
            _add_typed(lines, text, *upright.upright(place.left, (place.bottom + place.top) / 2))
        sideways = [line for others in by_direction.values() for line in others]
        rules = [
            Rule(*upright.upright(rule.right if upright.mirror else rule.left, rule.top), rule.right - rule.left)
            for rule in (graphics.horizontal_rules if upright.cos == 1 else ())
        ]
        is_mirrored = bool(upright.mirror)
        return Page(number, upright.page_height, lines, sideways, rules, is_missing=is_scan, is_rearranged=is_mirrored)
    finally:
        pdfium.FPDFText_ClosePage(text_page)
        pdfium.FPDF_ClosePage(handle)


def _is_stamp(lines: list[Line], page_height: float) -> bool:
    """Return whether all the text is a few small lines in the margins, as a registry or a scanner's program adds."""
    depths = (min(line.baseline, page_height - line.baseline) for line in lines)
    is_small = len(lines) <= MAX_STAMP_LINES and all(line.size <= MAX_STAMP_SIZE for line in lines)
    return is_small and all(depth < STAMP_MARGIN * page_height for depth in depths)


def _add_typed(lines: list[Line], text: str, x: float, middle: float) -> None:
    """Put a field's value into the line of its label, or else after the last line above it."""
    level = [line for line in lines if abs(line.baseline - line.size * MIDDLE_HEIGHT - middle) < line.size * 0.7]
    line = min(level, key=lambda line: max(line.left - x, x - line.right, 0), default=None)
    size = line.size if line else TYPED_SIZE
    span = Span(f"{text} ", Font(""), size, x, x + min(len(text), MAX_TYPED_LENGTH) * size * NARROW_CHARACTER)
    if line is None:
        above = [place for place, other in enumerate(lines) if other.baseline < middle]
        lines.insert(max(above, default=-1) + 1, Line([span], middle + size * MIDDLE_HEIGHT))
        return
    spans = sorted([*line.spans, span], key=lambda span: span.left)
    for other in spans:
        other.text = other.text if other.text.endswith(" ") or other.right > x else f"{other.text} "
    lines[lines.index(line)] = Line(spans, line.baseline)


def page_box(page: Any) -> Box:
    box = pdfium.FS_RECTF()
    pdfium.FPDF_GetPageBoundingBox(page, box)
    return Box(box.left, box.bottom, box.right, box.top)


def links(document: Any, page: Any) -> Iterator[tuple[Box, str]]:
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
