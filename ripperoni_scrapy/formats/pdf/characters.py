"""Turn the glyphs of typesetting back into the characters that were typed."""

import re
import unicodedata

from ripperoni_scrapy.formats.symbol_fonts import is_symbol_font, symbol_text

UNREADABLE = "\ufffd"
# A glyph with no map to Unicode gives its raw code. It was something, so it leaves a mark.
CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], UNREADABLE) | dict.fromkeys(
    [*b"\t\r\n", 0xFEFF, 0xFFFF], ""
)
TEX_SYMBOLS = dict(enumerate("−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥≼≽∼≈⊂⊃≪≫≺≻"))
TEX_SYMBOL_FONT = re.compile(r"cmb?sy|txsy|mathsymbols", re.IGNORECASE)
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
MIN_CASELESS_LINE = 12
PRIVATE = re.compile(r"[\uf020-\uf0ff]")
IDEOGRAPH = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def clean(text: str, font: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # Characters beyond the basic plane come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if TEX_SYMBOL_FONT.search(font):
        text = text.translate({code: sign for code, sign in TEX_SYMBOLS.items() if chr(code) not in "\t\r\n\x02"})
    elif is_symbol_font(font):
        text = PRIVATE.sub(lambda code: BULLETS.get(ord(code[0])) or symbol_text(code[0], font), text)
    return LOOSE_ACCENT.sub(_accented, text.translate(REPLACEMENTS))


def _accented(match: re.Match[str]) -> str:
    accent, base = match.groups()
    letter = unicodedata.normalize("NFC", base.replace("ı", "i") + ACCENTS[accent])
    return letter if len(letter) == 1 else match[0]


def starts_mid_sentence(text: str) -> bool:
    """A script with no capitals shows nothing either way, so a long line of it is taken to."""
    first = text[0]
    return first.islower() or (first.isalpha() and not first.isupper() and len(text) >= MIN_CASELESS_LINE)


def count_of_words(text: str) -> float:
    return len(text.split()) + len(IDEOGRAPH.findall(text)) / 2
