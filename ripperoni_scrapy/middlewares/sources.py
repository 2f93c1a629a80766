"""Tell the pipelines where the pages of another project's spider came from."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ripperoni_scrapy.extensions import Run
from ripperoni_scrapy.items import has_html, is_page, source_in
from ripperoni_scrapy.runtime.saver import ItemSaver


class SourceMiddleware:
    def __init__(self, saver: ItemSaver) -> None:
        self._saver = saver

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        if run.policy:
            raise NotConfigured
        return cls(run.saver)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            if is_page(output) and has_html(output):
                self._saver.attach(output, source_in(response, output))
            yield output
