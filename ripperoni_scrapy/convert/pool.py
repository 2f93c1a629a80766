"""Run calls in a process pool on asyncio, where a call that hangs or kills its worker fails alone.

The standard library's pool breaks as a whole when one worker dies, cannot time a call out, and needs threads.
"""

import asyncio
import os
import pickle
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, cast

from ripperoni_scrapy.convert.worker import LENGTH, can_fork, start_worker
from ripperoni_scrapy.errors import PageError

_MAX_DEFAULT_WORKERS = 8  # one reactor cannot feed more
# A worker gets small calls ahead, so that it never waits for the loop. None should queue behind a large one.
_CALLS_AHEAD = 4
_BYTES_AHEAD = 1_000_000
_READ_SIZE = 1024 * 1024
_TIMED_OUT_SHARE = 0.9
"""A worker that dies after this share of a call's timeout is taken to have been ended by its watchdog."""


def default_size() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_WORKERS)


class _Call(NamedTuple):
    message: bytes
    timeout: float
    future: asyncio.Future[Any]


class _Worker(asyncio.Protocol):
    def __init__(self, pool: Pool, *, by_fork: bool) -> None:
        self._pool = pool
        self._socket, self._kill = start_worker(by_fork=by_fork, loads_ahead=pool.is_empty)
        self._connecting: asyncio.Task[Any] | None = None
        self._transport: asyncio.Transport | None = None
        self._received = bytearray()
        self._busy_since = 0.0
        self.calls: deque[_Call] = deque()

    @property
    def has_room(self) -> bool:
        return len(self.calls) < _CALLS_AHEAD and sum(len(call.message) for call in self.calls) < _BYTES_AHEAD

    def send(self, call: _Call) -> None:
        if not self.calls:
            self._busy_since = time.monotonic()
        self.calls.append(call)
        if self._transport:
            self._transport.write(call.message)
        elif self._connecting is None:
            loop = call.future.get_loop()
            self._connecting = loop.create_task(loop.create_connection(lambda: self, sock=self._socket))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        for call in self.calls:
            self._transport.write(call.message)

    def data_received(self, data: bytes) -> None:
        self._take_replies(data)
        self._pool.dispatch()

    def _take_replies(self, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= LENGTH.size:
            (length,) = LENGTH.unpack_from(received)
            end = LENGTH.size + length
            if len(received) < end:
                return
            result, error = pickle.loads(received[LENGTH.size : end])
            del received[:end]
            self._answer(result, error)

    def connection_lost(self, exc: Exception | None) -> None:
        self._kill()
        with suppress(OSError):  # a write may have failed with replies still unread, whose calls are not to blame
            while self.calls:
                data = self._socket.recv(_READ_SIZE)
                if not data:
                    break
                self._take_replies(data)
        if self.calls:
            timeout = self.calls[0].timeout
            is_late = time.monotonic() - self._busy_since >= timeout * _TIMED_OUT_SHARE
            cause = f"took more than {timeout:g} s" if is_late else "killed its worker process"
            self._answer(None, PageError(f"conversion {cause}"))
        self._pool.take_back(self)

    def _answer(self, result: Any, error: Exception | None) -> None:
        future = self.calls.popleft().future
        self._busy_since = time.monotonic()
        if future.cancelled():
            return
        if error:
            future.set_exception(error)
        else:
            future.set_result(result)

    def stop(self) -> None:
        self._kill()
        if self._connecting:
            self._connecting.cancel()
        if self._transport:
            self._transport.abort()
        else:
            self._socket.close()


class Pool:
    """A pool starts its workers when they are first needed. All calls must come from one loop."""

    def __init__(self, size: int | None) -> None:
        self.size = size or default_size()
        self._workers: list[_Worker] = []
        self._waiting: deque[_Call] = deque()

    @property
    def is_empty(self) -> bool:
        return not self._workers

    def warm_up(self, count: int) -> None:
        """Start that many workers now. At the start of a run a fork is safe, and is quicker than a new Python."""
        while len(self._workers) < count:
            self._workers.append(_Worker(self, by_fork=can_fork()))

    async def call[Result](self, function: Callable[..., Result], *arguments: Any, seconds: float) -> Result:
        """Return the result of a call in a worker. Raise `PageError` if it fails, or takes longer than `seconds`."""
        message = pickle.dumps((function, arguments, seconds))
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Call(message, seconds, future))
        self.dispatch()
        return await future

    def dispatch(self) -> None:
        while self._waiting:
            if len(self._workers) < self.size and all(worker.calls for worker in self._workers):
                self._workers.append(_Worker(self, by_fork=False))
            available = [worker for worker in self._workers if worker.has_room]
            if not available:
                return
            min(available, key=lambda worker: len(worker.calls)).send(self._waiting.popleft())

    def take_back(self, dead: _Worker) -> None:
        """Forget a dead worker, and put its unanswered calls at the front of the queue."""
        if dead in self._workers:
            self._workers.remove(dead)
            self._waiting.extendleft(reversed(dead.calls))
            self.dispatch()

    def close(self) -> None:
        while self._workers:
            worker = self._workers.pop()
            self._waiting += worker.calls
            worker.calls.clear()
            worker.stop()
        while self._waiting:
            self._waiting.pop().future.cancel()
