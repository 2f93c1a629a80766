"""Collect what has gone wrong with a run as a whole. Any fault makes it exit with 1."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest

from ripperoni_scrapy.errors import SetupError, StorageError
from ripperoni_scrapy.logs import logger

ABORTED = "ripperoni_error"
"""The spider closes with this reason when a fault aborts the run."""


class Faults:
    def __init__(self, crawler: Crawler, *, stops_crawl: bool) -> None:
        self._crawler = crawler
        self._stops_crawl = stops_crawl
        self._messages: dict[str, None] = {}
        self._closing: asyncio.Future[None] | None = None
        self.is_stopping = False

    def add(self, message: str) -> None:
        self._messages[message] = None

    @property
    def messages(self) -> list[str]:
        return list(self._messages)

    def add_internal(self, error: Exception) -> None:
        logger.error("An error in Ripperoni", exc_info=error)
        self.add("The run met an internal error; its traceback is above.")

    def abort(self, message: str) -> None:
        """Stop saving pages. An external spider's crawl goes on to its end all the same."""
        if self.is_stopping:
            return
        self.is_stopping = True
        self.add(message)
        if not self._stops_crawl:
            logger.warning("No pages are saved from here on: %s", message)
        else:
            self._closing = asyncio.ensure_future(self._crawler.engine.close_spider_async(reason=ABORTED, error=True))

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Turn an exception into a fault, since Scrapy would only log it and exit with 0.

        A ledger or a folder that cannot be used aborts the run.
        """
        try:
            yield
        except (StorageError, SetupError) as error:
            self.abort(str(error))
        except CloseSpider, IgnoreRequest:
            raise
        except Exception as error:
            self.add_internal(error)

    def report(self) -> None:
        for message in self._messages:
            logger.error("%s", message)
        self._set_exit_status()
        self._crawler.signals.connect(self._set_exit_status, signals.engine_stopped)  # Scrapy may yet overwrite it

    def _set_exit_status(self) -> None:
        if self._messages:
            self._crawler.stats.set_value("finish_reason_error", True)
