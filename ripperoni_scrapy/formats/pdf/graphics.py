"""The drawings on a page that bear on its text: the rules between cells, bullets, and pictures in place of text."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.formats.pdf import native

# Letters that were turned into outlines take many shapes; the border of a blank page takes a few.
MIN_SHAPES_IN_PICTURE = 20
MAX_SHAPES = 10_000
"""A page with more is a map or a chart, and is not searched for rules and bullets."""
MAX_SEGMENTS = 1000
MIN_RULE_LENGTH = 7
MAX_RULE_WIDTH = 3
BAND = 16
"""The height of the strips under which shapes are filed, so that a line of text need not look at them all."""
MAX_BANDS = 14_400 // BAND
"""Those of the tallest page that the standard allows."""


class Box(NamedTuple):
    """In the page's own coordinates, which run upwards."""

    left: float
    bottom: float
    right: float
    top: float


class Graphics:
    def __init__(self, page: Any, page_box: Box) -> None:
        self._page_box = page_box
        self._rules: defaultdict[int, list[Box]] = defaultdict(list)
        self._dots: defaultdict[int, list[Box]] = defaultdict(list)
        self.level_rules: list[Box] = []
        paths = [piece for piece in _objects(page) if native.get_object_type(piece) == pdfium.FPDF_PAGEOBJ_PATH]
        for path in paths if len(paths) <= MAX_SHAPES else ():
            box = _bounds(path)
            width, height = box.right - box.left, box.top - box.bottom
            if height < MIN_RULE_LENGTH:
                if width > 2 and abs(width - height) < 0.5:
                    self._file(box, self._dots)
                elif height < MAX_RULE_WIDTH and width >= MIN_RULE_LENGTH:
                    self.level_rules.append(box)
            elif width < MAX_RULE_WIDTH:
                self._file(box, self._rules)
            else:
                for rule in _strokes(ctypes.cast(path, pdfium.FPDF_PAGEOBJECT)):
                    if rule.left == rule.right:
                        self._file(rule, self._rules)
                    else:
                        self.level_rules.append(rule)

    def _file(self, box: Box, bands: defaultdict[int, list[Box]]) -> None:
        bottom, top = max(box.bottom, self._page_box.bottom), min(box.top, self._page_box.top)
        for band in range(int(bottom // BAND), int(top // BAND) + 1)[:MAX_BANDS]:
            bands[band].append(box)

    def rules_at(self, y: float) -> list[float]:
        """Where upright rules cross a height, from left to right."""
        crossing = [rule for rule in self._rules.get(int(y // BAND), ()) if rule.bottom <= y <= rule.top]
        return sorted((rule.left + rule.right) / 2 for rule in crossing)

    def bullet_before(self, x: float, y: float, size: float) -> float | None:
        """How far a dot stands before the text that starts there. Browsers draw the bullets of a list as shapes."""
        middle = y + size * 0.3
        for dot in self._dots.get(int(middle // BAND), ()):
            if dot.bottom <= middle <= dot.top and size * 0.6 < x - dot.left < size * 1.8:
                return x - dot.left
        return None


def is_picture(page: Any) -> bool:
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
            pending += [native.address_of(pdfium.FPDFFormObj_GetObject(piece, index)) for index in children]
    return False


def _objects(page: Any) -> list[int]:
    address = native.address_of(page)
    return [native.get_object(address, index) for index in range(pdfium.FPDFPage_CountObjects(page))]


def _bounds(piece: int) -> Box:
    edges = [ctypes.c_float() for _ in Box._fields]
    native.get_object_bounds(piece, *map(ctypes.addressof, edges))
    return Box(*(edge.value for edge in edges))


def _strokes(path: Any) -> Iterator[Box]:
    """The upright and level strokes of a path. A cell's border, or a whole grid, may be one path."""
    fill, is_stroked, matrix = ctypes.c_int(), ctypes.c_int(), pdfium.FS_MATRIX()
    pdfium.FPDFPath_GetDrawMode(path, fill, is_stroked)
    count = pdfium.FPDFPath_CountSegments(path)
    if not is_stroked.value or count > MAX_SEGMENTS:
        return
    pdfium.FPDFPageObj_GetMatrix(path, matrix)
    own_x, own_y = ctypes.c_float(), ctypes.c_float()
    last_x = last_y = 0.0
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, own_x, own_y)
        x = matrix.a * own_x.value + matrix.c * own_y.value + matrix.e
        y = matrix.b * own_x.value + matrix.d * own_y.value + matrix.f
        is_straight = pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO
        if is_straight and abs(x - last_x) < 0.5 and abs(y - last_y) >= MIN_RULE_LENGTH:
            yield Box(x, min(y, last_y), x, max(y, last_y))
        elif is_straight and abs(y - last_y) < 0.5 and abs(x - last_x) >= MIN_RULE_LENGTH:
            yield Box(min(x, last_x), y, max(x, last_x), y)
        last_x, last_y = x, y
