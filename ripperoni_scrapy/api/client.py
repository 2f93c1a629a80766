"""Start a process that crawls, send it calls and read its answers."""

import atexit
import itertools
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from ripperoni_scrapy.api.messages import Call
from ripperoni_scrapy.errors import RipperoniError, SetupError
from ripperoni_scrapy.processes import start_module

_SECONDS_TO_STOP = 10


class Host:
    """A host process takes any number of calls at once, and ends when it is told to or when this process does."""

    def __init__(self) -> None:
        self._process = start_module("ripperoni_scrapy.api.host")
        self._owner = os.getpid()
        self._pending: dict[int, Future[Any]] = {}
        self._numbers = itertools.count()
        self._lock = threading.RLock()
        self.takes_calls = True
        self._reader = threading.Thread(target=self._read_answers, daemon=True)
        self._reader.start()
        atexit.register(self.stop)

    def submit(self, call: Call) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            number = next(self._numbers)
            try:
                message = pickle.dumps((number, pickle.dumps(call)))  # one that cannot be loaded fails alone
            except (pickle.PicklingError, AttributeError, TypeError) as error:
                raise SetupError(f"a keyword's value cannot be handed to the crawl's process: {error}") from None
            self._pending[number] = future
            self._send(message)
        return future

    def retire(self) -> None:
        """Let the process end once it has answered every call."""
        with self._lock:
            self.takes_calls = False
            if not self._pending:
                self.interrupt()

    def interrupt(self) -> None:
        """Stop the process's crawls, as Ctrl-C does."""
        with self._lock:
            self.takes_calls = False
            self._send(pickle.dumps(None))

    def stop(self) -> None:
        if self._owner == os.getpid():
            self.interrupt()
            self._reader.join(_SECONDS_TO_STOP)
            self._process.kill()

    def _send(self, message: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has ended, and the reader says so
            self._process.stdin.write(message)
            self._process.stdin.flush()

    def _read_answers(self) -> None:
        assert self._process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError, subprocess.SubprocessError), self._process:
            while True:
                self._answer(*pickle.load(self._process.stdout))
        atexit.unregister(self.stop)
        with self._lock:
            self.takes_calls = False
            message = f"the crawl's process ended with status {self._process.returncode}"
            for number in list(self._pending):
                self._answer(number, RipperoniError(message))

    def _answer(self, number: int, result: Any) -> None:
        with self._lock:
            future = self._pending.pop(number)
            if not self.takes_calls:
                self.retire()
        if isinstance(result, Exception):
            future.set_exception(result)
        else:
            future.set_result(result)


class SharedHost:
    """All fetches share one host, so that only the first waits for Scrapy to load. A stale host is replaced."""

    def __init__(self) -> None:
        self._forget()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._host: Host | None = None
        self._surroundings: object = None
        self._lock = threading.Lock()

    def submit(self, call: Call) -> Future[Any]:
        surroundings = os.getcwd(), dict(os.environ), list(sys.path)  # noqa: PTH109  (proxies, certificates, plug-ins)
        with self._lock:
            if self._host is None or not self._host.takes_calls or surroundings != self._surroundings:
                if self._host:
                    self._host.retire()
                self._host = Host()
                self._surroundings = surroundings
            return self._host.submit(call)
