"""Read the words of a page from PDFium, each with its font, place and link."""

import ctypes
import math
import re
import sys
from bisect import bisect
from collections import defaultdict
from functools import partial
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.formats.pdf import native
from ripperoni_scrapy.formats.pdf.bidi import (
    RIGHT_TO_LEFT,
    Glyph,
    in_logical_order,
    is_mostly_right_to_left,
    spelled,
    stretches_of,
)
from ripperoni_scrapy.formats.pdf.characters import clean
from ripperoni_scrapy.formats.pdf.drawn_lines import (
    GAP_BEFORE_CAPITAL,
    NARROW_CHARACTER,
    WIDE_GAP,
    Direction,
    DrawnLine,
    Run,
    Style,
)
from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.graphics import Box, Graphics
from ripperoni_scrapy.formats.pdf.layout import MIDDLE_HEIGHT, Line, Span

TOKEN = re.compile(r"([ \t\r\n\xa0]*)((?:\. ?){4,}\.|[^\W\d_]+|\d+|[^ \t\r\n\xa0])")
NUMBER = re.compile(r"\d\d++")
BRAHMIC = re.compile(r"[\u0900-\u0965\u0970-\u0dff]")
TOUCHING = 0.08
STRIKE_SLACK = 0.25
ANGLE_STEP = 15
"""The direction of text is rounded to this many degrees."""


class TextLayer:
    def __init__(
        self, text_page: Any, page_box: Box, graphics: Graphics, fonts: dict[str, Font], links: list[tuple[Box, str]]
    ) -> None:
        self._text_page = text_page
        self._address = native.address_of(text_page)
        self._fonts = fonts
        self.links = links
        self._styles: dict[tuple[Any, ...], Style] = {}
        self._numbers = (ctypes.c_float * 6)()  # room for a box or a matrix
        self.page_box = page_box
        self._graphics = graphics

    def lines(self) -> dict[Direction, list[Line]]:
        """Return the lines that run in each direction, in the order in which they are drawn."""
        drawn: list[DrawnLine] = []
        characters = self._characters()
        is_bidirectional = not characters.isascii() and RIGHT_TO_LEFT.search(characters)
        for run in self._runs_by_place(characters) if is_bidirectional else self._runs(characters):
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
        spans = [Span(run.text, font, size, x, run.right, run.url, struck=run.struck)]
        distance = self._graphics.bullet_before(run.x, run.y, size)
        if distance is not None:
            spans.insert(0, Span("• ", Font(""), size, x - distance, x))
        return DrawnLine(spans, direction, y, size)

    def _runs(self, characters: str) -> list[Run]:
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
        joined = self._after_false_spaces(characters)
        strokes: list[Box] = []
        struck_until = -math.inf

        for spaces, token in self._tokens(characters):
            start = end + len(spaces)
            if start in joined:
                spaces = ""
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
                links = [(box, target) for box, target in self.links if box.bottom <= middle <= box.top]
                rules = self._graphics.rules_at(middle) if style.direction.cos == 1 else []
                strokes = self._graphics.strokes_through(y, style.size) if style.direction.cos == 1 else []
                struck_until = -math.inf
            # A stroke that strikes text out starts with it. The grid of a chart starts anywhere.
            for stroke in strokes:
                if -STRIKE_SLACK < (x - stroke.left) / style.size < 2 * STRIKE_SLACK:
                    struck_until = stroke.right
            struck = x + style.size * STRIKE_SLACK < struck_until
            # A link's box may start a little after its text, so the point to test is within the first letter.
            url = _url_at(links, x + style.size * 0.2) if links else None
            after_rule = bisect(rules, last_x) < bisect(rules, x) if rules else False

            least_gap = WIDE_GAP if token.islower() else GAP_BEFORE_CAPITAL
            is_close = y == last_y and 0 <= x - last_x < (len(last_token) * NARROW_CHARACTER + least_gap) * style.size
            is_alike = run is not None and style is run.style and url == run.url and struck == run.struck
            if run is not None and is_alike and ((is_close and not after_rule) or start in joined):
                run.text += f" {token}" if spaces else token
            else:
                if run is not None:
                    run.right = self._right_edge(end - 1, run.style.direction)
                run = Run(token, style, x, y, url, spaces, after_rule, struck=struck)
                runs.append(run)
            last_x, last_y = x, y
            last_token = token
            end = start + len(token)

        if run is not None:
            run.right = self._right_edge(end - 1, run.style.direction)
        return runs

    def _tokens(self, characters: str) -> list[tuple[str, str]]:
        """Return each token with the spaces before it. A number is cut where its style changes, or 10⁶ would be 106."""
        cuts = [0]
        for number in NUMBER.finditer(characters):
            start, end = number.span()
            last = native.get_text_object(self._address, end - 1)
            if native.get_text_object(self._address, start) != last:
                cuts.append(next(at for at in range(start, end) if native.get_text_object(self._address, at) == last))
        return [
            token
            for start, end in pairwise([*cuts, len(characters)])
            for token in TOKEN.findall(characters, start, end)
        ]

    def _after_false_spaces(self, characters: str) -> set[int]:
        """Return where a word of an Indian script goes on. PDFium makes a space up after a vowel sign there."""
        if characters.isascii() or not BRAHMIC.search(characters):
            return set()
        letters = [letter.start() for letter in BRAHMIC.finditer(characters) if letter.start() > 1]
        joined = {index for index in letters if BRAHMIC.match(characters[index - 1])}
        after_spaces = [
            index for index in letters if characters[index - 1] == " " and BRAHMIC.match(characters[index - 2])
        ]
        ink = self._graphics.text_boxes()
        ends = [box.right for box in ink]
        for index in after_spaces:
            if pdfium.FPDFText_IsGenerated(self._text_page, index - 1) != 1:
                continue
            native.get_char_box(self._address, index, self._numbers)
            left, top, _, bottom = self._numbers[:4]
            reach = (top - bottom) * TOUCHING
            # The sign is drawn apart from its letter, and fills what looks like a gap.
            near = ink[bisect(ends, left - reach) : bisect(ends, left + 3 * reach)]
            if any(box.left < left - reach and bottom < (box.bottom + box.top) / 2 < top for box in near):
                joined.add(index)
        return joined

    def _runs_by_place(self, characters: str) -> list[Run]:
        """Return a run for each stretch of a line between wide gaps, read from the places of its glyphs."""
        from_right = is_mostly_right_to_left(characters)
        mirror = self.page_box.right - self.page_box.left if from_right else 0
        runs = []
        for y, glyphs in self._rows_of_glyphs(characters):
            style = self._style(native.get_text_object(self._address, glyphs[0].number), glyphs[0].number)
            style = style._replace(direction=Direction.on_page(self.page_box, 0)._replace(mirror=mirror))
            stretches = stretches_of(glyphs, style.size)
            for stretch in reversed(stretches) if from_right else stretches:
                text = spelled("".join(glyph.text for glyph in in_logical_order(stretch, from_right=from_right)))
                start, end = (
                    (stretch[-1].right, stretch[0].left) if from_right else (stretch[0].left, stretch[-1].right)
                )
                links = [(box, target) for box, target in self.links if box.bottom <= y + 1 <= box.top]
                url = _url_at(links, stretch[0].left + 1) if _url_at(links, stretch[-1].left) else None
                right, _ = style.direction.upright(end, y)
                runs.append(Run(" ".join(text.split()), style, start, y, url, " ", after_rule=True, right=right))
        return [run for run in runs if run.text]

    def _rows_of_glyphs(self, characters: str) -> list[tuple[float, list[Glyph]]]:
        rows: list[tuple[float, list[Glyph]]] = []
        x, y = ctypes.c_double(), ctypes.c_double()
        for index, character in enumerate(characters):
            if character.isspace():  # its place is not to be trusted, and the gap shows it
                continue
            native.get_char_origin(self._address, index, ctypes.addressof(x), ctypes.addressof(y))
            native.get_char_box(self._address, index, self._numbers)
            left, top, right, bottom = self._numbers[:4]
            if not rows or abs(rows[-1][0] - y.value) > (top - bottom) / 2:
                rows.append((y.value, []))
            glyphs = rows[-1][1]
            if glyphs and (glyphs[-1].left, glyphs[-1].right) == (left, right):
                glyphs[-1] = glyphs[-1]._replace(text=glyphs[-1].text + character)
            else:
                glyphs.append(Glyph(character, index, left, right))
        return rows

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
            direction = Direction.on_page(self.page_box, degrees)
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


def _cleaned(spans: list[Span]) -> list[Span]:
    """Clean the text of the spans, and return those that still hold a character."""
    kept: list[Span] = []
    for span in spans:
        text = clean(span.text, span.font.name)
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


def _url_at(links: list[tuple[Box, str]], x: float) -> str | None:
    for box, url in links:
        if box.left <= x <= box.right - 1:
            return url
    return None
