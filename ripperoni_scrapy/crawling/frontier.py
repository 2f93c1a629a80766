"""Which URLs a walk has met, and which of them still wait for an outcome."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self

_SITEMAP = "sitemap "


class Visit(NamedTuple):
    """A URL to request."""

    url: str
    depth: int
    is_sitemap: bool = False
    via: tuple[str, ...] = ()
    """The URLs that redirected to it."""
    address: str | None = None
    """What to request, where a redirect has added something that is no part of the page's name."""
    is_released: bool = False
    """It was held back, and its response is taken from the store."""

    @property
    def key(self) -> str:
        """Its name in a frontier. A URL may be read as a sitemap and as a page."""
        return _SITEMAP + self.url if self.is_sitemap else self.url

    @classmethod
    def from_key(cls, key: str, depth: int) -> Self:
        return cls(key.removeprefix(_SITEMAP), depth, key.startswith(_SITEMAP))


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


class LocalFrontier:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._parked: list[tuple[int, Visit]] = []
        self._under_way: dict[str, Visit] = {}
        self._saved: set[str] = set()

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
