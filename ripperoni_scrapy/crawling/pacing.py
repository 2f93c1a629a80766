"""When the next request to a host may start."""

import asyncio
import time
from collections import Counter, deque
from typing import Protocol

from ripperoni_scrapy.crawling.concurrency import Allowance

POLL_SECONDS = 0.02
"""A request that finds all of a host's places taken tries again after this long."""


class Clock(Protocol):
    """A clock keeps what all the workers of a run must agree on about each host."""

    def try_start(self, host: str, interval: float, limit: int) -> float:
        """Start a request, `interval` after the last and as one of `limit` at most, or say how long to wait."""

    def finish(self, host: str) -> None: ...

    def hold(self, host: str, seconds: float) -> None: ...

    def under_way(self, host: str) -> int: ...

    def allowance(self, host: str) -> Allowance: ...

    def set_allowance(self, host: str, allowance: Allowance) -> None: ...


class LocalClock:
    def __init__(self) -> None:
        self._last_start: dict[str, float] = {}
        self._held_until: dict[str, float] = {}
        self._under_way: Counter[str] = Counter()
        self._allowances: dict[str, Allowance] = {}

    def try_start(self, host: str, interval: float, limit: int) -> float:
        now = time.monotonic()
        due = max(self._last_start.get(host, -interval) + interval, self._held_until.get(host, 0))
        if due > now:
            return due - now
        if self._under_way[host] >= limit:
            return POLL_SECONDS
        self._last_start[host] = now
        self._under_way[host] += 1
        return 0

    def finish(self, host: str) -> None:
        self._under_way[host] -= 1

    def hold(self, host: str, seconds: float) -> None:
        self._held_until[host] = max(self._held_until.get(host, 0), time.monotonic() + seconds)

    def under_way(self, host: str) -> int:
        return self._under_way[host]

    def allowance(self, host: str) -> Allowance:
        return self._allowances.get(host, Allowance())

    def set_allowance(self, host: str, allowance: Allowance) -> None:
        self._allowances[host] = allowance


class Places:
    """This is a semaphore whose limit can change. It keeps a process's requests in line, so that few need to poll."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._taken = 0
        self._line: deque[asyncio.Future[None]] = deque()

    async def take(self) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._line.append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.give_back()
            raise

    def give_back(self) -> None:
        self._taken -= 1
        self._admit()

    def _admit(self) -> None:
        while self._line and self._taken < self.limit:
            turn = self._line.popleft()
            if not turn.cancelled():
                self._taken += 1
                turn.set_result(None)
