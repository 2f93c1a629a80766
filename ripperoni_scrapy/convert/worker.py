"""A worker: it runs the calls that arrive on its socket, until its parent goes away."""

import faulthandler
import os
import pickle
import signal
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn
lazy import ctypes
lazy import resource

from ripperoni_scrapy.errors import PageError, RipperoniError
from ripperoni_scrapy.processes import leave_signals_and_output, spare_the_collector, start_module

MAX_MEMORY = 6 * 1024**3
LENGTH = struct.Struct("!Q")
"""It goes before each reply."""

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def can_fork() -> bool:
    """Any other thread, also a native one, might hold a lock that the child would wait on for ever."""
    tasks = Path("/proc/self/task")
    return sys.platform == "linux" and tasks.is_dir() and len(list(tasks.iterdir())) == 1


def start_worker(*, by_fork: bool) -> tuple[socket.socket, Callable[[], None]]:
    """The way to it, and the function that ends it."""
    ours, theirs = socket.socketpair()
    with theirs:
        return ours, cache(_fork(theirs) if by_fork else _spawn(theirs))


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


def _fork(connection: socket.socket) -> Callable[[], None]:
    sys.stdout.flush()
    pid = os.fork()
    if pid == 0:
        try:
            _forget_parent(connection)
            _serve(connection)
        finally:
            os._exit(1)

    def kill() -> None:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    return kill


def _forget_parent(connection: socket.socket) -> None:
    """Its lock, ledger and sockets must close when it does. Their numbers stay taken, since objects hold them."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in {int(path.name) for path in Path("/proc/self/fd").iterdir()} - {2, connection.fileno()}:
        os.dup2(nothing, number)


def _tune() -> None:
    spare_the_collector()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or it starts threads as it loads, which spin
    if sys.platform == "linux":
        with suppress(OSError):  # waking a worker must not take the core from the reactor, which feeds all of them
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        present, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or present > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))
        # glibc would hand each page's memory back to the system, and fault it in again for the next.
        if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
            set_option(_M_MMAP_THRESHOLD, 32 << 20)
            set_option(_M_TRIM_THRESHOLD, 64 << 20)


def _serve(connection: socket.socket) -> NoReturn:
    leave_signals_and_output()
    _tune()
    calls, silence = connection.makefile("rb"), os.open(os.devnull, os.O_WRONLY)
    with suppress(EOFError, ConnectionError, pickle.UnpicklingError):
        while True:
            function, arguments, timeout = pickle.load(calls)
            # This watchdog is a C thread, so it also ends a call that hangs outside Python.
            faulthandler.dump_traceback_later(timeout, exit=True, file=silence)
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
