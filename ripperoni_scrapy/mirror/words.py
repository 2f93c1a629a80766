"""Prepare text for SQLite's tokenizer, which splits only at spaces and punctuation, and drops all symbols."""

import re
import unicodedata

_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]+"
)
_SYMBOLS = re.compile(r"(?<=\b[a-zA-Z])(?:\+\+|#(?!\w))")
_SPELLED = {"++": "plusplus", "#": "sharp"}
_UNMARKED = str.maketrans("øłđıё", "oldiе")  # Unicode does not take these for letters with an accent
_GREEK_ACCENT = re.compile("(?<=[\u0391-\u03c9])[\u0301\u0308]+")
# These are soft hyphens and joiners, and the points and the lengthening stroke of Hebrew and Arabic.
_SELDOM_TYPED = re.compile(
    "[\xad\u200c\u200d\u2060\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
)


def searchable(text: str, *, is_query: bool = False) -> str:
    """Return the text as it is indexed. Scripts with no spaces become overlapping pairs of characters, `C++` a word."""
    if "++" in text or "#" in text:
        text = _SYMBOLS.sub(lambda symbol: _SPELLED[symbol[0]] + " ", text)
    if text.isascii():
        return text
    unaccented = _GREEK_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", _SELDOM_TYPED.sub("", unaccented)).translate(_UNMARKED)

    def pairs(run: re.Match[str]) -> str:
        """Spell a run as pairs and its last character, which a query omits as the indexed run may go on."""
        characters = run[0]
        count = len(characters)
        if is_query and count > 1:
            next_character = text[run.end() : run.end() + 1]
            if not next_character.isalnum():
                count -= 1
        return " " + " ".join(characters[start : start + 2] for start in range(count)) + " "

    return _UNSPACED.sub(pairs, text)


def is_lone_character(word: str) -> bool:
    """Return whether the word is one character of a script with no spaces. It is found as the start of a pair."""
    return len(word) == 1 and _UNSPACED.match(word) is not None


def words_in(text: str) -> list[str]:
    """Return the words of a query: its runs of letters, numbers and combining marks."""
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in searchable(text, is_query=True).lower())
    return "".join(kept).split()
