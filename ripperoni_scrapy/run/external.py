"""This part of a run is particular to an external spider: another project's, which chooses its own requests.

A walk finds out which saved pages are gone. For an external spider, that is done here.
"""

from contextlib import ExitStack, suppress
from typing import NamedTuple

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import is_permanent_redirect, redirect_target
from ripperoni_scrapy.run import replay
from ripperoni_scrapy.run.endings import FINISHED, Result, ending_for, is_broken, is_cut_short
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.saver import ItemSaver
from ripperoni_scrapy.run.signatures import signature_of
from ripperoni_scrapy.run.task import Task
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.no_folder import store_for_dry_run
from ripperoni_scrapy.store.opening import local_ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import GONE_STATUSES, Failed, Gone, Held, Reason, Redirected, Saved
from ripperoni_scrapy.store.store import Ending, Store
from ripperoni_scrapy.urls import page_url
lazy from ripperoni_scrapy.exports.preview import preview


class _Absence(NamedTuple):
    status: int
    target: str | None = None


class ExternalRun:
    """`refusal` says what is wrong with the settings. That matters only if the spider yields a page."""

    def __init__(
        self,
        crawler: Crawler,
        options: Options,
        credentials: Credentials,
        resources: ExitStack,
        faults: Faults,
        refusal: SetupError | None,
    ) -> None:
        self._crawler = crawler
        self._options = options
        self._credentials = credentials
        self._resources = resources
        self._faults = faults
        self._refusal = refusal
        self._absences: dict[str, _Absence] = {}
        """Absences wait here by URL, since the spider may never yield a page."""
        self._has_checked = False
        self.task = Task(crawler, options, self._spider_name, self._new_store)

    def begin(self) -> None:
        if ignored := self._options.only_for_walks():
            logger.warning("Only the site and pages spiders and their subclasses heed %s", ", ".join(ignored))
        self._crawler.signals.connect(self._check_unvisited, signals.spider_idle)
        saves_unasked = any(self._crawler.settings.get(f"RIPPERONI_{name}") for name in ("CAPTURE", "SAVE_ITEMS"))
        if self._refusal and saves_unasked:
            self._faults.abort(str(self._refusal))

    def _spider_name(self) -> str:
        assert self._crawler.spider
        return self._crawler.spider.name

    def _new_store(self) -> Store:
        if self._refusal:
            raise self._refusal
        if self._options.dry_run:
            return self._resources.enter_context(store_for_dry_run(self._options))
        folder = self.task.folder()
        ledger = self._resources.enter_context(local_ledger(folder))
        signature = signature_of(self._crawler, self._options, self._credentials, self.task.name(), None)
        return Store(folder, ledger, self._options, signature, start=self._crawler.spidercls.name)

    # Responses.

    def note_absence(self, request: Request, response: Response) -> None:
        if request.method != "GET" or request.meta.get("is_robotstxt_request"):
            return
        if is_permanent_redirect(response):
            absence = _Absence(response.status, page_url(redirect_target(response) or ""))
        elif response.status in GONE_STATUSES:
            absence = _Absence(response.status)
        else:
            return
        if url := page_url(request.url):
            self._absences[url] = absence

    async def keep_for_replay(self, request: Request, response: Response) -> None:
        url = page_url(response.url)
        if url and request.method == "GET" and response.status == 200 and not self._faults.is_stopping:
            with self._faults.catching():
                await replay.keep(self.task.open(), url, request, response)

    def _settle_absences(self, store: Store) -> None:
        for url, (status, target) in self._absences.items():
            record = store.pages.record(url)
            if not record.copy or store.run.has_visited(record):
                continue
            if status in GONE_STATUSES:
                store.settle(Source(url, status=status), Failed(Reason.HTTP_STATUS, str(status)))
            elif target:
                store.settle(Source(url, status=status), Redirected(target, is_permanent=True))
        self._absences.clear()

    # The end.

    def _check_unvisited(self) -> None:
        """Request the saved pages that the spider has not reached. They may be gone, or only belong to another job."""
        store = self.task.store
        if store is None or self._faults.is_stopping or self._has_checked:
            return
        if not self._crawler.engine.spider_is_idle():  # it may have just given itself more to do
            return
        urls = []
        with self._faults.catching():
            self._settle_absences(store)
            urls = self._urls_to_check(store)
        if urls:
            self._has_checked = True
            own = {"handle_httpstatus_all": True, "dont_redirect": True, meta.JS: False, meta.CHECK: True}
            for url in urls:
                self._crawler.engine.crawl(Request(url, _ignore, errback=_ignore, meta=own, dont_filter=True))
            raise DontCloseSpider

    def _urls_to_check(self, store: Store) -> list[str]:
        visited_count = 0
        unvisited = []
        for record in store.pages.records():
            may_be_removed = record.is_listed or self._options.prune
            if store.run.has_visited(record):
                visited_count += 1
            elif may_be_removed and _can_be_requested(record):
                unvisited.append(record.url)
        # A job that saw a small part of the task is not made to fetch the rest, unless it was asked to prune.
        if len(unvisited) > visited_count and not self._options.prune:
            return []
        return unvisited

    def settle_the_rest(self, saver: ItemSaver, reason: str) -> None:
        """Give their outcomes to the pages that have waited for the spider to close."""
        if self.task.store is None and reason == FINISHED:
            self._end_without_pages(saver)
        if self.task.store:
            self._settle_absences(self.task.store)
            if not is_broken(reason):
                saver.save_held_pages()

    def _end_without_pages(self, saver: ItemSaver) -> None:
        if saver.has_pages_under_way:
            self._faults.add("No page was saved: a pipeline before 800 hands on something else than its PageItem.")
        # The pages that this spider used to yield may all be gone. A task that spiders share says nothing of that.
        is_own_task = not self._options.task or "%(name)s" in self._options.task
        if self._absences and is_own_task and self.task.exists():
            with suppress(SetupError):
                self.task.open()

    def finish(self, store: Store, reason: str) -> Result:
        start_fault = None
        if reason == FINISHED and not self._options.force:
            start_fault = _start_fault(store)
        report = store.finish(ending_for(reason, start_fault, if_cut_short=Ending.PARTIAL), publish)
        remarks = [f"The run was cut short ({reason})."] if is_cut_short(reason) else []
        listing = preview(store.pages, ()) if self._options.dry_run else ()
        faults = list(report.faults)
        if start_fault:
            faults.insert(0, start_fault)
        return Result(report, faults, remarks, "\n".join(listing))


def _can_be_requested(record: PageRecord) -> bool:
    """Return whether the answer to a bare request would say anything about a saved page."""
    validators = record.cached.validators
    return record.copy is not None and bool(validators.body_hash) and not validators.is_personal


def _start_fault(store: Store) -> str | None:
    """Return a fault if the spider's start page seems to be gone.

    Such a spider reaches nothing else, so too few pages are lost to look like an outage.
    """
    gone = None
    has_others = False
    for record in store.pages.records():
        if not store.run.has_visited(record):
            has_others = has_others or record.is_listed
        elif isinstance(record.state, Saved | Held):
            return None
        elif isinstance(record.state, Gone) and record.is_listed:
            gone = record.url
    if not (gone and has_others):
        return None
    return f"The mirror was left as it was: {gone} is gone, and no page was found. RIPPERONI_FORCE accepts that."


def _ignore(outcome: object) -> None:
    """Do nothing, since the downloader middleware has seen all that matters."""
