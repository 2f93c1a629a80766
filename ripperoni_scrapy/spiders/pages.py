"""The `pages` spider: these URLs, and no others."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ripperoni_scrapy.crawl.url_list import read_url_list
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.spiders.arguments import as_url
from ripperoni_scrapy.spiders.walk import WalkSpider

if TYPE_CHECKING:
    from ripperoni_scrapy.extensions import Run


class PagesSpider(WalkSpider):
    name = "pages"
    arguments = ("urls", *WalkSpider.arguments)
    urls: str | Iterable[str] | None = None
    """The name of a file, "-" for standard input, or in a subclass the URLs themselves."""

    def prepare(self, run: Run) -> None:
        super().prepare(run)
        source = self.urls or self.start_urls
        if not source:
            raise SetupError("the argument urls is missing: add -a urls=FILE, or -a urls=- for standard input")
        urls, complaints = (
            read_url_list(source) if isinstance(source, str) else ([as_url("urls", url) for url in source], [])
        )
        for complaint in complaints:
            logger.warning("%s", complaint)
        self._urls = [run.credentials.take_from(url) for url in urls]

    def first_urls(self) -> list[str]:
        task = self.run.journal.task
        task.set_first_host(self._urls[0])
        return self._urls
