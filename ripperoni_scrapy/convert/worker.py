"""Run the calls that arrive on a worker's socket, until its parent goes away."""

import faulthandler
import importlib
import os
import pickle
import signal
import socket
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn
lazy import resource

from ripperoni_scrapy.errors import PageError, RipperoniError
from ripperoni_scrapy.processes import keep_freed_memory, leave_signals_and_output, spare_the_collector, start_module

MAX_MEMORY = 6 * 1024**3
LENGTH = struct.Struct("!Q")
"""Each reply is preceded by its length, in this format."""

_STDERR = 2


type Started = tuple[socket.socket, Callable[[], None]]
"""This is the socket that leads to a worker, and a function that kills it."""

_started_early: list[Started] = []


def can_fork() -> bool:
    """Return whether this process is on Linux and has only one thread.

    Any other thread, also a native one, might hold a lock that the child would wait on for ever.
    """
    tasks = Path("/proc/self/task")
    return sys.platform == "linux" and tasks.is_dir() and len(list(tasks.iterdir())) == 1


def start_early() -> None:
    """Fork the first worker ahead of its pool, so that it loads the converter while this process loads the crawler."""
    if can_fork() and not _started_early:
        _started_early.append(start_worker(by_fork=True, loads_ahead=True))


def start_worker(*, by_fork: bool, loads_ahead: bool) -> Started:
    """Start a worker. If more than one loaded the converter ahead, they would take the crawler's core."""
    if _started_early:
        return _started_early.pop()
    ours, theirs = socket.socketpair()
    with theirs:
        kill = _fork(theirs, loads_ahead) if by_fork else _spawn(theirs)
    return ours, cache(kill)  # only the first call kills, since the process id may be reused


def _spawn(connection: socket.socket) -> Callable[[], None]:
    process = start_module(__name__, inherits=connection.fileno())
    assert process.stdin
    with process.stdin:
        if sys.platform == "win32":
            pickle.dump(connection.share(process.pid), process.stdin)
        else:
            pickle.dump(connection.fileno(), process.stdin)

    def kill() -> None:
        with process:
            process.kill()

    return kill


def _fork(connection: socket.socket, loads_ahead: bool) -> Callable[[], None]:
    sys.stdout.flush()
    pid = os.fork()
    if pid == 0:
        try:
            _forget_parent(connection)
            _serve(connection, loads_ahead=loads_ahead)
        finally:
            os._exit(1)

    def kill() -> None:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    return kill


def _forget_parent(connection: socket.socket) -> None:
    """Drop the signal handling and the open files that a fork has inherited.

    The parent's lock, ledger and sockets must close when it ends. Their numbers stay taken, since objects hold them.
    """
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    nothing = os.open(os.devnull, os.O_RDWR)
    descriptors = {int(path.name) for path in Path("/proc/self/fd").iterdir()}
    for number in descriptors - {_STDERR, connection.fileno()}:
        os.dup2(nothing, number)


def _tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or it starts threads as it loads, which spin
    spare_the_collector()
    if sys.platform == "linux":
        with suppress(OSError):  # waking a worker must not take the core from the reactor, which feeds all of them
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        present, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or present > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))
    keep_freed_memory()


def _load_ahead() -> None:
    """Load the converter while the first page is on its way. The model loads beside it, as that page may need none."""
    importlib.import_module("ripperoni_scrapy.convert.html")
    threading.Thread(target=importlib.import_module, args=["ripperoni_scrapy.html.content.scoring"]).start()


def _serve(connection: socket.socket, *, loads_ahead: bool = False) -> NoReturn:
    leave_signals_and_output()
    _tune_process()
    if loads_ahead:
        _load_ahead()
    calls = connection.makefile("rb")
    devnull = os.open(os.devnull, os.O_WRONLY)
    with suppress(EOFError, ConnectionError, pickle.UnpicklingError):
        while True:
            function, arguments, timeout = pickle.load(calls)
            # This watchdog is a C thread, so it also ends a call that hangs outside Python.
            faulthandler.dump_traceback_later(timeout, exit=True, file=devnull)
            reply = _reply_to(function, arguments)
            faulthandler.cancel_dump_traceback_later()
            connection.sendall(LENGTH.pack(len(reply)) + reply)
    os._exit(0)


def _reply_to(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((function(*arguments), None))
    except RipperoniError as error:
        return pickle.dumps((None, error))
    except MemoryError:
        return pickle.dumps((None, PageError(f"conversion needs more than {MAX_MEMORY >> 30} GiB of memory")))
    except Exception as error:
        return pickle.dumps((None, PageError(f"conversion failed: {error!r:.200}")))


if __name__ == "__main__":
    handle = pickle.load(sys.stdin.buffer)
    if sys.platform == "win32":
        _serve(socket.fromshare(handle))
    else:
        _serve(socket.socket(fileno=handle))
