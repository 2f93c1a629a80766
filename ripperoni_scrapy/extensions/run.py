"""The life of a run: what it opens, what the other components share, and how it ends."""

from __future__ import annotations

import asyncio
import errno
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self, TypeVar

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from ripperoni_scrapy import __version__
from ripperoni_scrapy.crawl.addresses import Addresses
from ripperoni_scrapy.crawl.credentials import Credentials
from ripperoni_scrapy.crawl.ending import ABORTED, fault_of_walk, write_whole_task
from ripperoni_scrapy.crawl.frontier import Frontier, LocalFrontier
from ripperoni_scrapy.crawl.pacing import Clock, LocalClock
from ripperoni_scrapy.crawl.traps import Traps
from ripperoni_scrapy.errors import SetupError, StorageError
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.items import PageItem, is_page, name_of
from ripperoni_scrapy.logs import logger, say
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.runtime.converter import Converter
from ripperoni_scrapy.signals import page_settled
from ripperoni_scrapy.spiders.walk import WalkSpider
from ripperoni_scrapy.store.journal import Journal, Visit
from ripperoni_scrapy.store.layout import slug
from ripperoni_scrapy.store.manifest import entry_for
from ripperoni_scrapy.store.row import CURRENT, Outcome, Row
from ripperoni_scrapy.store.summary import summary_lines
from ripperoni_scrapy.store.tally import Tally
from ripperoni_scrapy.store.task import folder_for, open_alone

Result = TypeVar("Result")

_DISK_IS_UNUSABLE = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


class Run:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.options = Options.from_settings(crawler.settings)
        self.walk = crawler.spider if isinstance(crawler.spider, WalkSpider) else None
        self.converter = Converter(crawler, self.options)
        self.frontier: Frontier = LocalFrontier()
        self.clock: Clock = LocalClock()
        self.addresses = Addresses()
        self.credentials = Credentials(self.options, crawler.settings)
        self.traps = Traps()
        self.suffixes: list[str] = []
        """Of the files that a page gets. Each enabled writer adds its own."""
        self.is_stopping = False
        self._journal: Journal | None = None
        self._resources = ExitStack()
        self._faults: list[str] = []
        self._stopping: asyncio.Future[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not is_asyncio_available():
            raise SetupError("Ripperoni needs Scrapy's default reactor: remove the TWISTED_REACTOR setting")
        run = cls(crawler)
        if run.walk:
            run.walk.prepare(run)
        elif run.options.redis_url:
            raise SetupError("RIPPERONI_REDIS_URL needs the site or pages spider, or a subclass of one")
        # Another project's spider may never yield a page, and then it gets no folder.
        if run.walk or run.options.capture:
            run._open()
        if run.walk and run.journal.task.run == 1:
            run.converter.warm_up()
        crawler.signals.connect(run.item_left, signals.item_scraped)
        crawler.signals.connect(run._item_dropped, signals.item_dropped)
        crawler.signals.connect(run._item_failed, signals.item_error)
        crawler.signals.connect(run._close, signals.spider_closed)
        return run

    @classmethod
    def of(cls, crawler: Crawler) -> Run:
        if (run := crawler.get_extension(cls)) is None:
            raise SetupError('Ripperoni is not enabled: add ADDONS = {"ripperoni_scrapy.Addon": 500} to the settings')
        return run

    @property
    def journal(self) -> Journal:
        return self._journal or self._open()

    def _open(self) -> Journal:
        spider, options = self.crawler.spider, self.options
        assert spider
        given = getattr(spider, "task", None)
        name = given if isinstance(given, str) else options.task
        folder = folder_for(options.output_dir, name or slug(self.walk.default_task() if self.walk else spider.name))
        try:
            if options.redis_url:
                from ripperoni_scrapy.cluster.membership import join

                task, self.frontier, self.clock = self._resources.enter_context(join(options.redis_url, folder))
            else:
                task = self._resources.enter_context(open_alone(folder, resume=self.walk is not None))
        except OSError as error:
            raise SetupError(f"cannot write to {folder.location}: {error.strerror or error}") from None
        self._journal = Journal(task, options, self._signature(), self.suffixes, self._announce)
        if task.is_resumed:
            say(self.crawler.settings, f"Continuing the unfinished run in {folder.location}")
        return self._journal

    def _signature(self) -> str:
        """Of all that shapes a page. While it stays the same, an unchanged page needs no converting."""
        settings, spider = self.crawler.settings, _name_of(type(self.crawler.spider))
        pipelines = sorted(
            _name_of(key) for key, order in settings.getdict("ITEM_PIPELINES").items() if order is not None
        )
        if (
            self.walk
            and settings.getdict("FEEDS")
            and not all(name.startswith("ripperoni_scrapy.") for name in (spider, *pipelines))
        ):
            return secrets.token_hex(8)  # a feed needs every item, and only the user's code knows what they look like
        arguments = sorted(self.walk.own_arguments().items()) if self.walk else None
        return short_hash(repr((__version__, self.options.page_shape, spider, arguments, pipelines)))

    async def in_folder(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call something that reads or writes files: at once if they are local, else off the reactor."""
        if self.journal.task.folder.is_remote:
            return await asyncio.to_thread(function, *arguments)
        return function(*arguments)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Stop the run if the ledger or the folder cannot be used."""
        try:
            yield
        except (StorageError, SetupError) as error:
            self.abort(str(error))

    def abort(self, fault: str) -> None:
        if not self.is_stopping:
            self.is_stopping = True
            self._faults.append(fault)
            self._stopping = asyncio.ensure_future(self.crawler.engine.close_spider_async(reason=ABORTED, error=True))

    def write_failed(self, visit: Visit, error: OSError) -> None:
        fault = f"writing to {self.journal.task.folder.location} failed: {error.strerror or error}"
        if error.errno in _DISK_IS_UNUSABLE:
            self.abort(fault)
        elif fault not in self._faults:
            self._faults.append(fault)
        self.journal.settle(
            visit.url, "failed", f"write failed: {error.strerror or error}", status=visit.status, depth=visit.depth
        )

    def visit_of(self, page: Any) -> Visit | None:
        return self._journal.visits.get(name_of(page)) if self._journal else None

    def item_left(self, item: Any) -> None:
        self._end_visit(item, "skipped", "no pipeline wrote it")

    def _item_dropped(self, item: Any, exception: Exception) -> None:
        self._end_visit(item, "skipped", f"dropped by a pipeline: {exception}")

    def _item_failed(self, item: Any, failure: Failure) -> None:
        self._end_visit(item, "failed", f"a pipeline raised {failure.value!r:.200}")

    def _end_visit(self, item: Any, outcome: Outcome, reason: str) -> None:
        """The item is out of the pipelines. The outcome and the reason apply unless all of its files are in place."""
        if isinstance(item, PageItem):
            item.pop("html", None)
            item.pop("xhtml", None)
        if is_page(item) and (visit := self.visit_of(item)):
            with self.guard():
                if visit.row and len(visit.written) == len(self.suffixes) and (visit.written or outcome != "failed"):
                    self.journal.commit(visit)
                else:
                    self.journal.settle(visit.url, outcome, reason, status=visit.status, depth=visit.depth)

    def _announce(self, row: Row) -> None:
        self.frontier.settle(row.url, saved=row.outcome in CURRENT)
        self.crawler.stats.inc_value(f"ripperoni/pages/{row.outcome}")
        entry = entry_for(row, row.run)
        self.crawler.signals.send_catch_log(
            page_settled,
            url=entry.url,
            outcome=entry.outcome,
            reason=entry.reason,
            status=entry.status,
            path=entry.path,
        )

    async def _close(self, reason: str) -> None:
        self.is_stopping = True
        with self._resources:
            await asyncio.to_thread(self.converter.close)
            if self._journal:
                try:
                    await asyncio.to_thread(self._conclude, self._journal, reason)
                except (StorageError, OSError) as error:
                    self._faults.append(str(error))
        for fault in dict.fromkeys(self._faults):
            logger.error("%s", fault)
            self.crawler.stats.set_value("finish_reason_error", True)  # makes `scrapy crawl` exit with 1

    def _conclude(self, journal: Journal, reason: str) -> None:
        task, walk = journal.task, self.walk
        tally = Tally.of(task.ledger.rows(), task.run)
        start_fault = walk.start_fault() if walk else None
        if walk and (fault := fault_of_walk(reason, start_fault, tally, self.options)):
            self._faults.append(fault)
        saw_the_site = walk is not None and start_fault is None
        self._faults += write_whole_task(task, self.options, reason, is_walk=bool(walk), saw_the_site=saw_the_site)
        for line in (*summary_lines(tally, self.options, task), *self.traps.summary_lines()):
            say(self.crawler.settings, line)


def _name_of(component: Any) -> str:
    loaded = load_object(component)
    return f"{loaded.__module__}.{loaded.__qualname__}"
