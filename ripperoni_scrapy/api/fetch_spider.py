"""The `pages` spider on one URL, with its page handed back in place of being saved."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.errors import FetchError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.spiders import PagesSpider
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import explain
from ripperoni_scrapy.store.store import Store


class FetchSpider(PagesSpider):
    name = "fetch"
    arguments = ("urls",)
    _fetched: tuple[Source, Page] | None = None
    _last: PageRecord | None = None

    def make_policy(self, store: Store, frontier: Frontier, options: Options) -> Policy:
        store.listeners.append(self._note)
        return super().make_policy(store, frontier, options)

    def _note(self, record: PageRecord) -> None:
        self._last = record

    async def _parse_page(
        self, response: Response, source: Source, page: Page, kwargs: dict[str, Any]
    ) -> AsyncIterator[Any]:
        self._fetched = source, page
        return
        yield

    def result(self, faults: list[str]) -> tuple[Source, Page]:
        if self._fetched:
            return self._fetched
        if self._last is None:
            raise FetchError(self._urls[0], " ".join(faults))
        raise FetchError(self._urls[0], explain(self._last.state) or "", self._last.status)
