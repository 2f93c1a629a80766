"""RIPPERONI_CAPTURE: save the pages that an unchanged spider fetches."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ripperoni_scrapy.component import Component
from ripperoni_scrapy.items import PageItem, is_html, is_page
from ripperoni_scrapy.pipelines import ConvertPipeline, ImagesPipeline, JsonWriterPipeline, MarkdownWriterPipeline


class CaptureMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.options.capture or self.run.walk:
            raise NotConfigured

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        has_page = False
        try:
            async for output in result:
                has_page = has_page or is_page(output)
                yield output
        except Exception:
            await self._capture(response)
            raise
        if not has_page:
            await self._capture(response)

    def process_spider_exception(self, response: Response | None, exception: Exception) -> AsyncIterator[Any] | None:
        """A callback that is no generator raises before there is any output to watch."""

        async def capture_and_raise() -> AsyncIterator[Any]:
            await self._capture(response)
            raise exception
            yield

        return capture_and_raise() if response is not None and response.status == 200 else None

    async def _capture(self, response: Response | None) -> None:
        """Straight through our own pipelines, so that the project's pipelines and feeds never see the page."""
        if response is None or response.status != 200 or not is_html(response):
            return
        page = PageItem.from_response(response)
        for step in (ConvertPipeline, ImagesPipeline, MarkdownWriterPipeline, JsonWriterPipeline):
            pipeline: Any = self.crawler.get_item_pipeline(step)
            if pipeline:
                page = await pipeline.process_item(page)
        self.run.item_left(page)
