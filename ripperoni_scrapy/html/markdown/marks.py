"""Marks carry instructions from the rules, through either serializer, to `finish`.

They are Unicode noncharacters, which exist for internal use. A page's own are removed before any rule runs.
"""

import os
import re

from turbohtml import Text

ANY = re.compile("[\ufdd0-\ufdef]")

EMPHASIS = {"strong": ("\ufdd0", "\ufdd1"), "em": ("\ufdd2", "\ufdd3"), "del": ("\ufdd4", "\ufdd5")}
"""Each style has an opening and a closing mark. The delimiters are picked last, when their neighbours are known."""
CELL_BREAK = "\ufdd6"
"""This mark stands for a line break in a table cell."""
SYMBOL = "\ufdd7"
"""This mark stands on both sides of a symbol's number, on the line where that symbol starts."""
SYMBOL_IN_FENCE = f"+{os.urandom(8).hex()}+"
"""This stands for `SYMBOL` in a fence's language, which must be ASCII. It is random, so that no page has it."""
NOTE = "\ufdd8"
"""This mark stands on both sides of the label that starts a footnote, and is doubled where the footnote ends."""

MASKS = {character: chr(0xFDD9 + index) for index, character in enumerate("\\_*[]<&`~#>-+!$:|\n")}
"""Each character that a serializer might escape or collapse has a mask, which `finish` turns back into it."""
_MASKING = str.maketrans(MASKS)


def verbatim(markdown: str) -> Text:
    """Return a text node that reaches the output as it is, unescaped."""
    return Text(markdown.translate(_MASKING))
