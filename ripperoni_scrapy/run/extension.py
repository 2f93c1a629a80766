"""A run opens what its components share, and closes it again."""

import asyncio
from contextlib import ExitStack, closing
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.networks import Addresses
from ripperoni_scrapy.errors import SetupError, StorageError
from ripperoni_scrapy.logs import logger, say
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.run.bundled import BundledRun, Walker
from ripperoni_scrapy.run.converter import Converter
from ripperoni_scrapy.run.endings import Result
from ripperoni_scrapy.run.external import ExternalRun
from ripperoni_scrapy.run.faults import ABORTED, Faults
from ripperoni_scrapy.run.held_pages import HeldPages
from ripperoni_scrapy.run.item_fields import is_page_item
from ripperoni_scrapy.run.rendering import Rendering
from ripperoni_scrapy.run.saver import ItemSaver
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason


class Run:
    """Exactly one of `bundled` and `external` is set, by the kind of spider."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._resources = ExitStack()
        self.faults = Faults(crawler, stops_crawl=isinstance(crawler.spider, Walker))
        self.addresses = Addresses()
        self.bundled: BundledRun | None = None
        self.external: ExternalRun | None = None
        self.result: Result | None = None
        self.summary: list[str] = []
        self._own_part: BundledRun | ExternalRun
        if isinstance(crawler.spider, Walker):
            self._own_part = self.bundled = self._set_up_bundled(crawler.spider)
        else:
            self._own_part = self.external = self._set_up_external()
        self.task = self._own_part.task
        self.saver = ItemSaver(
            self.task,
            self.converter,
            self.faults,
            takes_any_item=self.options.save_items or self.bundled is not None,
            takes_documents=self.options.documents,
            held=self._resources.enter_context(closing(HeldPages())) if self.external else None,
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = cls(crawler)
        run._own_part.begin()
        crawler.signals.connect(run._item_scraped, signals.item_scraped)
        crawler.signals.connect(run._item_dropped, signals.item_dropped)
        crawler.signals.connect(run._item_failed, signals.item_error)
        crawler.signals.connect(run._close, signals.spider_closed)
        return run

    @classmethod
    def of(cls, crawler: Crawler) -> Run:
        run = crawler.get_extension(cls)
        if run is None:
            raise SetupError('Ripperoni is not enabled: add ADDONS = {"ripperoni_scrapy.Addon": 500} to the settings')
        return run

    # Opening.

    def _set_up_bundled(self, spider: Walker) -> BundledRun:
        self._configure(Options.from_settings(self._crawler.settings))
        bundled = BundledRun(self._crawler, spider, self.options, self.credentials, self._resources)
        self.converter.warm_up()
        self._resources.callback(self.converter.close)
        return bundled

    def _set_up_external(self) -> ExternalRun:
        """Set up for an external spider. A wrong setting of ours must not keep its crawl from running."""
        refusal = None
        try:
            self._configure(Options.from_settings(self._crawler.settings))
        except SetupError as error:
            logger.warning("%s", error)
            refusal = error
            self._configure(Options())
        return ExternalRun(self._crawler, self.options, self.credentials, self._resources, self.faults, refusal)

    def _configure(self, options: Options) -> None:
        self.options = options
        self.credentials = Credentials(options, self._crawler.settings)
        self.rendering = Rendering(self._crawler, options, self.credentials, self.addresses)
        self.converter = Converter(self._crawler, options)

    # Items that leave the pipelines.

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

    # Closing.

    async def _close(self, reason: str) -> None:
        if self.faults.is_stopping:
            reason = ABORTED
        self.faults.is_stopping = True
        try:
            with self._resources:
                await self.rendering.close()
                self.converter.close()
                await self._finish(reason)
        except (StorageError, OSError) as error:
            self.faults.add(str(error))
        except Exception as error:
            self.faults.add_internal(error)
        self.faults.report()

    async def _finish(self, reason: str) -> None:
        if self.external:
            self.external.settle_the_rest(self.saver, reason)
        store = self.task.store
        if store is None:
            return
        self.result = await asyncio.to_thread(self._own_part.finish, store, reason)
        self._tell(self.result)
        self.task.announcements.announce_removals(store.pages)

    def _tell(self, result: Result) -> None:
        for fault in result.faults:
            self.faults.add(fault)
        self.summary = [*result.report.summary(self.options), *self.saver.remarks(), *result.remarks]
        for line in self.summary:
            say(self._crawler.settings, line)
        has_caller = getattr(self._crawler.spider, "_has_caller", False)  # a caller gets the preview in its report
        if self.options.dry_run and not has_caller:
            print(printable(result.preview), flush=True)
