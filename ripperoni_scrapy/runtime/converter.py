"""The reactor's side of the worker pool."""

from __future__ import annotations

import asyncio
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy.convert.conversion import Conversion, convert_page
from ripperoni_scrapy.convert.pool import Pool
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.items import is_xhtml, text_of
from ripperoni_scrapy.options import Options

_QUEUED_PER_WORKER = 16


class Converter:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        self._crawler = crawler
        self._options = options.without_secrets()
        is_scrapyd_job = hasattr(crawler.spider, "_job")  # Scrapyd fills the cores with jobs
        self._pool = Pool(options.workers or (1 if is_scrapyd_job else None), options.convert_timeout)
        self._waiting = 0
        self._has_paused_engine = False
        self._by_response: WeakKeyDictionary[Response, Conversion | str] = WeakKeyDictionary()

    def warm_up(self) -> None:
        """Start the workers while the first page is on its way."""
        for _ in range(self._pool.size):
            self._pool.submit(convert_page, "<p>text</p>", None, False, self._options)

    async def convert(self, html: str | bytes, url: str, *, xhtml: bool) -> Conversion:
        """Raises PageError. Scrapy holds back by bytes, not by pages, so a long queue pauses the engine."""
        engine, limit = self._crawler.engine, _QUEUED_PER_WORKER * self._pool.size
        self._waiting += 1
        if self._waiting > limit and not engine.paused:
            self._has_paused_engine = True
            engine.pause()
        try:
            return await asyncio.wrap_future(self._pool.submit(convert_page, html, url, xhtml, self._options))
        finally:
            self._waiting -= 1
            if self._has_paused_engine and self._waiting <= limit // 2:
                self._has_paused_engine = False
                engine.unpause()

    async def read(self, response: Response, url: str) -> Conversion:
        """`convert`, once for each response however many components ask."""
        if response not in self._by_response:
            try:
                self._by_response[response] = await self.convert(text_of(response), url, xhtml=is_xhtml(response))
            except PageError as error:
                self._by_response[response] = str(error)
        if isinstance(result := self._by_response[response], str):
            raise PageError(result)
        return result

    def close(self) -> None:
        self._pool.close()
