"""What the bundled spiders share: they turn a walk's visits into requests, and tell it what came back."""

import inspect
from collections.abc import AsyncIterator, Iterable
from functools import partial
from typing import Any, ClassVar

from scrapy import Request, Spider, signals
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from ripperoni_scrapy import meta, responses
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.frontier import Frontier, Visit
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.crawling.sitemaps import MAX_SITEMAP_SIZE, is_text_sitemap, is_xml_sitemap
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.errors import PageError, RipperoniError
from ripperoni_scrapy.items import PageItem
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.item_fields import name_of
from ripperoni_scrapy.run.packing import pack
from ripperoni_scrapy.run.rendering import mode_of, needs_browser
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.spiders.arguments import as_count, reject_unknown
from ripperoni_scrapy.store.files import read_fields
from ripperoni_scrapy.store.folder import call_without_blocking
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason, Saved
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import page_url


class WalkSpider(Spider):
    """A subclass overrides `parse` to shape the items, and `request_for` to shape the requests."""

    arguments: ClassVar[tuple[str, ...]] = ("task", "max_pages")
    task: str | None = None
    max_pages: int | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._given = list(kwargs)

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Called for each HTML page that is new or has changed."""
        yield PageItem.from_response(response)

    def parse_document(self, response: Response, **kwargs: Any) -> Any:
        """Called for each PDF, office file or the like that is new or has changed."""
        yield PageItem.from_response(response)

    def request_for(self, url: str, depth: int) -> Request:
        # The walk follows redirects itself, to keep them in scope and to fetch each target once.
        own = {meta.URL: url, meta.DEPTH: depth, "handle_httpstatus_all": True, "dont_redirect": True}
        return Request(url, self._on_response, errback=self._on_failure, meta=own, priority=-depth, dont_filter=True)

    # What a run asks of its spider.

    def check_arguments(self, credentials: Credentials) -> None:
        """Before anything is opened."""
        declared = [name for name in dir(type(self)) if not name.startswith("_") and not hasattr(WalkSpider, name)]
        own = [name for name in declared if not callable(getattr(type(self), name))]
        reject_unknown(self._given, list(dict.fromkeys((*self.arguments, *own))), self.name)
        self.max_pages = as_count("max_pages", self.max_pages, 1)

    def own_arguments(self) -> dict[str, Any]:
        """Those that a subclass has added, which may well shape its items."""
        return {name: getattr(self, name) for name in self._given if name not in self.arguments and name[0] != "_"}

    def default_task(self) -> str:
        return self.name

    def describe_start(self) -> tuple[str, dict[str, Any]]:
        """A name for where it starts, and the arguments that would run it again."""
        raise NotImplementedError

    def make_policy(self, store: Store, frontier: Frontier, options: Options) -> Policy:
        raise NotImplementedError

    # Requests.

    async def start(self) -> AsyncIterator[Any]:
        run = Run.of(self.crawler)
        assert run.policy
        self._store, self._saver, self._faults = run.open_store(), run.saver, run.faults
        self._converter, self._rendering, self._js = run.converter, run.rendering, run.options.js
        self._reads_documents = run.options.documents
        self._walk = Walk(run.policy, self._store, run.frontier)
        self._first_url, self._may_start_at_sitemap = run.policy.seeds[0].url, run.policy.reads_start_as_sitemap
        self.crawler.signals.connect(self._on_idle, signals.spider_idle)
        with self._faults.catching():
            for request in self._requests(self._walk.start()):
                yield request

    def _on_idle(self) -> None:
        visits = None
        with self._faults.catching():
            visits = self._walk.idle()
            for request in self._requests(visits or ()):
                self.crawler.engine.crawl(request)
        if visits is not None:
            raise DontCloseSpider

    def _requests(self, visits: Iterable[Visit]) -> Iterable[Request]:
        for visit in visits:
            request = self.request_for(visit.url, visit.depth)
            if visit.is_sitemap:
                own = {meta.SITEMAP: visit.url, meta.SITE: self._first_url, meta.JS: False}
                request = request.replace(callback=self._on_sitemap, meta=own | {"download_maxsize": MAX_SITEMAP_SIZE})
            elif visit.via:
                request.meta.update({meta.VIA: visit.via, meta.SITE: visit.via[0]})
            if visit.is_released:
                request.meta[meta.RELEASED] = True
            if visit.depth == 0 and self._may_start_at_sitemap:
                request.meta[meta.MAY_BE_SITEMAP] = True
            if visit.address and page_url(visit.address) != visit.url:
                request.meta[meta.DETOUR] = visit.address
            yield request.replace(url=visit.address) if visit.address else request

    # What comes back.

    def _on_sitemap(self, response: Response, **kwargs: Any) -> Iterable[Request]:
        with self._faults.catching():
            yield from self._requests(self._walk.sitemap(_visit_of(response), response.url, response.body))

    async def _on_failure(self, failure: Failure) -> AsyncIterator[Any]:
        assert failure.value
        visit = _visit_of(failure.request)  # type: ignore[attr-defined]
        with self._faults.catching():
            if isinstance(failure.value, responses.DoneAlready):
                async for output in self._reuse(visit, self._walk.done_already(visit)):
                    yield output
            else:
                self._fail(visit, failure.value)

    def _fail(self, visit: Visit, error: BaseException, status: int | None = None) -> None:
        if not self.crawler.engine.running:
            return  # it was cut short, and stays to be done
        if isinstance(error, HttpError):
            self._walk.failed(visit, Failed(Reason.HTTP_STATUS, str(error.response.status)), error.response.status)
        else:
            self._walk.failed(visit, responses.state_after(error), status)

    async def _on_response(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        visit = _visit_of(response)
        with self._faults.catching():
            try:
                async for output in self._outputs(visit, response, kwargs):
                    yield output
            except PageError as error:
                self._fail(visit, error, response.status)
            except RipperoniError, CloseSpider:
                raise
            except Exception as error:
                self._walk.failed(visit, Failed(Reason.INTERNAL_ERROR, f"{error!r:.200}"))
                raise

    async def _outputs(self, visit: Visit, response: Response, kwargs: dict[str, Any]) -> AsyncIterator[Any]:
        if meta.UNCHANGED in response.flags:
            validators = responses.validators_of(response) if response.status == 200 else Validators()
            status = None if meta.NOT_REQUESTED in response.flags else response.status
            source = Source(visit.url, status=status, validators=validators, depth=visit.depth)
            async for output in self._reuse(visit, self._walk.unchanged(source)):
                yield output
            return
        converted = None
        if _is_whole(response) and not _is_sitemap(response):
            if responses.document_type(response):
                converted = await self._convert(visit, response) if self._reads_documents else None
            elif _has_page(response) and not visit.address:
                response, converted = await self._read(visit, response)
        if converted is None:
            for request in self._requests(self._account_for(visit, response)):
                yield request
            return
        source, page = converted
        moved_to = page.refresh or (response.url if source.rendered else visit.url.partition("#")[0])
        if page_url(moved_to) not in (visit.url, None):
            visits, is_wanted = self._walk.redirected(visit, response.status, moved_to), False
        else:
            visits, is_wanted = self._walk.read(source, page, None if visit.is_released else partial(pack, response))
        for request in self._requests(visits):
            yield request
        if is_wanted:
            async for output in self._parse_page(response, source, page, kwargs):
                yield output

    async def _reuse(self, visit: Visit, onward: list[Visit]) -> AsyncIterator[Any]:
        """Go on from a page that is saved. A feed is written afresh by each run, so it needs that page too."""
        for request in self._requests(onward):
            yield request
        if not self.settings.getdict("FEEDS"):
            return
        folder, record = self._store.folder, self._store.ledger.record(visit.url)
        if isinstance(record.state, Saved):
            fields = await call_without_blocking(folder, read_fields, folder, record.path)
            yield PageItem({"url": visit.url} | {name: fields[name] for name in PageItem.fields if name in fields})

    def _account_for(self, visit: Visit, response: Response) -> list[Visit]:
        """A response that holds no page."""
        if responses.is_redirect(response):
            target, sets_cookie = responses.redirect_target(response), "Set-Cookie" in response.headers
            return self._walk.redirected(visit, response.status, target, sets_cookie=sets_cookie)
        if visit.address:  # it was no detour after all
            return self._walk.redirected(visit, 302, visit.address)
        if _is_sitemap(response):
            return self._walk.sitemap(visit, response.url, response.body)
        if _is_success(response):
            kind = responses.media_type(response.headers.get("Content-Type")) or "no type"
            self._walk.failed(visit, LeftOut(Reason.NOT_HTML, kind), response.status)
        else:
            self._walk.failed(visit, Failed(Reason.HTTP_STATUS, str(response.status)), response.status)
        return []

    async def _read(self, visit: Visit, response: Response) -> tuple[Response, tuple[Source, Page] | None]:
        """Convert the page, rendering it first if it needs that. A script may turn it into a redirect or an error."""
        assert response.request
        mode = "never" if meta.RENDERED in response.flags else mode_of(response.request, response, self._js)
        converted = None if mode == "always" else await self._convert(visit, response)
        if converted and not (mode == "auto" and needs_browser(converted[1])):
            return response, converted
        with self._converter.in_backlog():
            rendered = await self._rendering.render(response.request, response, converted[1] if converted else None)
        if rendered is response:
            return response, converted
        return rendered, await self._convert(visit, rendered) if _has_page(rendered) else None

    async def _convert(self, visit: Visit, response: Response) -> tuple[Source, Page]:
        source = responses.source_of(response, visit.url, visit.depth)
        try:
            return source, await self._converter.convert(source)
        except PageError:
            self.crawler.stats.inc_value("ripperoni/convert/error")
            raise

    async def _parse_page(
        self, response: Response, source: Source, page: Page, kwargs: dict[str, Any]
    ) -> AsyncIterator[Any]:
        state: LeftOut | Failed = LeftOut(Reason.NO_ITEM)
        has_item = False
        try:
            result = (self.parse_document if source.is_document else self.parse)(response, **kwargs)
            result = await result if inspect.iscoroutine(result) else result
            async for output in as_async_generator(result if inspect.isasyncgen(result) else arg_to_iter(result)):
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


def _visit_of(message: Request | Response) -> Visit:
    own = message.meta
    if meta.SITEMAP in own:
        return Visit(own[meta.SITEMAP], 0, is_sitemap=True)
    return Visit(
        own[meta.URL],
        own[meta.DEPTH],
        via=tuple(own.get(meta.VIA, ())),
        address=own.get(meta.DETOUR),
        is_released=meta.RELEASED in own,
    )


def _is_success(response: Response) -> bool:
    return response.status < 300 and response.status != 206


def _is_sitemap(response: Response) -> bool:
    if meta.MAY_BE_SITEMAP not in response.meta or response.status != 200:
        return False
    return is_xml_sitemap(response.body) or (
        not responses.is_html(response) and is_text_sitemap(response.url, response.body)
    )


def _is_whole(response: Response) -> bool:
    return _is_success(response) and "download_stopped" not in response.flags


def _has_page(response: Response) -> bool:
    return _is_whole(response) and (not response.body or responses.is_html(response))
