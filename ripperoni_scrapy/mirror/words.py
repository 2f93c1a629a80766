"""Text as SQLite's tokenizer should see it. That splits only at spaces and punctuation, and drops all symbols."""

import re
import unicodedata

_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]+"
)
_SYMBOLS = re.compile(r"(?<=\b[a-zA-Z])(?:\+\+|#(?!\w))")
_SPELLED = {"++": "plusplus", "#": "sharp"}
_UNMARKED = str.maketrans("øłđıё", "oldiе")  # Unicode does not take these for letters with an accent
_GREEK_ACCENT = re.compile("(?<=[\u0391-\u03c9])[\u0301\u0308]+")


def searchable(text: str, *, is_query: bool = False) -> str:
    """Scripts with no spaces become overlapping pairs of characters, and `C++` a word."""
    if "++" in text or "#" in text:
        text = _SYMBOLS.sub(lambda symbol: _SPELLED[symbol[0]] + " ", text)
    if text.isascii():
        return text
    unaccented = _GREEK_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", unaccented).translate(_UNMARKED)
    return _UNSPACED.sub(
        lambda run: _pairs(run[0], with_last=not is_query or text[run.end() : run.end() + 1].isalnum()), text
    )


def is_lone_character(word: str) -> bool:
    """Of a script with no spaces. It is found as the start of a pair."""
    return len(word) == 1 and _UNSPACED.match(word) is not None


def _pairs(run: str, *, with_last: bool) -> str:
    count = len(run) if with_last or len(run) == 1 else len(run) - 1
    return " " + " ".join(run[start : start + 2] for start in range(count)) + " "


def words_in(text: str) -> list[str]:
    """Of a query."""
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in searchable(text, is_query=True).lower())
    return "".join(kept).split()
