"""Undo the wrapping of lines. The rest of the document shows which hyphens belong to their words."""

import re
from dataclasses import replace
from string import punctuation

from ripperoni_scrapy.formats.pdf.characters import IDEOGRAPH
from ripperoni_scrapy.formats.pdf.layout import Line, Page, Span

BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-$")
LETTERS = re.compile(r"[^\W\d_]+")
CONJUNCTIONS = frozenset({"and", "or", "und", "oder"})
ADDRESS = re.compile(r"://|www\.|@")
# A short document has no second use of a word to go by. Few unbroken words start with one of these.
FIRST_WORDS_OF_COMPOUNDS = frozenset(
    ("well", "self", "half", "long", "short", "high", "low", "full", "cross", "two", "three", "twenty")
)
SUFFIXES = frozenset(
    ("ness", "ening", "ened", "light", "lights", "lighted", "lighting", "ered", "ering", "hand", "ishly")
)
PUNCTUATION = punctuation + "“”‘’"
LONGEST_WORD = 50


class Unwrapper:
    def __init__(self, pages: list[Page]) -> None:
        words = set()
        for page in pages:
            is_broken = False
            for line in page.lines:
                line_words = line.text.lower().split()
                if is_broken:
                    line_words = line_words[1:]  # the end of a broken word is no evidence of a word
                words.update(line_words)
                is_broken = line.text.endswith("-")
        self._words = {word.strip(PUNCTUATION) for word in words if not word.endswith("-")}

    def spans(self, lines: list[Line]) -> list[Span]:
        spans = list(lines[0].spans)
        for line in lines[1:]:
            last = spans[-1]
            ending = self._ending(last, line.spans[0])
            spans[-1] = replace(last, text=ending)
            spans += line.spans
        return spans

    def _ending(self, before: Span, after: Span) -> str:
        """Return the text that ends a line, as it reads when the next line follows on."""
        text = before.text.rstrip()
        last_word = text.rpartition(" ")[2]
        first_word = after.text.partition(" ")[0]
        if before.url and before.url == after.url and last_word + first_word.rstrip(PUNCTUATION) in before.url:
            return text
        if text.endswith("-") and last_word.strip("-"):
            if first_word in CONJUNCTIONS:
                return text + " "  # "pre- and post-war"
            return text[:-1] if self._is_soft_hyphen(last_word, first_word, before) else text
        is_broken_address = "://" in last_word and last_word.endswith(("/", "_", "=")) and "/" in first_word
        is_between_ideographs = IDEOGRAPH.match(text[-1:]) and IDEOGRAPH.match(first_word)
        if is_broken_address or is_between_ideographs:
            return text
        return text + " "

    def _is_soft_hyphen(self, last_word: str, first_word: str, span: Span) -> bool:
        broken = BROKEN_WORD.search(last_word[-LONGEST_WORD:])
        rest = LETTERS.match(first_word)
        if broken is None or rest is None or ADDRESS.search(last_word):
            return False
        head = broken[1].lower()
        tail = rest[0].lower()
        if (last_word + first_word).lower().strip(PUNCTUATION) in self._words:
            return False
        if head + tail in self._words:
            return True
        changes_case = first_word[0].isupper() != broken[1].isupper()
        has_other_hyphen = "-" in last_word[:-1]
        if head in FIRST_WORDS_OF_COMPOUNDS and len(tail) > 3 and tail not in SUFFIXES:
            return False
        if span.font.monospaced or changes_case or has_other_hyphen:
            return False
        is_compound = len(head) > 2 and len(tail) > 3 and head in self._words and tail in self._words
        return not is_compound
