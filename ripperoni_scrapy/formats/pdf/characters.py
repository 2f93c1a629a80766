"""Turn the glyphs of typesetting back into the characters that were typed."""

import re
import unicodedata

CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFEFF, 0xFFFF], "")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# A font with no map to Unicode gives its raw codes, and these are where the Cork encoding keeps its ligatures.
RAW_LIGATURES = {0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
# PDFium has two marks of its own for a hyphen at the end of a line.
HYPHENS = dict.fromkeys([0x02, 0xFFFE, 0xAD, 0x2010], "-")
# These are the bullets of the Symbol and Wingdings fonts.
BULLETS = dict.fromkeys([0xF0B7, 0xF0A7, 0xF0D8, 0xF076, 0xF06C, 0xF06E, 0xF0A8], "•")
REPLACEMENTS = CONTROLS | LIGATURES | RAW_LIGATURES | HYPHENS | BULLETS

ACCENTS = {"¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˚": "\u030a", "´": "\u0301", "¸": "\u0327"}
# An acute before any other letter is somebody's apostrophe.
LOOSE_ACCENT = re.compile(r"([¨ˆ˜ˇ˚¸]|´(?=[aeiouıAEIOU]))([A-Za-zı])")
IDEOGRAPH = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # Characters beyond the basic plane come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return LOOSE_ACCENT.sub(_accented, text.translate(REPLACEMENTS))


def _accented(match: re.Match[str]) -> str:
    accent, base = match.groups()
    letter = unicodedata.normalize("NFC", base.replace("ı", "i") + ACCENTS[accent])
    return letter if len(letter) == 1 else match[0]
