"""This part of a run is particular to the `site` and `pages` spiders and their subclasses, which walk."""

import secrets
from contextlib import ExitStack
from typing import Any, Protocol, runtime_checkable

from scrapy.crawler import Crawler

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.frontier import Frontier, LocalFrontier
from ripperoni_scrapy.crawling.pacing import Clock, LocalClock
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.logs import say
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.run.endings import FINISHED, INTERRUPTED, Result, ending_for, is_cut_short
from ripperoni_scrapy.run.job import describe_job
from ripperoni_scrapy.run.signatures import runs_users_code, signature_of
from ripperoni_scrapy.run.task import Task
from ripperoni_scrapy.store.opening import local_ledger
from ripperoni_scrapy.store.report import Report
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.store import Ending, Store
lazy from ripperoni_scrapy.cluster.membership import join
lazy from ripperoni_scrapy.exports.preview import preview
lazy from ripperoni_scrapy.store.no_folder import store_for_dry_run


@runtime_checkable
class Walker(Protocol):
    """A run asks this of a bundled spider."""

    def check_arguments(self, credentials: Credentials) -> None: ...

    def default_task(self) -> str: ...

    def own_arguments(self) -> dict[str, Any]: ...

    def describe_start(self) -> tuple[str, dict[str, Any]]: ...

    def make_walk(self, store: Store, frontier: Frontier, options: Options) -> Walk: ...


class BundledRun:
    walk: Walk

    def __init__(
        self, crawler: Crawler, spider: Walker, options: Options, credentials: Credentials, resources: ExitStack
    ) -> None:
        self._crawler = crawler
        self._spider = spider
        self._options = options
        self._credentials = credentials
        self._resources = resources
        spider.check_arguments(credentials)
        self._job = describe_job(spider, options, crawler.settings, credentials)
        self.task = Task(crawler, options, spider.default_task, self._new_store)
        self.frontier: Frontier = LocalFrontier()
        self.clock: Clock = LocalClock()

    def begin(self) -> None:
        store = self.task.open()
        earlier = store.job_of(self._job.start)
        differences = list(self._job.differences_from(earlier)) if earlier else []
        if differences:
            say(self._crawler.settings, f"The options differ from the last crawl: {'; '.join(differences)}")
        self.walk = self._spider.make_walk(store, self.frontier, self._options)

    def _new_store(self) -> Store:
        options, start = self._options, self._job.start
        if options.dry_run:
            return self._resources.enter_context(store_for_dry_run(options))
        folder = self.task.folder()
        if options.redis_url:
            membership = join(folder, options, self._signature(), start)
            store, self.frontier, self.clock = self._resources.enter_context(membership)
            return store
        ledger = self._resources.enter_context(local_ledger(folder))
        return Store(folder, ledger, options, self._signature(), start=start, resume=True)

    def _signature(self) -> Signature:
        if runs_users_code(self._crawler) and self._crawler.settings.getdict("FEEDS"):
            # A feed needs every item, and only the user's code knows what they look like.
            return Signature.of(self._options, secrets.token_hex(8))
        arguments = sorted(self._spider.own_arguments().items())
        return signature_of(self._crawler, self._options, self._credentials, self.task.name(), arguments)

    def finish(self, store: Store, reason: str) -> Result:
        start_fault = self.walk.start_fault()
        # Of a shared run's workers, only the one that saw the walk end writes the whole task's files.
        has_left_early = self._options.redis_url is not None and reason != FINISHED
        is_ours_to_finish = not store.run.is_finished() and not has_left_early
        if is_ours_to_finish:
            report = store.finish(ending_for(reason, start_fault, if_cut_short=Ending.CUT_SHORT), publish)
        else:
            report = store.report()
        conclusion = self.walk.conclude()
        if is_ours_to_finish and not start_fault:
            self._remember_job(store, conclusion.new_start)

        remarks = list(conclusion.remarks)
        if is_cut_short(reason):
            remarks.append(f"The run was cut short ({reason}). The same command goes on with it.")
        faults = list(report.faults)
        if fault := self._fault_of(reason, start_fault, report):
            faults.insert(0, fault)
        listing = preview(store.pages, conclusion.outside_links.items()) if self._options.dry_run else ()
        return Result(report, faults, remarks, "\n".join(listing))

    def _remember_job(self, store: Store, new_start: str | None) -> None:
        """Keep the crawl's options for `ripperoni update`. Those of a run that was rejected replace none."""
        job = self._job
        if new_start:
            job = job.moved_to(new_start, store.state.start(new_start).get().prefix)
            say(self._crawler.settings, f"The site has moved, and the task now starts from {new_start}")
        if store.is_accepted or store.job_of(job.start) is None:
            store.remember(job)

    def _fault_of(self, reason: str, start_fault: str | None, report: Report) -> str | None:
        if reason == INTERRUPTED:
            return "The run was interrupted. The same command will finish it."
        if start_fault:
            return start_fault
        if report.faults:
            return None  # the report's own faults are more exact than those below
        if reason == FINISHED and not report.saved:
            return "Nothing could be crawled."
        if report.failure_share > self._options.max_failures:
            return f"{report.failure_share:.0%} of the pages failed, more than RIPPERONI_MAX_FAILURES allows."
        return None
