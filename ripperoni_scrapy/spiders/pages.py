"""The `pages` spider saves the URLs that it is given, and no others."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.url_list import read_url_list
from ripperoni_scrapy.crawling.visits import Visit
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.spiders.arguments import as_url
from ripperoni_scrapy.spiders.walk import WalkSpider
from ripperoni_scrapy.store.store import Store


class PagesSpider(WalkSpider):
    name = "pages"
    arguments = ("urls", *WalkSpider.arguments)
    urls: str | Iterable[str] | None = None
    """This is the name of a file, "-" for standard input, or in a subclass the URLs themselves."""

    def check_arguments(self, credentials: Credentials) -> None:
        super().check_arguments(credentials)
        source = self.urls or self.start_urls
        if not source:
            raise SetupError("the argument urls is missing: add -a urls=FILE, or -a urls=- for standard input")
        if isinstance(source, str):
            urls, complaints = read_url_list(source)
            for complaint in complaints:
                logger.warning("%s", complaint)
        else:
            urls = [as_url("urls", url) for url in source]
        self._urls = [credentials.take_from(url) for url in urls]

    def describe_start(self) -> tuple[str, dict[str, Any]]:
        """Describe a file by its path, so that each run reads it again: it may have been edited."""
        limit = {"max_pages": self.max_pages} if self.max_pages else {}
        if isinstance(self.urls, str):
            file = Path(self.urls).expanduser()
            if file.is_file():
                return f"the URLs in {file.resolve()}", {"urls": str(file.resolve())} | limit
        list_hash = short_hash(repr(sorted(self._urls)), 8)
        return f"the list of URLs {list_hash}", {"urls": self._urls} | limit

    def make_walk(self, store: Store, frontier: Frontier, options: Options) -> Walk:
        store.set_first_host(self._urls[0])
        return Walk([Visit(url, 0) for url in self._urls], self.max_pages, store, frontier)
