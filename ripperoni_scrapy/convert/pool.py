"""A process pool in which a call that hangs or kills its worker fails alone.

The standard library's pool breaks as a whole when one worker dies, and cannot time a call out.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, TypeVar, cast

from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.processes import start_module

Result = TypeVar("Result")

_MOST_WORKERS_BY_DEFAULT = 8  # one reactor cannot feed more
_LONGEST_START = 600
_TUNING = {
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would hand each page's memory back to the system, and fault it in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


def default_size() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS_BY_DEFAULT)


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], timeout: float) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._start()
        assert self._process and self._process.stdin and self._process.stdout
        started = time.monotonic()
        try:
            self._process.stdin.write(pickle.dumps((function, arguments, timeout)))
            self._process.stdin.flush()
            result, error = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            if time.monotonic() - started >= timeout:
                raise PageError(f"conversion took more than {timeout:g} s") from None
            raise PageError("conversion killed its worker process") from None
        if error:
            raise error
        return result

    def _start(self) -> None:
        self.stop()
        self._process = start_module("ripperoni_scrapy.convert.worker", _TUNING)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


class Pool:
    """Workers start when first needed."""

    def __init__(self, size: int | None) -> None:
        self.size = size or default_size()
        self._threads = ThreadPoolExecutor(self.size)
        self._workers = [_Worker() for _ in range(self.size)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def warm_up(self, count: int) -> None:
        """Start that many workers now. They load what they need as they start."""
        for _ in range(count):
            self.submit(bool, timeout=_LONGEST_START)

    def submit(self, function: Callable[..., Result], *arguments: Any, timeout: float) -> Future[Result]:
        return self._threads.submit(self._call, function, arguments, timeout)

    def _call(self, function: Callable[..., Result], arguments: tuple[Any, ...], timeout: float) -> Result:
        worker = self._idle.get()
        try:
            return cast("Result", worker.call(function, arguments, timeout))
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.stop()
