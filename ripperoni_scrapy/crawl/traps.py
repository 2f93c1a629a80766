"""End URL spaces that never end: repeating paths, calendars, and pages that are the same under ever new URLs."""

from __future__ import annotations

import re
from collections import Counter
from enum import Enum

from ripperoni_scrapy.convert.fingerprints import Fingerprint
from ripperoni_scrapy.urls import is_dated, page_number, without_page_number

MAX_URL_LENGTH = 2000
MAX_DEPTH = 2500
MAX_COPIES = 25
MAX_LOOKALIKE_DATES = 100
MAX_EMPTY_PAGES = 3

_REPEATING = re.compile(r"((?:/[^/?]*[^\d/?][^/?]*){1,4}?)\1{3}(?=[/?]|$)|(/[^/?]+)\2{7}")
_VARIABLE = re.compile(r"(?<==)[^&]*|[\w-]*\d[\w-]*")


class Trap(Enum):
    LONG_URL = f"longer than {MAX_URL_LENGTH} characters"
    DEPTH = f"more than {MAX_DEPTH} links from the start"
    REPEATING_PATH = "repeating path segments"
    CATCH_ALL = "the same page under ever deeper paths"
    CALENDAR = "endless calendar"
    PAGER = "pages past the last result"
    COPIES = "the same page under ever new URLs"


_LIMITS = {Trap.CALENDAR: MAX_LOOKALIKE_DATES, Trap.PAGER: MAX_EMPTY_PAGES, Trap.COPIES: MAX_COPIES}


class Traps:
    """URLs that differ only in numbers and parameter values form a family. One that yields nothing new is closed."""

    def __init__(self) -> None:
        self._cut: Counter[Trap] = Counter()
        self._examples: dict[Trap, str] = {}
        self._shapes: set[int] = set()
        self._folders: set[int] = set()
        self._repeats: Counter[tuple[str, Trap]] = Counter()
        self._closed: dict[str, Trap] = {}

    def links_worth_following(self, url: str, fingerprint: Fingerprint, links: list[str], depth: int) -> list[str]:
        is_repeat = self._note(url, fingerprint)
        is_catch_all = self._is_catch_all(url, fingerprint)
        kept = []
        for link in links:
            trap = _trap_in(link, depth)
            if is_catch_all:
                trap = Trap.CATCH_ALL
            elif is_repeat and not trap:
                trap = self._closed.get(_VARIABLE.sub("", link))
            if trap:
                self._cut[trap] += 1
                self._examples.setdefault(trap, link[:200])
            else:
                kept.append(link)
        return kept

    def summary_lines(self) -> list[str]:
        return [
            f"  {count} links cut: {trap.value} (such as {self._examples[trap]}); RIPPERONI_CUT_TRAPS=0 follows them"
            for trap, count in self._cut.most_common()
        ]

    def _note(self, url: str, fingerprint: Fingerprint) -> bool:
        """Whether the page says nothing new."""
        trap = Trap.PAGER if page_number(url) > 1 else Trap.CALENDAR if is_dated(url) else Trap.COPIES
        # The listings of two tags may well be alike, so a pager is only ever compared with itself.
        pager = without_page_number(url) if trap is Trap.PAGER else ""
        if (key := hash((pager, fingerprint.shape))) not in self._shapes:
            self._shapes.add(key)
            return False
        family = _VARIABLE.sub("", url)
        self._repeats[family, trap] += 1
        if self._repeats[family, trap] >= _LIMITS[trap]:
            self._closed[family] = trap
        return True

    def _is_catch_all(self, url: str, fingerprint: Fingerprint) -> bool:
        """Whether folders above it have the same text. One may: a manual is often at / and at /v2/ as well."""
        path = url.partition("?")[0].rstrip("/")
        self._folders.add(hash((path, fingerprint.text)))
        above = 0
        while path.count("/") > 2:
            path = path.rpartition("/")[0]
            above += hash((path, fingerprint.text)) in self._folders
        if not above:
            return False
        self._repeats[fingerprint.shape, Trap.CATCH_ALL] += 1
        return above > 1 or self._repeats[fingerprint.shape, Trap.CATCH_ALL] > MAX_COPIES


def _trap_in(url: str, depth: int) -> Trap | None:
    if len(url) > MAX_URL_LENGTH:
        return Trap.LONG_URL
    if depth > MAX_DEPTH:
        return Trap.DEPTH
    return Trap.REPEATING_PATH if url.count("/") > 5 and _REPEATING.search(url) else None
