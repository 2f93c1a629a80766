"""Let a host's answers decide how many requests it gets at a time.

Each timely answer adds a request, and each late one takes a request away. So the number doubles with each round trip
to a server that keeps up, and a single slow page costs one request for a moment.
"""

import asyncio
import time
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

MOST_REQUESTS = 16
_FIRST_REQUESTS = 2
FEW_REQUESTS = 4
"""Hardly any server minds this many."""
_ANSWERS_TO_LIFT_CEILING = 32

_CALM_ANSWERS_KEPT = 12
_USUAL_QUANTILE = 0.7
"""It lies above the median, so that most answers of an erratic server are still timely."""
_LATE_FACTOR = 1.15
_QUICK_FACTOR = 0.75
_QUICK_ANSWERS_TO_START_OVER = 24
_NEGLIGIBLE_SECONDS = 0.003


class Allowance(NamedTuple):
    """A host gets `limit` requests at a time, which may grow as far as `ceiling`."""

    limit: int = _FIRST_REQUESTS
    ceiling: float = MOST_REQUESTS

    def halved(self) -> Allowance:
        return Allowance(max(1, self.limit // 2), self.ceiling)

    def kept_below(self, too_many: int, *, is_repeated: bool) -> Allowance:
        """Return an allowance that comes back to `too_many` only slowly, since a page that keeps failing is lost.

        One failure may be chance, so it leaves a host a few requests.
        """
        fewest = 1 if is_repeated else FEW_REQUESTS
        ceiling = min(self.ceiling, max(fewest, too_many // 2))
        return Allowance(min(self.limit, int(ceiling)), ceiling)


class Timing(NamedTuple):
    kind: Hashable
    """Only answers of one kind are compared, since a 304 or an image says nothing about the cost of a page."""
    seconds: float
    under_way: int
    """The host had this many of our requests when this one started, itself included."""
    is_awaited: bool
    """Other requests are waiting for a place."""


class Stopwatch:
    """This tells a slow server from our own busy event loop, by a timer that is due when the answer is."""

    def __init__(self, usual_seconds: float) -> None:
        self._usual_seconds = usual_seconds
        self._due = time.monotonic() + usual_seconds
        self._rang: float | None = None
        self._timer = asyncio.get_running_loop().call_later(usual_seconds, self._ring)

    def _ring(self) -> None:
        self._rang = time.monotonic()

    def servers_share(self, seconds: float) -> float:
        """Return how much of a response's time was the server's."""
        self._timer.cancel()
        lag = max(0, (self._rang or time.monotonic()) - self._due)
        # A loop that kept the timer waiting did so twice to the request: to send it, and to read its answer.
        return max(seconds - 2 * lag, min(seconds, self._usual_seconds))


class _UsualTime:
    """This is how long one kind of answer takes when our own requests do not queue at the host."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._calm = deque([seconds], maxlen=_CALM_ANSWERS_KEPT)
        self._quick_in_a_row = 0

    def note(self, seconds: float, *, is_calm: bool) -> None:
        is_quick = seconds + _NEGLIGIBLE_SECONDS < self.seconds * _QUICK_FACTOR
        self._quick_in_a_row = self._quick_in_a_row + 1 if is_quick else 0
        if self._quick_in_a_row == _QUICK_ANSWERS_TO_START_OVER:
            # The pages have become lighter, so the old time would hide a queue. All are late until one comes calmly.
            self._calm.clear()
            self.seconds = 0
        elif is_calm:
            # Two quicker answers in a row count at once, or a server that has warmed up would hide a queue.
            latest = max(seconds, self._calm[-1]) if self._calm else seconds
            self._calm.append(seconds)
            self.seconds = min(latest, sorted(self._calm)[int(_USUAL_QUANTILE * (len(self._calm) - 1))])


class Pace:
    """A host's pace judges each of its answers as timely or late."""

    def __init__(self, most: int = MOST_REQUESTS) -> None:
        self._most = most
        self._usual_times: dict[Hashable, _UsualTime] = {}
        self.usual_seconds = 0.0
        """An answer of the kind that came last takes this long."""

    def adjust(self, allowance: Allowance, timing: Timing) -> Allowance:
        usual = self._usual_times.get(timing.kind) or _UsualTime(timing.seconds)
        limit = allowance.limit
        if timing.seconds > usual.seconds * _LATE_FACTOR + _NEGLIGIBLE_SECONDS:
            # By Little's law the server was working on this many, and the others were queued. One fewer drains those.
            served = int(timing.under_way * usual.seconds / timing.seconds)
            if limit > max(1, served - 1):
                limit -= 1
        elif timing.is_awaited or limit < FEW_REQUESTS:  # a limit that is not used up says little about the server
            limit += 1
        ceiling = min(allowance.ceiling + 1 / _ANSWERS_TO_LIFT_CEILING, self._most)
        limit = min(limit, int(ceiling))
        if timing.kind in self._usual_times:
            # An answer is calm if its request went alone, or among half of what the host has since proved to take.
            usual.note(timing.seconds, is_calm=timing.under_way <= max(1, limit // 2))
        self._usual_times[timing.kind] = usual
        self.usual_seconds = usual.seconds
        return Allowance(limit, ceiling)
