"""Shorten the start of a process that does nothing but crawl with the bundled project."""

import atexit
import gc
import importlib
import sys

from ripperoni_scrapy.convert.worker import start_early
from ripperoni_scrapy.processes import keep_freed_memory, spare_the_collector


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
