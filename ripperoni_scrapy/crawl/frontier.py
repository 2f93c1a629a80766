"""Which URLs a walk has met, and which of them still wait for a request."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from typing import Protocol

SITEMAP = "sitemap "
"""Put before a sitemap's URL, to tell it from a page's."""


class Frontier(Protocol):
    def add(self, urls: Iterable[str], depth: int, *, park: bool = False) -> list[str]:
        """The URLs that are new. The caller requests them, unless it parks them for `release`."""

    def settle(self, url: str, *, saved: bool) -> None: ...

    def release(self, limit: int | None) -> list[tuple[str, int]]:
        """Waiting URLs with their depths, nearest first. Only for when no request is under way."""

    def saved_count(self) -> int: ...

    def take_turn(self) -> bool:
        """Called when this process is idle: whether every other one is, too."""


class LocalFrontier:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._parked: list[tuple[int, str]] = []
        self._saved = 0

    def add(self, urls: Iterable[str], depth: int, *, park: bool = False) -> list[str]:
        new = [url for url in dict.fromkeys(urls) if url not in self._seen]
        self._seen.update(new)
        for url in new if park else ():
            heapq.heappush(self._parked, (depth, url))
        return new

    def settle(self, url: str, *, saved: bool) -> None:
        self._saved += saved

    def release(self, limit: int | None) -> list[tuple[str, int]]:
        released: list[tuple[str, int]] = []
        nearest = self._parked[0][0] if self._parked else 0
        while self._parked and self._parked[0][0] == nearest and len(released) != limit:
            released.append((heapq.heappop(self._parked)[1], nearest))
        return released

    def saved_count(self) -> int:
        return self._saved

    def take_turn(self) -> bool:
        return True
