"""Shorten the start of a process that does nothing but crawl with the bundled project."""

import atexit
import gc
import importlib
import sys
from pathlib import Path

from ripperoni_scrapy.convert.worker import start_early
from ripperoni_scrapy.processes import keep_freed_memory, spare_the_collector


def is_scrapy_program() -> bool:
    """Return whether this process is the `scrapy` command, and not a program that uses Scrapy."""
    main = sys.modules["__main__"].__spec__
    is_module = main is not None and main.name in ("scrapy.__main__", "scrapy.cmdline")
    return is_module or Path(sys.argv[0]).name.lower() in ("scrapy", "scrapy.exe")


def hasten_start() -> None:
    """Call this as early as possible, since most of a small crawl's time goes to imports."""
    spare_the_collector()
    atexit.register(gc.freeze)  # the last collection would only free what is about to go anyway
    keep_freed_memory()
    start_early()
    # Scrapy needs tldextract for cookies. That brings along an HTTP client, for a download that is never made.
    _import_without_its_imports("tldextract.tldextract")


def _import_without_its_imports(name: str) -> None:
    before = sys.get_lazy_imports()
    sys.set_lazy_imports("all")
    try:
        importlib.import_module(name)
    finally:
        sys.set_lazy_imports(before)
