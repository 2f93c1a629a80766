"""Tells bold, italic and monospaced fonts. Their flags are seldom set, so this goes by names and by measuring."""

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


class Font:
    def __init__(self, name: str) -> None:
        name = name.rpartition("+")[2]
        self.bold = BOLD.search(name) is not None
        self.italic = ITALIC.search(name) is not None
        self.monospaced = MONOSPACED.search(name) is not None
        self.pitch = 0.6
        """The width of a character in ems, if it is monospaced."""
        self.is_measured = False
        self._widths: dict[str, float] = {}

    def measure(self, text: str, width_of: Callable[[str], float]) -> None:
        """Learn from some text set in it. An embedded font knows the widths only of the letters that are used."""
        for letter in text:
            if letter.isascii() and letter.isalpha() and letter not in self._widths:
                width = width_of(letter)
                if width > 0.1:
                    self._widths[letter] = self.pitch = width
        widths = self._widths.values()
        if widths and max(widths) > min(widths) * 1.02:
            self.monospaced = False
            self.is_measured = True
        elif len(widths) >= LETTERS_TO_MEASURE and not NARROW_LETTERS.isdisjoint(self._widths):
            self.monospaced = self.pitch < 0.8
            self.is_measured = True
