"""The `site` spider: everything below a start page, by its links and its sitemaps."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawl.frontier import SITEMAP
from ripperoni_scrapy.crawl.responses import describe_failure
from ripperoni_scrapy.crawl.scope import Scope, default_prefix
from ripperoni_scrapy.crawl.sitemaps import MAX_SITEMAP_SIZE, read_sitemap
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.logs import logger, say
from ripperoni_scrapy.spiders.arguments import as_count, as_globs, as_url
from ripperoni_scrapy.spiders.walk import WalkSpider
from ripperoni_scrapy.store.row import Reading
from ripperoni_scrapy.urls import origin_of, page_url, resolve

if TYPE_CHECKING:
    from ripperoni_scrapy.extensions import Run

_SITEMAP_NAME = re.compile(r"(?:\.xml|sitemap[^/]*\.txt)(?:\.gz)?$", re.IGNORECASE)


class SiteSpider(WalkSpider):
    """A subclass can also override `follows`."""

    name = "site"
    arguments = ("url", "scope", "include", "exclude", "max_depth", "sitemap", *WalkSpider.arguments)
    url: str | None = None
    scope: str | None = None
    include: str | Iterable[str] | None = None
    exclude: str | Iterable[str] | None = None
    max_depth: int | None = None
    sitemap: str = "auto"

    def follows(self, url: str) -> bool:
        """Whether to fetch a URL that a link, a sitemap or a redirect leads to."""
        return (scope := self._current_scope()) is not None and url in scope

    def prepare(self, run: Run) -> None:
        super().prepare(run)
        if len(self.start_urls) > 1 and not self.url:
            raise SetupError("a site spider has one start page; for several URLs, subclass PagesSpider")
        self._start = self.url = run.credentials.take_from(as_url("url", self.url or next(iter(self.start_urls), None)))
        if self.scope:
            self.scope = page_url(
                as_url("scope", origin_of(self._start) + self.scope if self.scope[0] == "/" else self.scope)
            )
        self.include, self.exclude = as_globs(self.include), as_globs(self.exclude)
        self.max_depth = as_count("max_depth", self.max_depth, 0)
        self.sitemap = self.sitemap.lower()
        if self.sitemap not in ("auto", "only", "off"):
            raise SetupError(f"sitemap={self.sitemap} is not valid: use one of auto, only, off")
        self._scope: Scope | None = None
        self._start_sitemap_fault: str | None = None
        self._robots_sitemaps: dict[str, list[str]] = {}
        self.crawler.signals.connect(self._note_robots, signals.robots_parsed)

    def default_task(self) -> str:
        return (
            origin_of(self._start).partition("://")[2].rpartition(":")[0] or origin_of(self._start).partition("://")[2]
        )

    def first_urls(self) -> list[str]:
        if _SITEMAP_NAME.search(self._start):
            return [SITEMAP + self._start]
        return [self._start]

    def start_fault(self) -> str | None:
        task = self.run.journal.task
        if self._start_sitemap_fault:
            return self._start_sitemap_fault
        if self._current_scope() is not None:
            return None
        row = task.end_of_redirects(self._start)
        return f"The start page {row.url} failed: {row.reason}" if row.run == task.run else None

    @property
    def _goes_in_waves(self) -> bool:
        return self.max_pages is not None or self.max_depth is not None

    def request_for(self, url: str, depth: int) -> Request:
        if not url.startswith(SITEMAP):
            return super().request_for(url, depth)
        own = {
            meta.SITEMAP: url,
            "download_maxsize": MAX_SITEMAP_SIZE,
            meta.SITE: self._start,
        }
        return Request(
            url.removeprefix(SITEMAP), self._read_sitemap, errback=self._skip_sitemap, meta=own, dont_filter=True
        )

    def _current_scope(self) -> Scope | None:
        """None until the start page has arrived, here or at another worker."""
        if self._scope is None:
            task = self.run.journal.task
            run, _, prefix = (task.fact(f"scope {self._start}") or "").partition(" ")
            if run == str(task.run):
                self._scope = Scope(prefix, as_globs(self.include), as_globs(self.exclude))
        return self._scope

    def _set_scope(self, reached: str, links: list[str]) -> Scope:
        prefix = self.scope or default_prefix(self._start, reached, links)
        if origin_of(prefix) == origin_of(self._start):
            prefix = origin_of(reached) + prefix.removeprefix(origin_of(prefix))
        task = self.run.journal.task
        task.set_first_host(reached)
        task.set_fact(f"scope {self._start}", f"{task.run} {prefix}")
        self._scope = Scope(prefix, as_globs(self.include), as_globs(self.exclude))
        say(self.settings, f"Scope: {prefix}")
        return self._scope

    def _requests_from(self, url: str, depth: int, reading: Reading) -> Iterator[Request]:
        if depth == 0:
            scope = self._set_scope(url, reading.links)
            if self.sitemap == "only" or (self.sitemap == "auto" and self.max_depth is None):
                yield from self._schedule_sitemaps(self._sitemap_candidates(scope))
        if self.sitemap != "only" and depth != self.max_depth:
            links = self._in_scope(reading.links)
            if self.run.options.cut_traps:
                links = self.run.traps.links_worth_following(url, reading, links, depth + 1)
            yield from self._schedule(links, depth + 1)

    def _in_scope(self, links: Iterable[str]) -> list[str]:
        scope = self._current_scope()
        urls = (scope.respell(url) for url in map(page_url, filter(scope.is_near, links)) if url) if scope else ()
        return list(filter(self.follows, urls))

    def _respell(self, url: str) -> str:
        return scope.respell(url) if (scope := self._current_scope()) else url

    def _fault_of_move(self, url: str, target: str, depth: int) -> str | None:
        """A start page that leaves its old scope would take the next crawl to some other site."""
        task = self.run.journal.task
        before = (task.fact(f"scope {self._start}") or "").partition(" ")[2] if depth == 0 and not self.scope else ""
        if before and task.row(url).has_files and (scope := Scope(before)).respell(target) not in scope:
            return f"it now redirects to {target}, outside {before}; if the site has moved, start from there"
        return None

    def _may_redirect(self, target: str, depth: int) -> bool:
        return depth == 0 or self.follows(target)

    def _is_wanted(self, url: str) -> bool:
        """The start page is read for its links, even where the filters leave it out."""
        return (scope := self._current_scope()) is None or scope.passes_filters(url)

    def _leftovers(self) -> Iterator[Request]:
        """Saved pages that nothing links to any more are still checked."""
        task = self.run.journal.task
        for row in task.ledger.rows() if self._current_scope() else ():
            depth = max(row.depth, 1)
            if row.has_files and self.follows(row.url) and (self.max_depth is None or depth <= self.max_depth):
                yield from self._schedule([row.url], depth)

    # Sitemaps.

    def _note_robots(self, response: Response) -> None:
        self._robots_sitemaps[origin_of(response.url)] = (
            read_sitemap(response.body)[1] if response.status == 200 else []
        )

    def _sitemap_candidates(self, scope: Scope) -> list[str]:
        origin = origin_of(scope.prefix)
        listed = self._robots_sitemaps.get(origin, ["/robots.txt"])  # read as an index, if it has not been fetched
        return [resolve(scope.prefix, name) or "" for name in (*listed, "/sitemap.xml", "sitemap.xml")]

    def _schedule_sitemaps(self, urls: Iterable[str]) -> Iterator[Request]:
        new = self.run.frontier.add((SITEMAP + url for url in map(page_url, urls) if url), 0)
        return (self.request_for(url, 0) for url in new)

    def _read_sitemap(self, response: Response) -> Iterator[Request]:
        with self.run.guard():
            pages, sitemaps = (
                [resolve(response.url, url) or "" for url in urls] for urls in read_sitemap(response.body)
            )
            if self._current_scope() is None:  # the crawl starts here
                folder = response.url.rpartition("/")[0] + "/"
                is_local = any(url.startswith(folder) for url in pages)
                self._set_scope(folder if is_local else origin_of(folder) + "/", [])
            yield from self._schedule_sitemaps(sitemaps)
            yield from self._schedule(self._in_scope(pages), 1)
            self.run.frontier.settle(response.meta[meta.SITEMAP], saved=False)

    def _skip_sitemap(self, failure: Failure) -> None:
        if not self.crawler.engine.running:
            return
        assert failure.value
        name = failure.request.meta[meta.SITEMAP]  # type: ignore[attr-defined]
        status = failure.value.response.status if isinstance(failure.value, HttpError) else None
        outcome, reason = ("failed", f"HTTP {status}") if status else describe_failure(failure.value)
        if name == SITEMAP + self._start:
            self._start_sitemap_fault = f"The {name} failed: {reason}"
        elif outcome == "failed" and (self.sitemap == "only" or not 400 <= (status or 0) < 500) and status != 404:
            logger.warning("The %s could not be read: %s", name, reason)
        with self.run.guard():
            self.run.frontier.settle(name, saved=False)
