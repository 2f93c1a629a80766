"""Put the characters of a line in the order in which they are read, where some of them run from right to left.

PDFium turns some words around and not others, so only the place of each glyph is to be trusted.
"""

import re
import unicodedata
from itertools import groupby, pairwise
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PRESENTATION_FORM = re.compile(r"[\ufb1d-\ufdff\ufe70-\ufefc]")
_WIDE_GAP, _SPACE_GAP = 0.95, 0.14
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_MIRRORED = str.maketrans(_BRACKETS | {closing: opening for opening, closing in _BRACKETS.items()})


class Glyph(NamedTuple):
    text: str
    """A ligature has several characters."""
    number: int
    """This is PDFium's index of its first character."""
    left: float
    right: float


def is_mostly_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def stretches_of(glyphs: list[Glyph], size: float) -> list[list[Glyph]]:
    """Return the parts of a row between wide gaps, from the left. A narrower gap becomes a space."""
    stretches: list[list[Glyph]] = []
    reach = float("-inf")
    for glyph in sorted(glyphs, key=lambda glyph: glyph.left):
        gap = (glyph.left - reach) / size
        if gap > _WIDE_GAP:
            stretches.append([])
        elif gap > _SPACE_GAP:
            stretches[-1].append(Glyph(" ", glyph.number, reach, glyph.left))
        stretches[-1].append(glyph)
        reach = max(reach, glyph.right)
    return stretches


def in_logical_order(glyphs: list[Glyph], *, from_right: bool) -> list[Glyph]:
    """Order a stretch of a line in the page's direction, and then turn around what runs the other way within it."""
    ordered = sorted(glyphs, key=lambda glyph: glyph.left + glyph.right, reverse=from_right)
    against = [_runs_against(glyph.text, from_right=from_right) for glyph in ordered]
    strong = [place for place, runs in enumerate(against) if runs is not None]
    for before, after in pairwise(strong):
        are_two_numbers = after - before > 1 and _is_space_between_numbers(ordered[before : after + 1])
        if against[before] and against[after] and not (from_right and are_two_numbers):
            against[before:after] = [True] * (after - before)
    logical: list[Glyph] = []
    for is_against, group in groupby(zip(against, ordered, strict=True), key=lambda pair: bool(pair[0])):
        stretch = [glyph for _, glyph in group]
        logical += reversed(stretch) if is_against else stretch
    return _with_marks_after_their_letters(logical)


def spelled(text: str) -> str:
    """Return the text with plain letters for their shapes, and with its brackets opening first."""
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    is_turned = any(0 <= text.find(closing) < text.find(opening) for opening, closing in _BRACKETS.items())
    return text.translate(_MIRRORED) if is_turned else text


def _runs_against(text: str, *, from_right: bool) -> bool | None:
    """Return None for a space or a sign, which runs as its neighbours do."""
    if RIGHT_TO_LEFT.match(text):
        return not from_right
    return from_right if text[0].isalnum() else None


def _is_space_between_numbers(glyphs: list[Glyph]) -> bool:
    return glyphs[0].text.isdigit() and glyphs[-1].text.isdigit() and any(glyph.text.isspace() for glyph in glyphs)


def _with_marks_after_their_letters(glyphs: list[Glyph]) -> list[Glyph]:
    for place in range(len(glyphs) - 1):
        mark, letter = glyphs[place], glyphs[place + 1]
        if unicodedata.combining(mark.text[0]) and letter.left <= (mark.left + mark.right) / 2 <= letter.right:
            glyphs[place : place + 2] = letter, mark
    return glyphs
