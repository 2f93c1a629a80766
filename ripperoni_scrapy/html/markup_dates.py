"""Read the date that an element's attributes hold, which stays the same while its text says "two days ago"."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import unquote

from turbohtml import Element

from ripperoni_scrapy.html.elements import parent_of, words_of
from ripperoni_scrapy.html.written_dates import read_date

_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")
_LONGEST_STAMP = 300


def date_in_markup(element: Element, language: str = "") -> str | None:
    for stamp in _stamps_of(element):
        if seconds := _EPOCH.fullmatch(stamp):
            return f"{datetime.fromtimestamp(int(seconds[1]), UTC):%Y-%m-%d}"
        if date := read_date(stamp[:_LONGEST_STAMP], language):
            return date
    return None


def _stamps_of(element: Element) -> Iterator[str]:
    """Yield the attribute values that may hold the element's date, best first."""
    holders = [element]
    parent = parent_of(element)
    if parent and words_of(parent) == words_of(element):
        holders.append(parent)
    for holder in holders:
        names = ["datetime", "title", *(name for name in holder.attrs if _names_a_time(name))]
        yield from filter(None, map(holder.attr, names))
    # A tracker links the phrase to that moment in its timeline. The date in a path may be that of the whole thread.
    _, _, query = (element.attr("href") or "").partition("?")
    yield unquote(query)


def _names_a_time(attribute: str) -> bool:
    return attribute.startswith("data-") and not attribute.endswith("id")
