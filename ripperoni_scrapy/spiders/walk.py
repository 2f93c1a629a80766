"""Both bundled spiders turn a walk's visits into requests, and tell it what came back."""

import inspect
from collections.abc import AsyncIterator
from typing import Any, ClassVar

from scrapy import Request, Spider, signals
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.sitemaps import MAX_SITEMAP_SIZE
from ripperoni_scrapy.crawling.visits import Answer, DoneAlready, NoPage, PageAnswer, Unchanged, Visit
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.errors import RipperoniError
from ripperoni_scrapy.items import PageItem
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import visit_of
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.item_fields import name_of
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.spiders.arguments import as_count, reject_unknown
from ripperoni_scrapy.spiders.companions import Companions
from ripperoni_scrapy.spiders.sorting import ResponseSorter, sort_error
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason, Saved
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import page_url


class WalkSpider(Spider):
    """A subclass overrides `parse` to shape the items, and `request_for` to shape the requests."""

    arguments: ClassVar[tuple[str, ...]] = ("task", "max_pages")
    may_start_at_sitemap: ClassVar[bool] = False
    task: str | None = None
    max_pages: int | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._given = list(kwargs)

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Yield the item for an HTML page that is new or has changed."""
        yield PageItem.from_response(response)

    def parse_document(self, response: Response, **kwargs: Any) -> Any:
        """Yield the item for a PDF, office file or the like that is new or has changed."""
        yield PageItem.from_response(response)

    def request_for(self, url: str, depth: int) -> Request:
        # The walk follows redirects itself, to keep them in scope and to fetch each target once.
        own = {meta.VISIT: Visit(url, depth), "handle_httpstatus_all": True, "dont_redirect": True}
        return Request(url, self._on_response, errback=self._on_failure, meta=own, priority=-depth, dont_filter=True)

    # What a run asks of its spider.

    def check_arguments(self, credentials: Credentials) -> None:
        """Check and normalize the spider's arguments, before anything is opened."""
        declared = [name for name in dir(type(self)) if not name.startswith("_") and not hasattr(WalkSpider, name)]
        own = [name for name in declared if not callable(getattr(type(self), name))]
        reject_unknown(self._given, list(dict.fromkeys((*self.arguments, *own))), self.name)
        self.max_pages = as_count("max_pages", self.max_pages, 1)

    def own_arguments(self) -> dict[str, Any]:
        """Return the arguments that a subclass has added, which may well shape its items."""
        public = [name for name in self._given if not name.startswith("_")]
        return {name: getattr(self, name) for name in public if name not in self.arguments}

    def default_task(self) -> str:
        return self.name

    def describe_start(self) -> tuple[str, dict[str, Any]]:
        """Return a name for where the spider starts, and the arguments that would run it again."""
        raise NotImplementedError

    def make_walk(self, store: Store, frontier: Frontier, options: Options) -> Walk:
        raise NotImplementedError

    # Requests.

    async def start(self) -> AsyncIterator[Any]:
        run = Run.of(self.crawler)
        assert run.bundled
        self._walk = run.bundled.walk
        self._store = run.task.open()
        self._saver = run.saver
        self._faults = run.faults
        companions = Companions(self.crawler)
        self._sorter = ResponseSorter(run.converter, run.rendering, companions, run.options, self.crawler.stats)
        self.crawler.signals.connect(self._on_idle, signals.spider_idle)
        with self._faults.catching():
            for visit in self._walk.start():
                yield self._request(visit)

    def _on_idle(self) -> None:
        visits = None
        with self._faults.catching():
            visits = self._walk.idle()
            for visit in visits or ():
                self.crawler.engine.crawl(self._request(visit))
        if visits is not None:
            raise DontCloseSpider

    def _request(self, visit: Visit) -> Request:
        request = self.request_for(visit.url, visit.depth)
        if visit.is_sitemap:  # Scrapy follows its redirects, and sends its errors to the errback
            own = {meta.VISIT: visit, meta.SITE: self._walk.seeds[0].url, meta.JS: False}
            return request.replace(callback=self._on_response, meta=own | {"download_maxsize": MAX_SITEMAP_SIZE})
        if visit.via:
            request.meta[meta.SITE] = visit.via[0]
        if visit.address:
            request = request.replace(url=visit.address)
        # An address that only adds a session id leads to the page itself. Any other is a detour.
        detour = None
        if visit.address and page_url(visit.address) != visit.url:
            detour = visit.address
        may_be_sitemap = self.may_start_at_sitemap and visit.depth == 0
        request.meta[meta.VISIT] = visit._replace(address=detour, may_be_sitemap=may_be_sitemap)
        return request

    # What comes back.

    async def _on_response(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        visit = visit_of(response.request)
        assert visit
        with self._faults.catching():
            try:
                answer, response = await self._sorter.sort(visit, response)
                async for output in self._take(visit, answer, response, kwargs):
                    yield output
            except RipperoniError, CloseSpider:
                raise
            except Exception as error:
                self._walk.take(visit, NoPage(Failed(Reason.INTERNAL_ERROR, f"{error!r:.200}")))
                raise

    async def _on_failure(self, failure: Failure) -> AsyncIterator[Any]:
        visit = visit_of(failure.request)  # type: ignore[attr-defined]
        assert visit and failure.value
        with self._faults.catching():
            async for output in self._take(visit, sort_error(failure.value), None, {}):
                yield output

    async def _take(
        self, visit: Visit, answer: Answer, response: Response | None, kwargs: dict[str, Any]
    ) -> AsyncIterator[Any]:
        """Hand the answer to the walk, and yield the requests and the items that follow from it."""
        if isinstance(answer, NoPage) and not self.crawler.engine.running:
            return  # it was cut short, and stays to be done
        step = self._walk.take(visit, answer)
        for onward in step.visits:
            yield self._request(onward)
        if step.saves_page:
            assert isinstance(answer, PageAnswer) and response
            async for output in self._parse_page(response, answer.source, answer.page, kwargs):
                yield output
        elif isinstance(answer, Unchanged | DoneAlready) and self.settings.getdict("FEEDS"):
            # A feed is written afresh by each run, so it needs the saved page too.
            record = self._store.pages.record(visit.url)
            if isinstance(record.state, Saved):
                fields = await self._store.without_blocking(self._store.read_fields, record)
                yield PageItem({"url": visit.url} | {name: fields[name] for name in PageItem.fields if name in fields})

    async def _parse_page(
        self, response: Response, source: Source, page: Page, kwargs: dict[str, Any]
    ) -> AsyncIterator[Any]:
        state: LeftOut | Failed = LeftOut(Reason.NO_ITEM)
        has_item = False
        try:
            callback = self.parse_document if source.is_document else self.parse
            result = callback(response, **kwargs)
            if inspect.iscoroutine(result):
                result = await result
            if not inspect.isasyncgen(result):
                result = arg_to_iter(result)
            async for output in as_async_generator(result):
                if self._saver.takes(output) and name_of(output) == source.url:
                    has_item = True
                    self._saver.attach(output, source, page)
                yield output
        except CloseSpider:
            raise
        except Exception as error:
            logger.exception("parse() failed on %s", source.url)
            state = Failed(Reason.PARSE_RAISED, f"{error!r:.200}")
        if not has_item:
            self._store.settle(source, state)
