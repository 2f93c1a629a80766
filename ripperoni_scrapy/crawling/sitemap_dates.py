"""RIPPERONI_QUICK: take a sitemap's word that a page has not changed, and check its word on a rotating sample."""

import math
import re
import zlib
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from functools import cached_property

import msgspec

from ripperoni_scrapy.crawling.frontier import Visit
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Duplicate, Gone, Held, Redirected, Saved
from ripperoni_scrapy.store.store import Store

_RUNS_FOR_ALL = 30
_SMALLEST_SAMPLE = 3
# Generators write a day as its midnight, or as that midnight in UTC, such as 22:00.
_PERIOD = re.compile(r"(\d{4}(?:-\d\d){0,2})(?:[T ]\d\d:[03]0(?::00(?:\.0+)?)?\s?(?:Z|[+-][\d:]+)?)?")
_TIME_ZONES = [timedelta(hours=hours) for hours in (-24, -12, 0, 14)]


class _Known(msgspec.Struct):
    dates: dict[str, str] = {}
    """What the sitemaps said of each page when it was last requested."""
    last_sampled: int = -1


class SitemapDates:
    def __init__(self, store: Store, start: str, *, is_quick: bool) -> None:
        self._store, self._fact, self._is_quick = store, f"sitemap dates {start}", is_quick
        self._listed: dict[str, str] = {}
        self._answered: set[str] = set()
        self._tested: set[str] = set()
        self._skipped: dict[str, Visit] = {}
        self._liar: str | None = None
        store.listeners.append(self._note_outcome)

    def note(self, url: str, date: str) -> None:
        self._listed[url] = date

    @cached_property
    def _known(self) -> _Known:
        return msgspec.json.decode(self._store.ledger.fact(self._fact) or "{}", type=_Known)

    @cached_property
    def _sample(self) -> dict[str, int]:
        """The pages that follow those of the last run, in an order that others' coming and going does not upset."""
        ring = sorted((zlib.crc32(url.encode()), url) for url in self._listed if self._is_unmoved(url))
        start = bisect_right(ring, self._known.last_sampled, key=lambda entry: entry[0])
        size = max(_SMALLEST_SAMPLE, math.ceil(len(ring) / _RUNS_FOR_ALL))
        return {url: place for place, url in (ring[start:] + ring[:start])[:size]}

    def _is_unmoved(self, url: str) -> bool:
        date = self._listed.get(url)
        return date is not None and date == self._known.dates.get(url)

    def skips(self, visit: Visit) -> bool:
        """Of a page whose files are current, once the sitemaps have been read."""
        if not self._is_quick or self._liar or visit.depth == 0:
            return False
        if not self._is_unmoved(visit.url):
            return False
        if visit.url in self._sample:
            self._tested.add(visit.url)
            return False
        self._skipped[visit.url] = visit
        return True

    def _note_outcome(self, record: PageRecord) -> None:
        if isinstance(record.state, Saved | Duplicate):
            self._answered.add(record.url)
        has_changed = record.state == Saved("changed") or isinstance(record.state, Gone | Held | Redirected)
        if has_changed and record.url in self._tested:
            self._liar = self._liar or record.url

    def wrongly_skipped(self) -> list[Visit]:
        """All that were skipped, once the dates are known to lie."""
        visits = list(self._skipped.values()) if self._liar else []
        for visit in visits:
            self._answered.discard(self._skipped.pop(visit.url).url)
        return visits

    def keep(self) -> None:
        """After a good run."""
        if not self._listed:
            return
        dates = {url: date for url, date in self._listed.items() if url in self._answered and not _may_recur(date)}
        sampled = list(self._sample.values()) if self._is_quick else []
        known = _Known(dates, sampled[-1] if sampled else self._known.last_sampled)
        self._store.ledger.set_fact(self._fact, msgspec.json.encode(known).decode())

    def summary(self) -> list[str]:
        if not self._is_quick:
            return []
        if self._liar:
            return [f"  Quick: {self._liar} has changed though its sitemap date has not, so every page was checked"]
        if not self._listed:
            return ["  Quick: no sitemap gave dates, so every page was checked"]
        return [f"  Quick: {len(self._skipped)} not requested, since their sitemap dates have not moved"]


def _may_recur(date: str) -> bool:
    """Return whether a second edit now would leave the date as it is, since it only names a day, a month or a year."""
    period = _PERIOD.fullmatch(date)
    if period is None:
        return False
    now = datetime.now(UTC)
    days_somewhere = (f"{now + offset:%Y-%m-%d}" for offset in _TIME_ZONES)
    return any(day.startswith(period[1]) for day in days_somewhere)
