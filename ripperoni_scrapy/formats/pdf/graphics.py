"""Find the drawings that bear on a page's text: the rules between cells, bullets, and pictures in place of text."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.formats.pdf import native
from ripperoni_scrapy.formats.pdf.layout import MIDDLE_HEIGHT

# Letters that were turned into outlines take many shapes; the border of a blank page takes a few.
MIN_SHAPES_IN_PICTURE = 20
MAX_SHAPES = 10_000
"""A page with more is a map or a chart, and is not searched for rules and bullets."""
MAX_SEGMENTS = 1000
MIN_RULE_LENGTH = 7
MAX_RULE_WIDTH = 3
BAND = 16
"""Shapes are indexed by strips of this height, so that a line of text need not look at them all."""
MAX_BANDS = 14_400 // BAND
"""The tallest page that the standard allows has this many strips."""
MIN_STRIKE_HEIGHT, MAX_STRIKE_HEIGHT = 0.17, 0.45
MIN_SHARE_OF_SCAN = 0.7
MIN_DOT_WIDTH = 2
TOLERANCE = 0.5
"""Lengths that differ by less than this, in points, count as equal."""
# A bullet starts between these distances before its text, in ems.
MIN_BULLET_DISTANCE = 0.6
MAX_BULLET_DISTANCE = 1.8


class Box(NamedTuple):
    """A box is in the page's own coordinates, which run upwards."""

    left: float
    bottom: float
    right: float
    top: float


class Graphics:
    def __init__(self, page: Any, page_box: Box) -> None:
        self._page = page
        self._page_box = page_box
        self._vertical_rules: defaultdict[int, list[Box]] = defaultdict(list)
        self._dots: defaultdict[int, list[Box]] = defaultdict(list)
        self.horizontal_rules: list[Box] = []
        self._strokes_by_band: defaultdict[int, list[Box]] = defaultdict(list)
        paths = [piece for piece in _objects(page) if native.get_object_type(piece) == pdfium.FPDF_PAGEOBJ_PATH]
        if len(paths) > MAX_SHAPES:
            return
        for path in paths:
            box = _bounds(path)
            width, height = box.right - box.left, box.top - box.bottom
            if height < MIN_RULE_LENGTH:
                if width > MIN_DOT_WIDTH and abs(width - height) < TOLERANCE:
                    self._index(box, self._dots)
                elif height < MAX_RULE_WIDTH and width >= MIN_RULE_LENGTH:
                    self.horizontal_rules.append(box)
            elif width < MAX_RULE_WIDTH:
                self._index(box, self._vertical_rules)
            else:
                for rule in _strokes(ctypes.cast(path, pdfium.FPDF_PAGEOBJECT)):
                    if rule.left == rule.right:
                        self._index(rule, self._vertical_rules)
                    else:
                        self.horizontal_rules.append(rule)
        for rule in self.horizontal_rules:
            self.add_stroke(rule)

    def text_boxes(self) -> list[Box]:
        """Return the bounds of each piece of text, by their right edges."""
        pieces = (piece for piece in _objects(self._page) if native.get_object_type(piece) == pdfium.FPDF_PAGEOBJ_TEXT)
        return sorted(map(_bounds, pieces), key=lambda box: box.right)

    def add_stroke(self, rule: Box) -> None:
        self._strokes_by_band[int((rule.top + rule.bottom) / 2 // BAND)].append(rule)

    def strokes_through(self, baseline: float, size: float) -> list[Box]:
        """Return the horizontal strokes that pass through the lower-case letters of a line."""
        low, high = baseline + size * MIN_STRIKE_HEIGHT, baseline + size * MAX_STRIKE_HEIGHT
        near = (rule for band in {int(low // BAND), int(high // BAND)} for rule in self._strokes_by_band.get(band, ()))
        return [rule for rule in near if low < (rule.top + rule.bottom) / 2 < high]

    def _index(self, box: Box, bands: defaultdict[int, list[Box]]) -> None:
        bottom = max(box.bottom, self._page_box.bottom)
        top = min(box.top, self._page_box.top)
        for band in range(int(bottom // BAND), int(top // BAND) + 1)[:MAX_BANDS]:
            bands[band].append(box)

    def rules_at(self, y: float) -> list[float]:
        """Return where vertical rules cross a height, from left to right."""
        crossing = [rule for rule in self._vertical_rules.get(int(y // BAND), ()) if rule.bottom <= y <= rule.top]
        return sorted((rule.left + rule.right) / 2 for rule in crossing)

    def bullet_before(self, x: float, y: float, size: float) -> float | None:
        """Return how far a dot stands before the text that starts here, if any. Browsers draw bullets as shapes."""
        middle = y + size * MIDDLE_HEIGHT
        for dot in self._dots.get(int(middle // BAND), ()):
            if (
                dot.bottom <= middle <= dot.top
                and size * MIN_BULLET_DISTANCE < x - dot.left < size * MAX_BULLET_DISTANCE
            ):
                return x - dot.left
        return None


def is_picture(page: Any) -> bool:
    """Return whether a page with no text shows anything."""
    pending = _objects(page)
    count = 0
    while pending:
        piece = ctypes.cast(pending.pop(), pdfium.FPDF_PAGEOBJECT)
        kind = pdfium.FPDFPageObj_GetType(piece)
        count += 1
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE or count >= MIN_SHAPES_IN_PICTURE:
            return True
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            children = range(pdfium.FPDFFormObj_CountObjects(piece))
            pending += [native.address_of(pdfium.FPDFFormObj_GetObject(piece, index)) for index in children]
    return False


def is_covered_by_image(page: Any, box: Box) -> bool:
    area = (box.right - box.left) * (box.top - box.bottom)
    images = (_bounds(piece) for piece in _objects(page) if native.get_object_type(piece) == pdfium.FPDF_PAGEOBJ_IMAGE)
    return sum((image.right - image.left) * (image.top - image.bottom) for image in images) > MIN_SHARE_OF_SCAN * area


def _objects(page: Any) -> list[int]:
    address = native.address_of(page)
    return [native.get_object(address, index) for index in range(pdfium.FPDFPage_CountObjects(page))]


def _bounds(piece: int) -> Box:
    edges = [ctypes.c_float() for _ in Box._fields]
    native.get_object_bounds(piece, *map(ctypes.addressof, edges))
    return Box(*(edge.value for edge in edges))


def _strokes(path: Any) -> Iterator[Box]:
    """Yield the vertical and horizontal strokes of a path. A cell's border, or a whole grid, may be one path."""
    fill = ctypes.c_int()
    is_stroked = ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, is_stroked)
    count = pdfium.FPDFPath_CountSegments(path)
    if not is_stroked.value or count > MAX_SEGMENTS:
        return
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(path, matrix)
    own_x, own_y = ctypes.c_float(), ctypes.c_float()
    last_x = last_y = 0.0
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, own_x, own_y)
        x = matrix.a * own_x.value + matrix.c * own_y.value + matrix.e
        y = matrix.b * own_x.value + matrix.d * own_y.value + matrix.f
        is_straight = pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO
        if is_straight and abs(x - last_x) < TOLERANCE and abs(y - last_y) >= MIN_RULE_LENGTH:
            yield Box(x, min(y, last_y), x, max(y, last_y))
        elif is_straight and abs(y - last_y) < TOLERANCE and abs(x - last_x) >= MIN_RULE_LENGTH:
            yield Box(min(x, last_x), y, max(x, last_x), y)
        last_x, last_y = x, y
