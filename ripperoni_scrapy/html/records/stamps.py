"""Find the short texts that say when something was posted. Every post has one, so they show where posts are."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import parent_of, spaced_words_of, words_of
from ripperoni_scrapy.html.markup_dates import date_in_markup
from ripperoni_scrapy.html.records.shapes import is_named, lineage_of
from ripperoni_scrapy.html.relative_times import RELATIVE_TIME
from ripperoni_scrapy.html.written_dates import read_date

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}+\.?"
# A search is quick only if it knows which characters a match can start with, so these are two patterns.
_DIGIT = re.compile(r"\d")
_TIME_WORD = re.compile(r"ago\b|Yesterday|yesterday|Today|today|just now")
_WRITTEN = re.compile(
    rf"\b(?:\d\d?(?:st|nd|rd|th)? {_MONTH}(?:,? '?\d\d(?:\d\d)?(?![:\d]))?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?:,? '?\d\d(?:\d\d)?(?![:\d]))?"
    r"|\d{1,4}([-/.])\d\d?\1\d{2,4}\b)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_CLOCK = re.compile(r"\d:\d\d")
_AGO = re.compile(rf"\b(?:{RELATIVE_TIME.pattern})(?!\w)", re.IGNORECASE)
_OTHER_EVENT = re.compile(
    r"join|regist|since|edit|modif|updat|last|bearbeitet|geändert|dabei|inscri|active|seen", re.IGNORECASE
)
_OF_THE_USER = re.compile(r"\b(?:join\w*|regist\w*|edit\w*|modified|profile|extras|statistics)\b")
_QUOTED = "blockquote, pre, code, cite, [class*=quote]:not(a) > *"
_SHORTEST_PHRASE = 6
_LONGEST_STAMP = 90
_LONGEST_SOURCE = 400
_LONGEST_LABEL = 30


class Stamp(NamedTuple):
    element: Element
    """This is the smallest element that holds it, and may hold more."""
    written: str


def stamps_in(root: Element) -> list[Stamp]:
    """Return the stamps outside quotations and code, in their order."""
    stamps: dict[Element, Stamp] = {}
    for node in root.descendants:
        if type(node) is Text:
            data = node.data
            if len(data) < _LONGEST_SOURCE and not data.isspace() and (_DIGIT.search(data) or _TIME_WORD.search(data)):
                written = written_time(" ".join(data.split()))
                holder = parent_of(node) if written else None
                if holder and written:
                    holder = holder.closest("[datetime]") or holder
                    stamps.setdefault(holder, Stamp(holder, written))
        elif type(node) is Element and node.tag.endswith("time") and words_of(node):
            text = spaced_words_of(node)[:_LONGEST_STAMP]
            stamps[node] = Stamp(node, written_time(text) or text)
        elif type(node) is Element and not len(node) and (date := _date_for_a_script(node)):
            stamps[node] = Stamp(node, date)
    return [stamp for stamp in stamps.values() if not stamp.element.closest(_QUOTED)]


def _date_for_a_script(empty: Element) -> str | None:
    return date_in_markup(empty) if "time" in (empty.attr("class") or "") else None


@lru_cache(maxsize=4096)
def written_time(text: str) -> str | None:
    """Return the part of a short text that names a day, or a time before now."""
    if len(text) > _LONGEST_STAMP:
        return None
    if match := _WRITTEN.search(text):
        return match[0]
    if _YEAR.search(text) and (date := read_date(text)):
        return date
    match = _AGO.search(text) if len(text) <= 2 * _LONGEST_LABEL else None
    if match is None:
        return None
    # A bare "3d" or "today" is a time only where it stands alone. "450W" is none.
    is_phrase = len(match[0]) >= _SHORTEST_PHRASE and " " in match[0]
    return match[0] if is_phrase or match[0] == text[:1] + text[1:].lower() else None


def date_of(stamp: Stamp, language: str) -> str | None:
    """Return the stamp's day as YYYY-MM-DD, unless it could mean two days."""
    date = date_in_markup(stamp.element, language) or read_date(stamp.written, language)
    parent = parent_of(stamp.element)
    if date is None and parent and len(words_of(parent)) <= _LONGEST_STAMP:  # the year may stand beside it
        return read_date(words_of(parent), language)
    return date


def has_clock(stamp: Stamp) -> bool:
    return _CLOCK.search(stamp.element.text) is not None


def likelihood(stamp: Stamp, post: Element) -> int:
    """Rate how likely this is the time of posting, and not that of an edit or of the day when its author joined."""
    element = stamp.element
    score = 0
    if element.attr("datetime") or element.attr("title") or element.closest("a[href]"):
        score += 2
    if has_clock(stamp):
        score += 1
    if _OTHER_EVENT.search(label_before(element, stamp.written)):
        score -= 6
    if any(is_named(holder, _OF_THE_USER) for holder in list(lineage_of(element, post))[:4]):
        score -= 3
    return score


def label_before(element: Element, text: str) -> str:
    """Return the few words that stand before a text of the element, in it or just outside it."""
    for holder in list(lineage_of(element))[:3]:
        whole = words_of(holder)
        if len(whole) > 2 * _LONGEST_STAMP:
            break
        before = whole.partition(text)[0] if text in whole else ""
        if before.strip():
            return before[-_LONGEST_LABEL:]
    return ""
