"""The part of a walk that another project's spider does not do: find out which saved pages are gone."""

from collections.abc import Callable

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.responses import is_permanent_redirect, redirect_target
from ripperoni_scrapy.run import replay
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.folder import call_without_blocking
from ripperoni_scrapy.store.states import GONE_STATUSES, Failed, Gone, Held, Reason, Redirected, Saved
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import page_url


class Guest:
    def __init__(self, crawler: Crawler, open_store: Callable[[], Store], faults: Faults, *, prunes: bool) -> None:
        self._crawler, self._open_store, self._faults, self._prunes = crawler, open_store, faults, prunes
        self._absences: dict[str, tuple[int, str | None]] = {}
        """By URL, the status and where it leads. They wait here, since the spider may never yield a page."""
        self._has_checked = False

    @property
    def has_seen_absences(self) -> bool:
        return bool(self._absences)

    def note_absence(self, request: Request, response: Response) -> None:
        if request.meta.get("is_robotstxt_request"):
            return
        is_move = is_permanent_redirect(response)
        if request.method == "GET" and (is_move or response.status in GONE_STATUSES) and (url := page_url(request.url)):
            self._absences[url] = response.status, page_url(redirect_target(response) or "") if is_move else None

    def settle_absences(self, store: Store) -> None:
        for url, (status, target) in self._absences.items():
            record = store.ledger.record(url)
            if not record.copy or record.run == store.run.number:
                continue
            if status in GONE_STATUSES:
                store.settle(Source(url, status=status), Failed(Reason.HTTP_STATUS, str(status)))
            elif target:
                store.settle(Source(url, status=status), Redirected(target, is_permanent=True))
        self._absences.clear()

    def check_unvisited(self, store: Store) -> None:
        """When the spider is done: a page that it no longer reaches may be gone, or only belong to another job."""
        if self._has_checked or not self._crawler.engine.spider_is_idle():  # it may have just given itself more to do
            return
        visited, unvisited = 0, []
        with self._faults.catching():
            self.settle_absences(store)
            for record in store.ledger.records():
                visited += record.run == store.run.number
                can_be_asked_for = record.cached.validators.body_hash and not record.cached.validators.is_personal
                if record.run != store.run.number and record.copy and can_be_asked_for:
                    unvisited += [record.url] if record.is_listed or self._prunes else []
        # A job that saw a small part of the task is not made to fetch the rest, unless it was asked to prune.
        if unvisited and (self._prunes or len(unvisited) <= visited):
            self._has_checked = True
            own = {"handle_httpstatus_all": True, "dont_redirect": True, meta.JS: False, meta.CHECK: True}
            for url in unvisited:
                self._crawler.engine.crawl(Request(url, _ignore, errback=_ignore, meta=own, dont_filter=True))
            raise DontCloseSpider

    def start_fault(self, store: Store) -> str | None:
        """A spider whose start page is gone reaches nothing else, so too few pages are lost to look suspicious."""
        gone, has_others = None, False
        for record in store.ledger.records():
            if record.run != store.run.number:
                has_others = has_others or record.is_listed
            elif isinstance(record.state, Saved | Held):
                return None
            elif isinstance(record.state, Gone) and record.is_listed:
                gone = record.url
        if not (gone and has_others):
            return None
        return f"The mirror was left as it was: {gone} is gone, and no page was found. RIPPERONI_FORCE accepts that."

    async def keep_for_replay(self, request: Request, response: Response) -> None:
        is_repeatable = request.method == "GET" and response.status == 200
        if is_repeatable and (url := page_url(response.url)) and not self._faults.is_stopping:
            with self._faults.catching():
                folder = self._open_store().folder
                await call_without_blocking(folder, replay.keep, folder, url, request, response)


def _ignore(outcome: object) -> None:
    """The downloader middleware has seen all that matters."""
