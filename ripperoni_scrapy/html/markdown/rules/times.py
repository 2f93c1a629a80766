"""A time such as "3 minutes ago" is false by the time a mirror is read, so it becomes the date that its markup has."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import unquote

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.relative_times import RELATIVE_TIME
from ripperoni_scrapy.html.written_dates import read_date

_STAMPED = "[datetime], [data-time], [data-timestamp], [data-date]"
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")
_AGO = " ago"
_LONGEST_PHRASE = 40
_LONGEST_STAMP = 300


def normalize(tree: Tree) -> None:
    for element in _candidates(tree):
        phrase = words_of(element)
        if len(phrase) > _LONGEST_PHRASE or element.closest("pre, code"):
            continue
        # Some sites mark up only the "3 minutes".
        following = element.next_sibling
        rest = None
        if type(following) is Text and following.data.startswith(_AGO):
            rest = following
            phrase += _AGO
        if not RELATIVE_TIME.fullmatch(phrase):
            continue
        if date := _date_of(element):
            _innermost(element).text = date
            if rest:
                rest.data = rest.data.removeprefix(_AGO)


def _candidates(tree: Tree) -> list[Element]:
    """Return the elements that may carry a date. Titles are too common to look at, unless the page says "ago"."""
    has_phrase = _AGO in tree.root.text
    return tree.select(f"{_STAMPED}, [title], [class*=time], [class*=date]" if has_phrase else _STAMPED)


def _innermost(element: Element) -> Element:
    """Return the element that holds the words themselves, so that a link around them stays."""
    link = element.select_one("a[href]")
    return link if link and words_of(link) == words_of(element) else element


def _date_of(element: Element) -> str | None:
    for stamp in _stamps_of(element):
        if seconds := _EPOCH.fullmatch(stamp):
            return f"{datetime.fromtimestamp(int(seconds[1]), UTC):%Y-%m-%d}"
        if date := read_date(stamp[:_LONGEST_STAMP]):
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
