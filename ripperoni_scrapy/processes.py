"""Start and set up the processes that are ours."""

import gc
import os
import signal
import subprocess
import sys
lazy import ctypes

# These are the numbers of two options of glibc's `mallopt`.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def start_module(name: str, *, inherits: int | None = None) -> subprocess.Popen[bytes]:
    """Run a module in a child process, with pipes for its standard input and output.

    The child has a session of its own, so it does not get the terminal's Ctrl-C. On POSIX it is passed the file
    descriptor `inherits`.
    """
    # The search path brings along a project's own modules, and the egg that Scrapyd runs.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
    python = sys.executable
    if sys.platform == "win32" and sys.prefix != sys.base_prefix:
        # There a virtual environment's python.exe only launches the real one, as a further process. A socket is shared
        # with one process id, so start the real one, and tell it of the environment as the launcher would.
        python = vars(sys)["_base_executable"]
        environment["__PYVENV_LAUNCHER__"] = sys.executable
    descriptors = []
    if inherits is not None and os.name == "posix":
        descriptors.append(inherits)
    return subprocess.Popen(
        [python, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        pass_fds=descriptors,
        start_new_session=True,
    )


def leave_signals_and_output() -> None:
    """Set a child process up: ignore Ctrl-C, and send its standard output to standard error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    os.dup2(2, 1)  # a print() in a user's rule must not mix with answers or Markdown


def spare_the_collector() -> None:
    """Tune the garbage collector for a process that only crawls.

    What is loaded by now need not be searched for garbage, even at exit.
    """
    gc.freeze()
    gc.set_threshold(20_000, 5, 5)
    gc.enable()


def keep_freed_memory() -> None:
    """Keep glibc from handing each page's memory back to the system, only to fault it in again for the next."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, 32 * 1024**2)
        set_option(_M_TRIM_THRESHOLD, 64 * 1024**2)
