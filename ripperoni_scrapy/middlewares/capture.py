"""RIPPERONI_CAPTURE: save the pages that an unchanged spider fetches."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.items import PageItem
from ripperoni_scrapy.pipelines import ConvertPipeline, ImagesPipeline, JsonWriterPipeline, MarkdownWriterPipeline
from ripperoni_scrapy.responses import is_html
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.item_fields import body_of, source_of
from ripperoni_scrapy.run.saver import ItemSaver
from ripperoni_scrapy.store.states import LeftOut, Reason


class CaptureMiddleware:
    def __init__(self, crawler: Crawler, saver: ItemSaver, faults: Faults) -> None:
        self._crawler = crawler
        self._saver = saver
        self._faults = faults

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        if not run.options.capture or run.bundled:
            raise NotConfigured
        return cls(crawler, run.saver, run.faults)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        has_page = False
        try:
            async for output in result:
                has_page = has_page or self._saver.takes(output)
                yield output
        except Exception:
            await self._capture(response)
            raise
        if not has_page:
            await self._capture(response)

    def process_spider_exception(self, response: Response | None, exception: Exception) -> AsyncIterator[Any] | None:
        """Capture the page of a callback that is no generator, and so raises before there is any output to watch."""

        async def capture_and_raise() -> AsyncIterator[Any]:
            await self._capture(response)
            raise exception
            yield  # it makes this function a generator

        if response is None or response.status != 200:
            return None
        return capture_and_raise()

    async def _capture(self, response: Response | None) -> None:
        """Send the page straight through our own pipelines, so that the project's pipelines and feeds never see it."""
        if response is None or response.status != 200 or not is_html(response):
            return
        if meta.UNCHANGED in response.flags or meta.CHECK in response.meta:
            return
        page = PageItem.from_response(response)
        if body_of(page):
            self._saver.attach(page, source_of(page, response))
        for step in (ConvertPipeline, ImagesPipeline, MarkdownWriterPipeline, JsonWriterPipeline):
            pipeline: Any = self._crawler.get_item_pipeline(step)
            if pipeline:
                page = await pipeline.process_item(page)
        with self._faults.catching():
            self._saver.leave(page, LeftOut(Reason.NOT_WRITTEN))
