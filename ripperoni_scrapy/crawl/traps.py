"""End URL spaces that never end: repeating paths, calendars, and pages that are the same under ever new URLs."""

from __future__ import annotations

import re
from collections import Counter

from ripperoni_scrapy.convert.page import Traits
from ripperoni_scrapy.urls import is_dated

MAX_URL_LENGTH = 2000
MAX_DEPTH = 2500
MAX_COPIES = 25
MAX_LOOKALIKE_DATES = 100

_REPEATING = re.compile(r"((?:/[^/?]*[^\d/?][^/?]*){1,4}?)\1{3}(?=[/?]|$)|(/[^/?]+)\2{7}")
_VARIABLE = re.compile(r"(?<==)[^&]*|[\w-]*\d[\w-]*")


class Traps:
    """URLs that differ only in numbers and parameter values form a family. One that yields nothing new is closed."""

    def __init__(self) -> None:
        self._cut: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._texts: set[int] = set()
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._closed: dict[str, str] = {}

    def links_worth_following(self, url: str, traits: Traits, links: list[str], depth: int) -> list[str]:
        is_repeat = self._note(url, traits)
        return [link for link in links if not self._cuts(link, depth, from_repeat=is_repeat)]

    def summary_lines(self) -> list[str]:
        return [
            f"  {count} links cut: {reason} (such as {self._examples[reason]})"
            for reason, count in self._cut.most_common()
        ]

    def _note(self, url: str, traits: Traits) -> bool:
        family = _VARIABLE.sub("", url)
        if is_dated(url):
            text, reason, limit = traits.shape_hash, "endless calendar", MAX_LOOKALIKE_DATES
        else:
            text, reason, limit = traits.text_hash, "the same page under ever new URLs", MAX_COPIES
        if (key := hash(text)) not in self._texts:
            self._texts.add(key)
            return False
        self._repeats[family, reason] += 1
        if self._repeats[family, reason] >= limit:
            self._closed[family] = reason
        return True

    def _cuts(self, url: str, depth: int, *, from_repeat: bool) -> bool:
        if len(url) > MAX_URL_LENGTH:
            reason: str | None = f"longer than {MAX_URL_LENGTH} characters"
        elif depth > MAX_DEPTH:
            reason = f"more than {MAX_DEPTH} links from the start"
        elif url.count("/") > 5 and _REPEATING.search(url):
            reason = "repeating path segments"
        else:
            reason = self._closed.get(_VARIABLE.sub("", url)) if from_repeat and self._closed else None
        if reason:
            self._cut[reason] += 1
            self._examples.setdefault(reason, url[:200])
        return reason is not None
