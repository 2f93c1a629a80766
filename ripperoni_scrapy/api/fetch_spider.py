"""Run the `pages` spider on one URL, and hand its page back in place of saving it."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.errors import FetchError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.signals import page_settled
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.spiders import PagesSpider
from ripperoni_scrapy.store.store import Store


class FetchSpider(PagesSpider):
    name = "fetch"
    arguments = ("urls",)
    _fetched: tuple[Source, Page] | None = None
    _error: FetchError | None = None

    def make_walk(self, store: Store, frontier: Frontier, options: Options) -> Walk:
        self.crawler.signals.connect(self._note_outcome, page_settled)
        return super().make_walk(store, frontier, options)

    def _note_outcome(self, reason: str | None, status: int | None) -> None:
        """Keep the last outcome, which is that of the end of any redirects."""
        self._error = FetchError(self._urls[0], reason or "", status)

    async def _parse_page(
        self, response: Response, source: Source, page: Page, kwargs: dict[str, Any]
    ) -> AsyncIterator[Any]:
        self._fetched = source, page
        return
        yield  # it makes this method a generator

    def result(self, faults: list[str]) -> tuple[Source, Page]:
        if self._fetched:
            return self._fetched
        raise self._error or FetchError(self._urls[0], " ".join(faults))
