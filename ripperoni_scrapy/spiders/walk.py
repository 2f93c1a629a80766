"""What the bundled spiders share: request each URL once, and account for whatever comes back."""

from __future__ import annotations

import inspect
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from scrapy import Request, Spider, signals
from scrapy.exceptions import CloseSpider, DontCloseSpider
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawl.responses import describe_failure, is_login_redirect, redirect_target, validators_of
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.items import PageItem, is_html, is_page, media_type, name_of, text_of
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.spiders.arguments import as_count, reject_unknown
from ripperoni_scrapy.store.journal import Visit
from ripperoni_scrapy.store.page_files import read_page
from ripperoni_scrapy.store.row import CURRENT, GONE_STATUSES, Outcome, Reading, Row
from ripperoni_scrapy.store.task import MAX_REDIRECTS
from ripperoni_scrapy.urls import page_url

if TYPE_CHECKING:
    from ripperoni_scrapy.extensions import Run


class WalkSpider(Spider):
    """A subclass overrides `parse` to shape the items, and `request_for` to shape the requests."""

    arguments: ClassVar[tuple[str, ...]] = ("task", "max_pages")
    task: str | None = None
    max_pages: int | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._given = list(kwargs)
        self._run: Run | None = None

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Called for each HTML page that is new or has changed."""
        yield PageItem.from_response(response)

    def request_for(self, url: str, depth: int) -> Request:
        # The walk follows redirects itself, to keep them in scope and to fetch each target once.
        own = {meta.URL: url, meta.DEPTH: depth, "handle_httpstatus_all": True, "dont_redirect": True}
        return Request(
            url, self._handle_response, errback=self._handle_failure, meta=own, priority=-depth, dont_filter=True
        )

    # What the bundled spiders fill in.

    def prepare(self, run: Run) -> None:
        """Check the arguments, before anything is opened."""
        self._run = run
        self.crawler.signals.connect(self._on_idle, signals.spider_idle)
        declared = [name for name in dir(type(self)) if not name.startswith("_") and not hasattr(WalkSpider, name)]
        own = [name for name in declared if not callable(getattr(type(self), name))]
        reject_unknown(self._given, list(dict.fromkeys((*self.arguments, *own))), self.name)
        self.max_pages = as_count("max_pages", self.max_pages, 1)

    def own_arguments(self) -> dict[str, Any]:
        """Those that a subclass has added, which may well shape its items."""
        return {name: getattr(self, name) for name in self._given if name not in self.arguments and name[0] != "_"}

    def default_task(self) -> str:
        return self.name

    def first_urls(self) -> list[str]:
        raise NotImplementedError

    def start_fault(self) -> str | None:
        return None

    def _requests_from(self, url: str, depth: int, reading: Reading) -> Iterable[Request]:
        return ()

    def _respell(self, url: str) -> str:
        return url

    def _fault_of_move(self, url: str, target: str, depth: int) -> str | None:
        return None

    def _may_redirect(self, target: str, depth: int) -> bool:
        return True

    def _is_wanted(self, url: str) -> bool:
        return True

    def _leftovers(self) -> Iterable[Request]:
        """Requests for when the links have run out."""
        return ()

    # The walk.

    @property
    def run(self) -> Run:
        if self._run is None:
            raise SetupError(f'the {self.name} spider needs ADDONS = {{"ripperoni_scrapy.Addon": 500}} in the settings')
        return self._run

    @property
    def _goes_in_waves(self) -> bool:
        """Level by level, so that limits are exact and pick the same pages every time."""
        return self.max_pages is not None

    async def start(self) -> AsyncIterator[Any]:
        with self.run.guard():
            for request in self._schedule(self.first_urls(), 0):
                yield request

    def _schedule(self, urls: Iterable[str], depth: int) -> Iterator[Request]:
        new = self.run.frontier.add(urls, depth, park=self._goes_in_waves)
        return (self.request_for(url, depth) for url in new if not self._goes_in_waves)

    def _on_idle(self) -> None:
        with self.run.guard():
            frontier = self.run.frontier
            is_our_turn = frontier.take_turn()
            if self.run.journal.task.is_finished():
                return
            if not is_our_turn:
                raise DontCloseSpider
            room = None if self.max_pages is None else max(0, self.max_pages - frontier.saved_count())
            requests = self._next_wave(room) or (room != 0 and (list(self._leftovers()) or self._next_wave(room)))
            if not requests:
                return
            for request in requests:
                self.crawler.engine.crawl(request)
        raise DontCloseSpider

    def _next_wave(self, room: int | None) -> list[Request]:
        return [self.request_for(url, depth) for url, depth in self.run.frontier.release(room)]

    def _handle_failure(self, failure: Failure) -> None:
        if self.crawler.engine.running:  # else the request was cut short, and stays to be done
            assert failure.value
            with self.run.guard():
                self._settle(failure.request, *describe_failure(failure.value))  # type: ignore[attr-defined]

    def _settle(self, request: Request | Response, outcome: Outcome, reason: str, **changes: Any) -> None:
        status = request.status if isinstance(request, Response) else None
        self.run.journal.settle(
            request.meta[meta.URL], outcome, reason, status=status, depth=request.meta[meta.DEPTH], **changes
        )

    async def _handle_response(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        with self.run.guard():
            if response.status == 304:
                outputs = self._reuse(response)
            elif target := redirect_target(response):
                outputs = as_async_generator(self._redirect(response, target))
            elif response.status >= 300 or response.status == 206:
                self.run.journal.fail(response.meta[meta.URL], response.status, response.meta[meta.DEPTH])
                return
            else:
                outputs = self._read(response, kwargs)
            async for output in outputs:
                yield output

    async def _reuse(self, response: Response) -> AsyncIterator[Any]:
        """The page is as the ledger has it, so the walk goes on from the stored links."""
        url, depth = response.meta[meta.URL], response.meta[meta.DEPTH]
        journal = self.run.journal
        row = journal.task.row(url)
        is_resumed = meta.RESUMED in response.flags
        if is_resumed and row.same_as and (row.reason or "").startswith("moved"):
            requests = self._redirect(response, row.same_as)
        elif row.reading.signature and row.status not in GONE_STATUSES:
            requests = self._requests_from(url, depth, row.reading)
        else:
            requests = ()
        for request in requests:
            yield request
        if is_resumed:
            self.run.frontier.settle(url, saved=row.outcome in CURRENT)
        elif row.reading.signature:
            journal.confirm(row, response.meta.get(meta.TRUE_STATUS, 304), depth)
        else:
            journal.fail(url, 304, depth)
        if self.settings.getdict("FEEDS") and row.has_files and journal.task.row(url).outcome in CURRENT:
            yield await self._stored_item(row)

    async def _stored_item(self, row: Row) -> PageItem:
        """A feed is written afresh by each run, so it needs the unchanged pages too."""
        page = await self.run.in_folder(read_page, self.run.journal.task.folder, row.path)
        return PageItem({"url": row.url} | {name: value for name, value in page.items() if name in PageItem.fields})

    def _redirect(self, response: Response, location: str) -> Iterable[Request]:
        url, depth = response.meta[meta.URL], response.meta[meta.DEPTH]
        chain = [*response.meta.get(meta.REDIRECTED_FROM, ()), url]
        task = self.run.journal.task
        if (target := page_url(location)) is None:
            self._settle(response, "skipped", "redirects to an address that is not http(s)")
            return
        target = self._respell(target) if depth else target
        if is_login_redirect(url, target, response.status):
            is_expected = depth == 0 or task.row(url).has_files
            self._settle(response, "failed" if is_expected else "skipped", "redirects to a login page")
        elif len(chain) > MAX_REDIRECTS or (target not in chain and task.end_of_redirects(target).url == url):
            self._settle(response, "failed", "too many redirects")
        elif fault := self._fault_of_move(url, target, depth):
            self._settle(response, "failed", fault)
        else:
            # Sites send a visitor back to the same page, with a session id or after setting a cookie.
            if target in chain or (self._may_redirect(target, depth) and self.run.frontier.add([target], depth)):
                request = self.request_for(target, depth)
                request.meta.update({meta.REDIRECTED_FROM: chain, meta.SITE: chain[0]})
                yield request.replace(url=location) if target == url and "@" not in location else request
            if target != url and meta.RESUMED not in response.flags:
                self._settle(response, "skipped", f"moved to {target}", same_as=target, gone=False)

    async def _read(self, response: Response, kwargs: dict[str, Any]) -> AsyncIterator[Any]:
        url, depth = response.meta[meta.URL], response.meta[meta.DEPTH]
        journal = self.run.journal
        is_rendered = meta.RENDERED in response.flags
        if (response.body and not is_html(response)) or "download_stopped" in response.flags:
            self._settle(
                response, "skipped", f"not HTML: {media_type(response.headers.get('Content-Type')) or 'no type'}"
            )
            return
        try:
            conversion = await self.run.converter.read(response, url)
        except PageError as error:
            self.crawler.stats.inc_value("ripperoni/convert/error")
            self._settle(response, "failed", str(error))
            return
        moved_to = conversion.refresh or (url.partition("#")[0] if not is_rendered else response.url)
        if page_url(moved_to) not in (url, None):
            for request in self._redirect(response, moved_to):
                yield request
            return

        # A rendered page may change while its shell does not, so it gets nothing to be revalidated by.
        reading = Reading() if is_rendered else validators_of(response)
        visit = Visit(url, text_of(response), conversion, response.status, depth, is_rendered, reading)
        refusal = journal.refusal(visit)
        if refusal is None or refusal[0] == "skipped":
            for request in self._requests_from(url, depth, reading):
                yield request
        if refusal:
            self._settle(response, *refusal)
        elif not self._is_wanted(url):
            self._settle(response, "skipped", "left out by include or exclude")
        else:
            journal.visits[url] = visit
            async for output in self._call_parse(response, visit, kwargs):
                yield output

    async def _call_parse(self, response: Response, visit: Visit, kwargs: dict[str, Any]) -> AsyncIterator[Any]:
        has_page = False
        try:
            result = self.parse(response, **kwargs)
            result = await result if inspect.iscoroutine(result) else result
            async for output in as_async_generator(result if inspect.isasyncgen(result) else arg_to_iter(result)):
                has_page = has_page or (is_page(output) and name_of(output) == visit.url)
                yield output
        except CloseSpider:
            raise
        except Exception as error:
            logger.exception("parse() failed on %s", visit.url)
            if not has_page:
                self._settle(response, "failed", f"parse() raised {error!r:.200}")
        else:
            if not has_page:
                self._settle(response, "skipped", "parse() yielded no page")
