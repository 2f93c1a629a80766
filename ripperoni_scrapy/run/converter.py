"""Hand pages from the reactor to the worker pool, and pause the engine while too many of them wait."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapy.crawler import Crawler

from ripperoni_scrapy.convert.converters import convert, time_allowed
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.pool import Pool
from ripperoni_scrapy.errors import DocumentError, PageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source

_QUEUED_PER_WORKER = 16


class Converter:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        self._crawler = crawler
        self._options = options.without_secrets()
        is_scrapyd_job = hasattr(crawler.spider, "_job")  # Scrapyd fills the cores with jobs
        default_size = 1 if is_scrapyd_job else None
        lent_pool: Pool | None = getattr(crawler.spider, "_pool", None)  # a process that runs many crawls lends one
        self._owns_pool = lent_pool is None
        self._pool = lent_pool or Pool(options.workers or default_size)
        self._waiting = 0
        self._has_paused_engine = False

    def warm_up(self) -> None:
        """Start the workers while the first page is on its way."""
        if self._owns_pool:
            self._pool.warm_up(self._pool.size)

    async def convert(self, source: Source) -> Page:
        """Convert the source in a worker, or raise PageError."""
        timeout = time_allowed(source, self._options)
        try:
            with self.in_backlog():
                return await self._pool.call(convert, source, self._options, seconds=timeout)
        except PageError as error:
            if source.is_document:
                raise DocumentError(str(error)) from None
            raise

    @contextmanager
    def in_backlog(self) -> Iterator[None]:
        """Count a page as waiting. Scrapy holds back by bytes, not by pages, so a long queue pauses the engine."""
        engine = self._crawler.engine
        limit = _QUEUED_PER_WORKER * self._pool.size
        self._waiting += 1
        if self._waiting > limit and not engine.paused:
            self._has_paused_engine = True
            engine.pause()
        try:
            yield
        finally:
            self._waiting -= 1
            if self._has_paused_engine and self._waiting <= limit // 2:
                self._has_paused_engine = False
                engine.unpause()

    def close(self) -> None:
        if self._owns_pool:
            self._pool.close()
