"""Find the parts of a text that change without an edit: relative times, view counts, dates and page numbers."""

import re

from ripperoni_scrapy.html.relative_times import AFTER, ASIAN_UNIT_AGO, BEFORE, NAMED, SOME, UNIT
from ripperoni_scrapy.sentences import count_words, ends_sentence

_AFTER_A_WORD = "|".join(rf"(?<=(?i:{re.escape(word)})\s\d)" for word in BEFORE)
# Each pattern starts with one class of characters, which lets a search pass over the rest quickly.
_COUNTER = re.compile(
    rf"\d(?<![\d.,]\d)(?:\d*+ (?i:{UNIT}(?:,? \d++ {UNIT})?) {AFTER}"
    rf"|(?:{_AFTER_A_WORD})\d*+ (?i:{UNIT})"
    rf"|\d*+ ?{ASIAN_UNIT_AGO}"
    r"|\d*+(?:[smhdwy]|mo) ago\b"
    r"|[\d.,]*+[kKM]? (?:[Vv]iews?|hits|reads|visits|Aufrufe|vues|visitas|просмотр\w*)\b"
    r"|(?<=[Vv]iewed \d)[\d.,]*+[kKM]? times?\b"
    r"|(?<=[Vv]iews: \d)[\d.,]*+[kKM]?\b"
    r"|(?:(?<=\bin \d)|(?<=took \d))\d*+\.\d{3,}+ ?(?:m?s|sec(?:onds?)?)\b)"
)
_ONE_UNIT_AGO = re.compile(rf"\b{SOME} {UNIT} ago\b")
_NAMED_TIME = re.compile(rf"\b(?:{NAMED})\b", re.IGNORECASE)
_VIEWS_BELOW_LABEL = re.compile(r"(?<=Views)([*:\s]{1,8})\d[\d.,]*+[kKM]?$", re.MULTILINE)
_FEWEST_WORDS_IN_PROSE = 8
_MASK = "\ue002"
_DATE = re.compile(
    r"""(?=[A-Z\dapty])\b(?:
        (?:\d\d?(?:st|nd|rd|th|\.)?\s)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)
        (?:uary|ruary|ch|il|e|y|ust|t?(?:ember)?|ober)\b\.?(?:\s\d\d?(?:st|nd|rd|th)?\b)?
      | (?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b | [Tt]oday\b | [Yy]esterday\b
      | \d{1,4}[-/.]\d\d?[-/.]\d{1,4}T? | (?:19|20)\d\d\b | \d\d?:\d\d(?::\d\d)? | [ap]\.?m\b\.?
    )""",
    re.VERBOSE,
)
_PAGE_NUMBER = re.compile(r"\b(?:(?:[Pp]age\s)?\d{1,9}(?:\s?(?:-|–|to)\s?\d{1,9})?\sof\s\d{1,9}|[Pp]age\s\d{1,9})")


def without_counters(text: str, mask: str = "") -> str:
    """Take out relative times, view counts and the time that a page took to make. Other numbers stay."""
    if " ago" in text:
        text = _ONE_UNIT_AGO.sub(mask, text)
    return _COUNTER.sub(mask, text)


def differ_only_in_counters(markdown: str, other: str) -> bool:
    if markdown.count("\n") != other.count("\n"):
        return False
    return _masked(markdown) == _masked(other)


def _masked(markdown: str) -> list[str]:
    """Return the lines with a mark for each counter. A figure in code or in prose is one that somebody wrote."""
    lines: list[str] = []
    is_code = False
    views_column = None
    for line, masked in zip(markdown.split("\n"), _with_masks(markdown).split("\n"), strict=True):
        if line.lstrip(" >").startswith("```"):
            is_code = not is_code
        cells = masked.split("|") if line.startswith("|") else []
        if " Views " in cells:
            views_column = cells.index(" Views ")
        elif views_column is not None and views_column < len(cells):
            del cells[views_column]
        else:
            views_column = None
        if is_code or _is_prose(line):
            lines.append(line)
        else:
            lines.append("|".join(cells) or masked)
    return lines


def _is_prose(line: str) -> bool:
    """Return whether the line is a whole sentence, and longer than the note that software sets around a counter."""
    return ends_sentence(line) and count_words(line) >= _FEWEST_WORDS_IN_PROSE


def _with_masks(markdown: str) -> str:
    text = without_counters(markdown.replace("\xa0", " "), _MASK)
    return _NAMED_TIME.sub(_MASK, _VIEWS_BELOW_LABEL.sub(rf"\1{_MASK}", text))


def without_dates(text: str) -> str:
    """Take out dates and times of day, which is all that sets a calendar's pages apart."""
    return _DATE.sub("", text)


def between_dates(text: str) -> list[str]:
    return _DATE.split(text)


def without_page_numbers(text: str) -> str:
    """Put a bar in the place of each "Page 2" and "21-40 of 95"."""
    return _PAGE_NUMBER.sub("|", text)
