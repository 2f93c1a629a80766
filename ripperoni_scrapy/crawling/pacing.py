"""When the next request to a host may start."""

import time
from typing import Protocol


class Clock(Protocol):
    def try_start(self, host: str, interval: float, limit: int) -> float:
        """Start a request, `interval` after the last and as one of `limit` at most, or say how long to wait."""

    def finish(self, host: str) -> None: ...

    def hold(self, host: str, seconds: float) -> None: ...


class LocalClock:
    """The caller's semaphore already keeps to the limit within one process."""

    def __init__(self) -> None:
        self._last_start: dict[str, float] = {}
        self._held_until: dict[str, float] = {}

    def try_start(self, host: str, interval: float, limit: int) -> float:
        now = time.monotonic()
        due = max(self._last_start.get(host, -interval) + interval, self._held_until.get(host, 0))
        if due > now:
            return due - now
        self._last_start[host] = now
        return 0

    def finish(self, host: str) -> None:
        """Do nothing, since this clock does not count the requests under way."""

    def hold(self, host: str, seconds: float) -> None:
        self._held_until[host] = max(self._held_until.get(host, 0), time.monotonic() + seconds)
