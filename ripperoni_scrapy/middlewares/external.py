"""These middlewares give an external spider a true mirror. Neither acts before that spider asks for one."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.run import item_fields
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.external import ExternalRun
from ripperoni_scrapy.run.saver import ItemSaver


class _ExternalMiddleware:
    def __init__(self, external: ExternalRun, saver: ItemSaver) -> None:
        self._external = external
        self._saver = saver

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        if run.external is None:
            raise NotConfigured
        return cls(run.external, run.saver)


class ExternalDownloaderMiddleware(_ExternalMiddleware):
    def process_response(self, request: Request, response: Response) -> Response:
        self._external.note_absence(request, response)
        return response


class ExternalSpiderMiddleware(_ExternalMiddleware):
    """This middleware tells the pipelines where each page came from. Of an unchanged page, only the requests go on."""

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        is_unchanged = response is not None and meta.UNCHANGED in response.flags
        if response is not None and response.request and response.meta.get(meta.REVALIDATE) and not is_unchanged:
            await self._external.keep_for_replay(response.request, response)
        async for output in result:
            if is_unchanged and not isinstance(output, Request):
                continue
            if self._saver.takes(output) and item_fields.body_of(output):
                self._saver.attach(output, item_fields.source_of(output, response))
            yield output
