"""Recognize bold, italic and monospaced fonts. Their flags are seldom set, so this goes by names and by measuring."""

import re
from collections.abc import Callable

# The abbreviations are those of the Computer Modern and URW families.
BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^(cm|sf|ec)(ss)?(bx|sx|b\d)|[-.]bd?$", re.IGNORECASE)
ITALIC = re.compile(r"ital|obli|slant|(?-i:It$)|^(cm|sf|ec)(bx)?(ti|sl)\d", re.IGNORECASE)
MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|typewriter|^nimbusmon|^(cm|sf|ec)\w*tt\d|xtt", re.IGNORECASE
)
NARROW_LETTERS = frozenset("fijlrtI")
LETTERS_TO_MEASURE = 6
# These widths are in ems.
USUAL_PITCH = 0.6
MAX_PITCH = 0.8
MIN_LETTER_WIDTH = 0.1
MAX_WIDTH_RATIO = 1.02
"""The widest letter of a monospaced font is at most this many times as wide as the narrowest."""


class Font:
    def __init__(self, name: str) -> None:
        name = name.rpartition("+")[2]  # a subset's name has a prefix, as in ABCDEF+Times
        self.name = name
        self.bold = BOLD.search(name) is not None
        self.italic = ITALIC.search(name) is not None
        self.monospaced = MONOSPACED.search(name) is not None
        self.pitch = USUAL_PITCH
        """If the font is monospaced, each character is this wide, in ems."""
        self.is_measured = False
        self._widths: dict[str, float] = {}

    def measure(self, text: str, width_of: Callable[[str], float]) -> None:
        """Learn from some text in this font. An embedded font knows the widths only of the letters that are used."""
        for letter in text:
            if letter.isascii() and letter.isalpha() and letter not in self._widths:
                width = width_of(letter)
                if width > MIN_LETTER_WIDTH:
                    self._widths[letter] = self.pitch = width
        widths = self._widths.values()
        if widths and max(widths) > min(widths) * MAX_WIDTH_RATIO:
            self.monospaced = False
            self.is_measured = True
        elif len(widths) >= LETTERS_TO_MEASURE and not NARROW_LETTERS.isdisjoint(self._widths):
            self.monospaced = self.pitch < MAX_PITCH
            self.is_measured = True
