"""End URL spaces that never end: repeating paths, calendars, and pages that are the same under ever new URLs."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum

from ripperoni_scrapy.convert.fingerprints import Fingerprint
from ripperoni_scrapy.convert.page import Traits
from ripperoni_scrapy.crawling.views import token_parameters
from ripperoni_scrapy.urls import is_dated, page_number, without_page_number

MAX_URL_LENGTH = 2000
MAX_DEPTH = 2500
MAX_COPIES = 25
_FEWEST_RESULTS = 3

_VARIABLE = re.compile(r"(?<==)[^&]*|(?<![\w-])(?=[\w-]*?\d)[\w-]++")
_FILE_NAME = re.compile(r"/[^/]*\.(?:s?html?|php|aspx?|jsp)$")
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
_TIME = re.compile(r"[?&](?:(?:y|ym|yr|m|d|jahr|annee|ano)=(?:19|20)\d\d(?:\d\d){0,2}|(?:t|ts|time\w*|from)=1\d{9})\b")
_TOKEN = re.compile(r"[/=](?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{12,}(?:[/&]|$)")


class Trap(Enum):
    LONG_URL = f"longer than {MAX_URL_LENGTH} characters"
    DEPTH = f"more than {MAX_DEPTH} links from the start"
    REPEATING_PATH = "repeating path segments"
    CATCH_ALL = "the same page under ever deeper paths"
    CALENDAR = "endless calendar"
    PAGER = "pages past the last result"
    COPIES = "the same page under ever new URLs"
    FILTERS = "filters of a list that show nothing new"


_LIMITS = {Trap.PAGER: 3, Trap.FILTERS: 3, Trap.COPIES: MAX_COPIES, Trap.CALENDAR: 100}


class Traps:
    """URLs that differ only in numbers and parameter values form a family. One that yields nothing new is closed."""

    def __init__(self) -> None:
        self._cut: Counter[Trap] = Counter()
        self._examples: dict[Trap, str] = {}
        self._contents: set[int] = set()
        self._folders: set[int] = set()
        self._entries: set[int] = set()
        self._repeats: Counter[tuple[object, Trap]] = Counter()
        self._closed: dict[str, Trap] = {}

    def links_worth_following(self, url: str, traits: Traits, links: list[str], depth: int) -> list[str]:
        is_repeat = self._note(url, traits)
        is_catch_all = self._is_catch_all(url, traits.fingerprint, links)
        filters = self._spent_filters(url, traits, links)
        kept = []
        for link in links:
            trap = _trap_in(link, depth)
            if is_catch_all:
                trap = Trap.CATCH_ALL
            elif link in filters:
                trap = Trap.FILTERS
            elif is_repeat and not trap:
                trap = self._closed.get(_family_of(link))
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

    def _note(self, url: str, traits: Traits) -> bool:
        """Whether the page says nothing new."""
        repeated = [trap for trap, content in _suspicions(url, traits) if not self._is_new(trap, content)]
        for trap in repeated:
            family = _family_of(url)
            self._repeats[family, trap] += 1
            if self._repeats[family, trap] >= _LIMITS[trap]:
                self._closed[family] = trap
        return bool(repeated)

    def _is_new(self, trap: Trap, content: object) -> bool:
        key = hash((trap, content))
        is_new = key not in self._contents
        self._contents.add(key)
        return is_new

    def _is_catch_all(self, url: str, fingerprint: Fingerprint, links: list[str]) -> bool:
        """Whether folders above it have the same text. One may: a manual is often at / and at /v2/ as well."""
        path = _FILE_NAME.sub("", url.partition("?")[0]).rstrip("/")
        content: object = fingerprint.text
        below = tuple(link.removeprefix(path) for link in links if link.startswith(f"{path}/"))
        if below and fingerprint.wording and not path[-1].isdigit():  # it may well show its address, or the time
            content = fingerprint.wording, below
        self._folders.add(hash((path, content)))
        above = 0
        while path.count("/") > 2:
            path = path.rpartition("/")[0]
            above += hash((path, content)) in self._folders
        if not above:
            return False
        copies = hash((content, fingerprint.images)), Trap.CATCH_ALL
        self._repeats[copies] += 1
        return above > 1 or self._repeats[copies] > MAX_COPIES

    def _spent_filters(self, url: str, traits: Traits, links: list[str]) -> set[str]:
        """The links that narrow down a list which has no entry of its own, and is none of another list either."""
        if not traits.is_link_list:
            return set()
        entries = set(map(hash, traits.entries))
        is_spent = entries <= self._entries and hash(url) not in self._entries
        self._entries |= entries
        stem = url.rstrip("/")
        narrower = {link for link in links if link.startswith((f"{stem}/", f"{stem}&")) and page_number(link) == 1}
        if not is_spent or not narrower:
            return set()
        section = tuple(url.partition("?")[0].split("/")[:4])
        self._repeats[section, Trap.FILTERS] += 1
        return narrower - set(traits.entries) if self._repeats[section, Trap.FILTERS] > _LIMITS[Trap.FILTERS] else set()


def _family_of(url: str) -> str:
    return _VARIABLE.sub("", url)


def _suspicions(url: str, traits: Traits) -> Iterator[tuple[Trap, object]]:
    """Each trap that the page may be part of, with what it would then have in common with the trap's other pages."""
    fingerprint = traits.fingerprint
    # The listings of two tags may well be alike, so a pager is only ever compared with itself.
    if page_number(url) > 1:
        yield Trap.PAGER, (without_page_number(url), fingerprint.shape)
    elif is_dated(url) or _TIME.search(url):
        yield Trap.CALENDAR, fingerprint.shape
    else:
        has_token = fingerprint.wording != 0 and bool(token_parameters(url) or _TOKEN.search(url))
        yield Trap.COPIES, (fingerprint.wording if has_token else fingerprint.text, fingerprint.images)
        # Numbered pages that list each other are an index, not a pager.
        family = _family_of(url)
        results = tuple(entry for entry in traits.entries if _family_of(entry) != family)
        lists_results = len(traits.entries) >= _FEWEST_RESULTS and 2 * len(results) > len(traits.entries)
        if traits.kind == "listing" or lists_results:
            yield Trap.PAGER, (_LAST_NUMBER.sub("", url), fingerprint.shape, results)


def _trap_in(url: str, depth: int) -> Trap | None:
    if len(url) > MAX_URL_LENGTH:
        return Trap.LONG_URL
    if depth > MAX_DEPTH:
        return Trap.DEPTH
    return Trap.REPEATING_PATH if _repeats_folders(url) else None


def _repeats_folders(url: str) -> bool:
    """Return whether up to four folders come four times in a row. Numbers do that in real paths, so they get eight."""
    folders = url.partition("?")[0].split("/")[3:]
    for period in range(1, 5):
        matches = 0
        for place in range(period, len(folders)):
            matches = matches + 1 if folders[place] == folders[place - period] else 0
            is_numeric = all(map(str.isdigit, folders[place - period : place]))
            if matches >= period * (7 if is_numeric else 3):
                return True
    return False
