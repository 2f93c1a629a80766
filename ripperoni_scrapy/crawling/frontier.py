"""Which URLs a walk has met, and which of them still wait for an outcome."""

import heapq
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import NamedTuple, Protocol

from ripperoni_scrapy.classify.novelty import Bitmap
from ripperoni_scrapy.classify.trials import Arrival, Trials
from ripperoni_scrapy.crawling.visits import Visit


class Level(NamedTuple):
    visits: list[Visit]
    """These are to be requested now. They are the parked visits of the least depth."""
    unanswered: list[Visit]
    """These were requested, and nothing came of it."""


class Frontier(Protocol):
    def add(self, visits: Iterable[Visit], *, park: bool = False) -> list[Visit]:
        """Return the visits that are new. The caller requests them, unless it parks them for `next_level`."""

    def add_again(self, visits: Iterable[Visit]) -> None:
        """Note that the caller requests these visits once more, although they are done."""

    def mark_done(self, key: str, *, saved: bool) -> None: ...

    def next_level(self, limit: int | None) -> Level:
        """Hand out the next level of parked visits. Call this only when no request is under way."""

    def saved_count(self) -> int: ...

    def take_turn(self) -> bool:
        """Return whether every other process is idle too. Call this when this one is."""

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
            key = visit.key
            if key in self._seen:
                continue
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

    def next_level(self, limit: int | None) -> Level:
        waiting: list[Visit] = []
        while self._parked and len(waiting) != limit:
            depth, visit = self._parked[0]
            if waiting and depth != waiting[0].depth:
                break
            heapq.heappop(self._parked)
            waiting.append(visit)
        unanswered = list(self._under_way.values())
        self._under_way = {visit.key: visit for visit in waiting}
        return Level(waiting, unanswered)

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
