"""RIPPERONI_QUICK: take a sitemap's word that a page has not changed, and check its word on a rotating sample."""

import math
import re
import zlib
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from functools import cached_property

from ripperoni_scrapy.crawling.visits import Visit
from ripperoni_scrapy.store.states import Duplicate, Gone, Held, Redirected, Saved
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.store.task_state import KnownDates

_RUNS_FOR_ALL = 30
"""The sample is large enough to cover every page in this many runs."""
_SMALLEST_SAMPLE = 3
# Generators write a day as its midnight, or as that midnight in UTC, such as 22:00.
_PERIOD = re.compile(r"(\d{4}(?:-\d\d){0,2})(?:[T ]\d\d:[03]0(?::00(?:\.0+)?)?\s?(?:Z|[+-][\d:]+)?)?")
_TIME_ZONES = [timedelta(hours=hours) for hours in (-24, -12, 0, 14)]


class SitemapDates:
    def __init__(self, store: Store, start: str, *, is_quick: bool) -> None:
        self._store = store
        self._slot = store.state.sitemap_dates(start)
        self._is_quick = is_quick
        self._listed: dict[str, str] = {}
        self._tested: list[str] = []
        self._skipped: dict[str, Visit] = {}
        self._liar: str | None = None
        """This page of the sample has changed, although its date has not."""

    def note(self, url: str, date: str) -> None:
        self._listed[url] = date

    @cached_property
    def _known(self) -> KnownDates:
        return self._slot.get()

    @cached_property
    def _sample(self) -> dict[str, int]:
        """Return the pages that follow those of the last run, in an order that new pages do not upset."""
        ring = sorted((zlib.crc32(url.encode()), url) for url in self._listed if self._is_unmoved(url))
        start = bisect_right(ring, self._known.last_sampled, key=lambda entry: entry[0])
        size = max(_SMALLEST_SAMPLE, math.ceil(len(ring) / _RUNS_FOR_ALL))
        return {url: place for place, url in (ring[start:] + ring[:start])[:size]}

    def _is_unmoved(self, url: str) -> bool:
        date = self._listed.get(url)
        return date is not None and date == self._known.dates.get(url)

    def skips(self, visit: Visit) -> bool:
        """Return whether to take a page whose files are current for unchanged, without a request."""
        if not self._is_quick or self._liar or visit.depth == 0 or not self._is_unmoved(visit.url):
            return False
        if visit.url in self._sample:
            self._tested.append(visit.url)
            return False
        self._skipped[visit.url] = visit
        return True

    def wrongly_skipped(self) -> list[Visit]:
        """Return all the pages that were skipped, if one of the sample shows that the dates lie."""
        if self._liar is None:
            self._liar = next(filter(self._has_changed, self._tested), None)
        if self._liar is None:
            return []
        visits = list(self._skipped.values())
        self._skipped.clear()
        return visits

    def _has_changed(self, url: str) -> bool:
        state = self._store.pages.record(url).state
        return state == Saved("changed") or isinstance(state, Gone | Held | Redirected)

    def keep(self) -> None:
        """After a good run, remember the dates of the pages that it has found current."""
        if not self._listed:
            return
        dates = {url: date for url, date in self._listed.items() if self._is_current(url) and not _may_recur(date)}
        last_sampled = self._known.last_sampled
        if self._is_quick and self._sample:
            last_sampled = list(self._sample.values())[-1]
        self._slot.set(KnownDates(dates, last_sampled))

    def _is_current(self, url: str) -> bool:
        record = self._store.pages.record(url)
        return self._store.run.has_visited(record) and isinstance(record.state, Saved | Duplicate)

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
