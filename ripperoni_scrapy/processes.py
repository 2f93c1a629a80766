"""Start one of our modules as a process that talks in pickles on its standard input and output."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from typing import BinaryIO


def start_module(name: str, defaults: Mapping[str, str] = {}) -> subprocess.Popen[bytes]:
    # The search path brings along a project's own modules, and the egg that Scrapyd runs.
    environment = {**defaults, **os.environ, "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
    command, pipe = [sys.executable, "-P", "-m", name], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)


def take_over_output() -> BinaryIO:
    """In that process: the way back to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a print() in a user's rule must not corrupt them
    return answers
