"""Find which version of a manual the page belongs to, by its tags, its switcher or its window's title."""

import re

from turbohtml import Document

from ripperoni_scrapy.html.elements import part_of, words_of
from ripperoni_scrapy.html.metadata.declarations import Declarations

_NUMBER = r"v?\d{1,4}(?:\.[\dx]{1,4}){0,2}"
_LABEL = re.compile(
    rf"(?:version:? )?({_NUMBER}|latest|stable|dev|next|main|nightly)(?: \(\w{{1,20}}\))?", re.IGNORECASE
)
_IN_ADDRESS = re.compile(rf"/({_NUMBER}|latest|stable|dev(?:el)?|next|nightly|current)/")
_IN_TITLE = re.compile(rf" ({_NUMBER})[\w.]{{0,12}} documentation\b", re.IGNORECASE)
_SWITCHERS = ":is(select, div, ul, li, nav, details):is([class*=version i], [id*=version i], [aria-label*=version i])"
_CURRENT = "option[selected], [aria-current]:not([aria-current=false]), .current, .active, .is-current, button, summary"
_MOST_SWITCHERS = 5
_LONGEST = 40


def find_version(dom: Document, declared: Declarations, url: str | None) -> str:
    if stated := next(filter(None, declared.values("version")), None):
        return stated[:_LONGEST]
    # Searching the body costs time, and a site with several versions names them in its addresses.
    if not _IN_ADDRESS.search(url or ""):
        return ""
    for switcher in part_of(dom, "body").select(_SWITCHERS)[:_MOST_SWITCHERS]:
        labels = (_LABEL.fullmatch(words_of(entry)[:_LONGEST]) for entry in switcher.select(_CURRENT))
        if label := next(filter(None, labels), None):
            return label[1]
    title = part_of(dom, "head").select_one("title")
    named = _IN_TITLE.search(words_of(title)) if title else None
    return named[1] if named else ""
