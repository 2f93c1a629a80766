"""The `site` spider saves everything below a start page, which it finds by its links and its sitemaps."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from scrapy import signals
from scrapy.http import Response

from ripperoni_scrapy.crawling.boundary import Site
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.site_walk import SiteWalk
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.logs import say
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.spiders.arguments import as_count, as_globs, as_url
from ripperoni_scrapy.spiders.walk import WalkSpider
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import origin_of, page_url


class SiteSpider(WalkSpider):
    """A subclass can also override `follows`."""

    name = "site"
    arguments = ("url", "scope", "include", "exclude", "max_depth", "sitemap", *WalkSpider.arguments)
    may_start_at_sitemap = True
    url: str | None = None
    scope: str | None = None
    include: str | Iterable[str] | None = None
    exclude: str | Iterable[str] | None = None
    max_depth: int | None = None
    sitemap: str = "auto"

    def follows(self, url: str) -> bool:
        """Return whether to fetch a URL that a link, a sitemap or a redirect leads to."""
        return self._site_walk.boundary.contains(url)

    def check_arguments(self, credentials: Credentials) -> None:
        super().check_arguments(credentials)
        if len(self.start_urls) > 1 and not self.url:
            raise SetupError("a site spider has one start page; for several URLs, subclass PagesSpider")
        given_url = self.url or next(iter(self.start_urls), None)
        self._start = self.url = credentials.take_from(as_url("url", given_url))
        self._has_login = bool(credentials)
        if self.scope:
            if self.scope.startswith("/"):
                self.scope = origin_of(self._start) + self.scope
            self.scope = page_url(as_url("scope", self.scope))
        self.max_depth = as_count("max_depth", self.max_depth, 0)
        self.sitemap = self.sitemap.lower()
        if self.sitemap not in ("auto", "only", "off"):
            raise SetupError(f"sitemap={self.sitemap} is not valid: use one of auto, only, off")

    def default_task(self) -> str:
        address = origin_of(self._start).partition("://")[2]
        without_port = address.rpartition(":")[0]
        return without_port or address

    def describe_start(self) -> tuple[str, dict[str, Any]]:
        arguments: dict[str, Any] = {
            "url": self._start,
            "scope": self.scope,
            "max_pages": self.max_pages,
            "max_depth": self.max_depth,
            "include": as_globs(self.include),
            "exclude": as_globs(self.exclude),
            "sitemap": self.sitemap,
        }
        return self._start, {name: value for name, value in arguments.items() if value not in (None, [], "auto")}

    def make_walk(self, store: Store, frontier: Frontier, options: Options) -> SiteWalk:
        site = Site(
            start=self._start,
            scope=self.scope,
            include=as_globs(self.include),
            exclude=as_globs(self.exclude),
            save=options.save,
            max_pages=self.max_pages,
            max_depth=self.max_depth,
            sitemap=self.sitemap,
            cut_traps=options.cut_traps,
            saves_all=options.pages == "all",
            only_start_edition=options.editions == "start",
            documents=options.documents,
            has_login=self._has_login,
            is_forced=options.force,
            is_quick=options.quick,
            is_dry_run=options.dry_run,
        )
        self._site_walk = SiteWalk(site, store, frontier, follows=self.follows, announce=partial(say, self.settings))
        self.crawler.signals.connect(self._on_robots, signals.robots_parsed)
        return self._site_walk

    def _on_robots(self, response: Response) -> None:
        self._site_walk.discovery.note_robots(response.url, response.body if response.status == 200 else b"")
