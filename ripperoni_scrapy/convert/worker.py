"""A worker: it runs the calls that arrive on standard input, until its parent goes away."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import sys

from ripperoni_scrapy.errors import PageError, RipperoniError
from ripperoni_scrapy.processes import take_over_output

MAX_MEMORY = 6 * 1024**3


def _cap_memory() -> None:
    if sys.platform == "linux":  # elsewhere this limit is missing, or is not enforced
        import resource

        present, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or present > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))


def main() -> None:
    _cap_memory()
    results = take_over_output()
    gc.set_threshold(50_000)
    import ripperoni_scrapy.convert.converters  # noqa: F401  (ahead of the first page)

    silence = os.open(os.devnull, os.O_WRONLY)
    try:
        while True:
            function, arguments, timeout = pickle.load(sys.stdin.buffer)
            # This watchdog is a C thread, so it also ends a call that hangs outside Python.
            faulthandler.dump_traceback_later(timeout, exit=True, file=silence)
            try:
                reply = pickle.dumps((function(*arguments), None))
            except RipperoniError as error:
                reply = pickle.dumps((None, error))
            except MemoryError:
                reply = pickle.dumps((None, PageError(f"conversion needs more than {MAX_MEMORY >> 30} GiB of memory")))
            except Exception as error:
                reply = pickle.dumps((None, PageError(f"conversion failed: {error!r:.200}")))
            faulthandler.cancel_dump_traceback_later()
            results.write(reply)
            results.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


main()
