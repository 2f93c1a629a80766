"""Which URLs a walk has met, and which of them still wait for an outcome."""

import heapq
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import NamedTuple, Protocol

from ripperoni_scrapy.classify.novelty import Bitmap
from ripperoni_scrapy.classify.trials import Arrival, Trials
from ripperoni_scrapy.crawling.visits import Visit


class Release(NamedTuple):
    waiting: list[Visit]
    """To request now: those of the least depth."""
    unanswered: list[Visit]
    """They were requested, and nothing came of it."""


class Frontier(Protocol):
    def add(self, visits: Iterable[Visit], *, park: bool = False) -> list[Visit]:
        """Those that are new. The caller requests them, unless it parks them for `release`."""

    def add_again(self, visits: Iterable[Visit]) -> None:
        """They are done, but the caller requests them once more."""

    def mark_done(self, key: str, *, saved: bool) -> None: ...

    def release(self, limit: int | None) -> Release:
        """Only for when no request is under way."""

    def saved_count(self) -> int: ...

    def take_turn(self) -> bool:
        """Called when this process is idle: whether every other one is, too."""

    def unseen(self, urls: list[str]) -> list[str]: ...

    def count_new(self, hashes: Iterable[int]) -> int:
        """Remember the hashes of some passages, and return how many of them the run had not met."""

    def note_arrival(self, arrival: Arrival) -> None: ...

    def trials(self) -> AbstractContextManager[Trials]:
        """Lend the trials, with the arrivals since their last round, to the process whose turn it is."""


class LocalFrontier:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._parked: list[tuple[int, Visit]] = []
        self._under_way: dict[str, Visit] = {}
        self._saved: set[str] = set()
        self._trials = Trials()

    def add(self, visits: Iterable[Visit], *, park: bool = False) -> list[Visit]:
        new = []
        for visit in visits:
            if (key := visit.key) not in self._seen:
                self._seen.add(key)
                new.append(visit)
                if park:
                    heapq.heappush(self._parked, (visit.depth, visit))
                else:
                    self._under_way[key] = visit
        return new

    def add_again(self, visits: Iterable[Visit]) -> None:
        self._under_way |= {visit.key: visit for visit in visits}

    def mark_done(self, key: str, *, saved: bool) -> None:
        visit = self._under_way.pop(key, None)
        if saved:
            self._saved.add(visit.url if visit else key)  # the string that is in memory already
        else:
            self._saved.discard(key)

    def release(self, limit: int | None) -> Release:
        waiting: list[Visit] = []
        nearest = self._parked[0][0] if self._parked else 0
        while self._parked and self._parked[0][0] == nearest and len(waiting) != limit:
            waiting.append(heapq.heappop(self._parked)[1])
        unanswered = list(self._under_way.values())
        self._under_way = {visit.key: visit for visit in waiting}
        return Release(waiting, unanswered)

    def saved_count(self) -> int:
        return len(self._saved)

    def take_turn(self) -> bool:
        return True

    def unseen(self, urls: list[str]) -> list[str]:
        return [url for url in urls if url not in self._seen]

    @cached_property
    def _passages(self) -> Bitmap:
        return Bitmap()

    def count_new(self, hashes: Iterable[int]) -> int:
        return self._passages.count_new(hashes)

    def note_arrival(self, arrival: Arrival) -> None:
        self._trials.arrivals.append(arrival)

    def trials(self) -> AbstractContextManager[Trials]:
        return nullcontext(self._trials)
