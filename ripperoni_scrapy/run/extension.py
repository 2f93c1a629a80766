"""A run opens what its components share, and closes it again."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import Any, Protocol, Self, runtime_checkable

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.frontier import Frontier, LocalFrontier
from ripperoni_scrapy.crawling.networks import Addresses
from ripperoni_scrapy.crawling.pacing import Clock, LocalClock
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.errors import SetupError, StorageError
from ripperoni_scrapy.exports.preview import preview
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.logs import logger, say
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.run.converter import Converter
from ripperoni_scrapy.run.external_spider import Guest
from ripperoni_scrapy.run.faults import ABORTED, Faults
from ripperoni_scrapy.run.held_pages import HeldPages
from ripperoni_scrapy.run.item_fields import is_page_item
from ripperoni_scrapy.run.job import describe_job
from ripperoni_scrapy.run.rendering import Rendering
from ripperoni_scrapy.run.saver import ItemSaver
from ripperoni_scrapy.run.task_name import task_name
from ripperoni_scrapy.signals import page_settled
from ripperoni_scrapy.store.jobs import Job, read_jobs, remember
from ripperoni_scrapy.store.ledger import Ledger, SqliteLedger
from ripperoni_scrapy.store.manifest import entry_for
from ripperoni_scrapy.store.no_folder import NoFolder
from ripperoni_scrapy.store.opening import folder_for, is_task, local_ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.report import Report
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.states import Failed, Gone, LeftOut, Reason
from ripperoni_scrapy.store.store import Ending, Store
lazy from ripperoni_scrapy.cluster.membership import join

_FINISHED, _INTERRUPTED = "finished", "shutdown"


@runtime_checkable
class Walker(Protocol):
    """A spider that walks by a policy: a bundled one, or a subclass of one."""

    def check_arguments(self, credentials: Credentials) -> None: ...

    def default_task(self) -> str: ...

    def own_arguments(self) -> dict[str, Any]: ...

    def describe_start(self) -> tuple[str, dict[str, Any]]: ...

    def make_policy(self, store: Store, frontier: Frontier, options: Options) -> Policy: ...


class Run:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._walker = crawler.spider if isinstance(crawler.spider, Walker) else None
        self._store: Store | None = None
        self._removals: list[str] = []
        self._resources = ExitStack()
        self._refusal: SetupError | None = None
        self.faults = Faults(crawler, is_guest=self._walker is None)
        self.addresses = Addresses()
        try:
            self._configure(Options.from_settings(crawler.settings))
        except SetupError as error:
            if self._walker:
                raise
            logger.warning("%s", error)
            self._refusal = error  # it only matters if the spider yields a page
            self._configure(Options())
        options = self.options
        self.converter = Converter(crawler, options)
        takes_any_item = options.save_items or self._walker is not None
        self.saver = ItemSaver(
            self.open_store,
            self.converter,
            self.faults,
            takes_any_item=takes_any_item,
            takes_documents=options.documents,
            held=None if self._walker else self._resources.enter_context(closing(HeldPages())),
        )
        self.guest = None if self._walker else Guest(crawler, self.open_store, self.faults, prunes=options.prune)
        self.frontier: Frontier = LocalFrontier()
        self.clock: Clock = LocalClock()
        self.policy: Policy | None = None
        self.report: Report | None = None
        self.summary: list[str] = []
        self.preview = ""
        self._job: Job | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = cls(crawler)
        run._begin()
        crawler.signals.connect(run._item_scraped, signals.item_scraped)
        crawler.signals.connect(run._item_dropped, signals.item_dropped)
        crawler.signals.connect(run._item_failed, signals.item_error)
        crawler.signals.connect(run._close, signals.spider_closed)
        return run

    @classmethod
    def of(cls, crawler: Crawler) -> Run:
        if (run := crawler.get_extension(cls)) is None:
            raise SetupError('Ripperoni is not enabled: add ADDONS = {"ripperoni_scrapy.Addon": 500} to the settings')
        return run

    # Opening.

    def _configure(self, options: Options) -> None:
        self.options = options
        self.credentials = Credentials(options, self._crawler.settings)
        self.rendering = Rendering(self._crawler, options, self.credentials, self.addresses)

    def _begin(self) -> None:
        if self._walker:
            self._walker.check_arguments(self.credentials)
            self.converter.warm_up()
            self._resources.callback(self.converter.close)
            self._job = describe_job(self._walker, self.options, self._crawler.settings, self.credentials)
            store = self.open_store()
            earlier = read_jobs(store.folder).get(self._job.start)
            if differences := list(self._job.differences_from(earlier)) if earlier else []:
                say(self._crawler.settings, f"The options differ from the last crawl: {'; '.join(differences)}")
            self.policy = self._walker.make_policy(store, self.frontier, self.options)
            return
        if ignored := self.options.only_for_walks():
            logger.warning("Only the site and pages spiders and their subclasses heed %s", ", ".join(ignored))
        self._crawler.signals.connect(self._on_idle, signals.spider_idle)
        would_save_any = any(self._crawler.settings.get(f"RIPPERONI_{name}") for name in ("CAPTURE", "SAVE_ITEMS"))
        if self._refusal and would_save_any:
            self.faults.abort(str(self._refusal))

    def open_store(self) -> Store:
        """It is opened when first needed: another project's spider may never yield a page, and then gets no folder."""
        if self._store is None:
            self._store = self._new_store()
            self._store.listeners.append(self._on_settled)
            if self._store.run.is_resumed:
                say(self._crawler.settings, f"Continuing the unfinished run in {self._store.folder.location}")
        return self._store

    def _new_store(self) -> Store:
        if not is_asyncio_available():
            raise SetupError("Ripperoni needs Scrapy's default reactor: remove the TWISTED_REACTOR setting")
        if self._refusal:
            raise self._refusal
        options = self.options
        start = self._job.start if self._job else self._crawler.spidercls.name
        if options.dry_run:
            ledger: Ledger = self._resources.enter_context(closing(SqliteLedger(None)))
            return Store(NoFolder(), ledger, options, Signature.of(options, ""))
        folder = folder_for(options.output_dir, self._task_name())
        try:
            if options.redis_url and self._walker:
                store, self.frontier, self.clock = self._resources.enter_context(
                    join(folder, options, self._signature(), start)
                )
                return store
            ledger = self._resources.enter_context(local_ledger(folder))
            return Store(folder, ledger, options, self._signature(), start=start, resume=self._walker is not None)
        except OSError as error:
            raise SetupError(f"cannot write to {folder.location}: {error.strerror or error}") from None

    def _task_name(self) -> str:
        spider = self._crawler.spider
        assert spider
        return task_name(spider, self.options.task, self._walker.default_task() if self._walker else spider.name)

    def _signature(self) -> Signature:
        settings, spider = self._crawler.settings, _name_of(type(self._crawler.spider))
        orders = settings.getdict("ITEM_PIPELINES")
        pipelines = sorted(_name_of(pipeline) for pipeline, order in orders.items() if order is not None)
        runs_users_code = not all(name.startswith("ripperoni_scrapy.") for name in (spider, *pipelines))
        if self._walker and runs_users_code and settings.getdict("FEEDS"):
            # A feed needs every item, and only the user's code knows what they look like.
            return Signature.of(self.options, secrets.token_hex(8))
        arguments = sorted(self._walker.own_arguments().items()) if self._walker else None
        headers = settings.getdict("DEFAULT_REQUEST_HEADERS").items()
        public = sorted(header for header in headers if header[0] not in self.credentials.from_scrapy)
        user_agent = None if self.options.redis_url else settings["USER_AGENT"]  # each worker may have its own
        visitor = user_agent, public, self.credentials.digest(salt=self._task_name())
        return Signature.of(self.options, (spider, arguments, pipelines, visitor))

    # Signals.

    def _on_idle(self) -> None:
        if self.guest and self._store and not self.faults.is_stopping:
            self.guest.check_unvisited(self._store)

    def _item_scraped(self, item: Any) -> None:
        self._item_left(item, LeftOut(Reason.NOT_WRITTEN))

    def _item_dropped(self, item: Any, exception: Exception) -> None:
        self._item_left(item, LeftOut(Reason.DROPPED, str(exception)))

    def _item_failed(self, item: Any, failure: Failure) -> None:
        self._item_left(item, Failed(Reason.PIPELINE_RAISED, f"{failure.value!r:.200}"))

    def _item_left(self, item: Any, state: LeftOut | Failed) -> None:
        with self.faults.catching():
            self.saver.leave(item, state)
        if is_page_item(item) and not self.faults.is_stopping:  # before a feed sees it
            for name in ("html", "xhtml", "document_body"):
                item.pop(name, None)

    def _on_settled(self, record: PageRecord) -> None:
        if isinstance(record.state, Gone):
            self._removals.append(record.url)  # a listener may act on one, so it waits until the run has been judged
        else:
            self._announce(record)

    def _announce(self, record: PageRecord) -> None:
        entry = entry_for(record)
        self._crawler.stats.inc_value(f"ripperoni/pages/{entry.outcome}")
        self._crawler.signals.send_catch_log(
            page_settled,
            url=entry.url,
            outcome=entry.outcome,
            reason=entry.reason,
            status=entry.status,
            path=entry.path,
        )

    # Closing.

    async def _close(self, reason: str) -> None:
        if self.faults.is_stopping:
            reason = ABORTED
        self.faults.is_stopping = True
        try:
            with self._resources:
                await self.rendering.close()
                self.converter.close()
                if self.guest and not self._store and reason == _FINISHED:
                    self._end_without_pages(self.guest)
                if self._store:
                    if self.guest:
                        self.guest.settle_absences(self._store)
                    if reason not in (_INTERRUPTED, ABORTED):
                        self.saver.save_held_pages()
                    await asyncio.to_thread(self._finish, self._store, reason)
                    for url in self._removals:
                        self._announce(self._store.ledger.record(url))
        except (StorageError, OSError) as error:
            self.faults.add(str(error))
        except Exception as error:
            self.faults.add_internal(error)
        self.faults.report()

    def _end_without_pages(self, guest: Guest) -> None:
        if self.saver.has_pages_under_way:
            self.faults.add("No page was saved: a pipeline before 800 hands on something else than its PageItem.")
        # The pages that this spider used to yield may all be gone. A task that spiders share says nothing of that.
        is_own_task = not self.options.task or "%(name)s" in self.options.task
        if guest.has_seen_absences and is_own_task:
            with suppress(SetupError):
                if is_task(folder_for(self.options.output_dir, self._task_name())):
                    self.open_store()

    def _finish(self, store: Store, reason: str) -> None:
        start_fault = self.policy.start_fault() if self.policy else None
        if self.guest and reason == _FINISHED and not self.options.force:
            start_fault = self.guest.start_fault(store)
        # Of a shared run's workers, only the one that saw the walk end writes the whole task's files.
        is_left_to_others = store.run.is_finished() or (self.policy and self.options.redis_url and reason != _FINISHED)
        report = store.report() if is_left_to_others else store.finish(self._ending(reason, start_fault), publish)
        new_start = self.policy.note_accepted() if self.policy and store.is_accepted else None
        if self._job and new_start:
            self._job = self._job.moved_to(new_start, store.starts.get(new_start).prefix)
            say(self._crawler.settings, f"The site has moved, and the task now starts from {new_start}")
        is_worth_keeping = self._job and (store.is_accepted or self._job.start not in read_jobs(store.folder))
        if self._job and is_worth_keeping and not (start_fault or is_left_to_others):
            remember(store.folder, self._job)
        fault_of_walk = self._fault_of_walk(reason, start_fault, report) if self.policy else start_fault
        for fault in filter(None, (fault_of_walk, *report.faults)):
            self.faults.add(fault)
        self.report, self.summary = report, [*report.summary(self.options), *self._remarks(reason)]
        for line in self.summary:
            say(self._crawler.settings, line)
        if self.options.dry_run:
            self.preview = "\n".join(preview(store.ledger, self.policy.unrequested.items() if self.policy else ()))
            if not getattr(self._crawler.spider, "_has_caller", False):  # who gets it in the report
                print(printable(self.preview), flush=True)

    def _remarks(self, reason: str) -> Iterator[str]:
        if shared := list(self.saver.shared_urls):
            yield (
                f"  {len(shared)} URLs gave several pages, and only the last was saved (such as {shared[0]}); "
                'give each a url of its own, as with response.url + "#!/2"'
            )
        if self.policy:
            yield from self.policy.summary()
        if reason not in (_FINISHED, _INTERRUPTED, ABORTED):
            yield f"The run was cut short ({reason}). " + ("The same command goes on with it." if self.policy else "")

    def _ending(self, reason: str, start_fault: str | None) -> Ending:
        if reason in (_INTERRUPTED, ABORTED):
            return Ending.BROKEN
        if reason != _FINISHED:
            return Ending.CUT_SHORT if self.policy else Ending.PARTIAL
        return Ending.START_FAILED if start_fault else Ending.COMPLETE

    def _fault_of_walk(self, reason: str, start_fault: str | None, report: Report) -> str | None:
        if reason == _INTERRUPTED:
            return "The run was interrupted. The same command will finish it."
        if start_fault:
            return start_fault
        if report.faults:
            return None  # they say it better
        if reason == _FINISHED and not report.saved:
            return "Nothing could be crawled."
        if report.failure_share > self.options.max_failures:
            return f"{report.failure_share:.0%} of the pages failed, more than RIPPERONI_MAX_FAILURES allows."
        return None


def _name_of(component: Any) -> str:
    loaded = load_object(component)
    return f"{loaded.__module__}.{loaded.__qualname__}"
