"""A run's task has a name, a folder, and a store that writes to it."""

import re
from collections.abc import Callable
from contextlib import suppress

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import is_asyncio_available

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.logs import say
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.run.announcements import Announcements
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import slug
from ripperoni_scrapy.store.opening import folder_for, is_task
from ripperoni_scrapy.store.store import Store

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


class Task:
    """The store is opened when first needed. An external spider may never yield a page, and then gets no folder."""

    def __init__(
        self, crawler: Crawler, options: Options, default_name: Callable[[], str], new_store: Callable[[], Store]
    ) -> None:
        self._crawler = crawler
        self._options = options
        self._default_name = default_name
        self._new_store = new_store
        self.announcements = Announcements(crawler)
        self.store: Store | None = None

    def name(self) -> str:
        spider = self._crawler.spider
        assert spider
        argument = getattr(spider, "task", None)
        given = argument if isinstance(argument, str) else self._options.task
        return _with_attributes(given, spider) if given else slug(self._default_name())

    def folder(self) -> Folder:
        return folder_for(self._options.output_dir, self.name())

    def exists(self) -> bool:
        with suppress(SetupError):
            return is_task(self.folder())
        return False

    def open(self) -> Store:
        if self.store:
            return self.store
        if not is_asyncio_available():
            raise SetupError("Ripperoni needs Scrapy's default reactor: remove the TWISTED_REACTOR setting")
        try:
            self.store = self._new_store()
        except OSError as error:
            raise SetupError(f"cannot write to {self.folder().location}: {error.strerror or error}") from None
        self.store.on_outcome(self.announcements.note_outcome)
        if self.store.run.is_resumed:
            say(self._crawler.settings, f"Continuing the unfinished run in {self.store.location}")
        return self.store


def _with_attributes(name: str, spider: Spider) -> str:
    """Fill in each `%(name)s` with that attribute of the spider, as Scrapy does in a feed's URI."""

    def attribute(match: re.Match[str]) -> str:
        attribute_name = match[1]
        if not hasattr(spider, attribute_name):
            raise SetupError(f"the task name has {match[0]}, but the {spider.name} spider has no such attribute")
        return slug(str(getattr(spider, attribute_name)))

    return _PLACEHOLDER.sub(attribute, name)
