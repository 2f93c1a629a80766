"""The policy of the `site` spider: everything below a start page, by its links and its sitemaps."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ripperoni_scrapy.convert.page import Traits
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.crawl.frontier import Visit
from ripperoni_scrapy.crawl.policy import Policy
from ripperoni_scrapy.crawl.scope import Scope, default_prefix
from ripperoni_scrapy.crawl.sitemaps import read_sitemap
from ripperoni_scrapy.crawl.traps import Traps
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason, explain
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import origin_of, page_url, resolve

_SITEMAP_NAME = re.compile(r"(?:\.xml|sitemap[^/]*\.txt)(?:\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Site:
    """What the user asked for."""

    start: str
    scope: str | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    max_pages: int | None = None
    max_depth: int | None = None
    sitemap: str = "auto"
    cut_traps: bool = True


class SitePolicy(Policy):
    """`follows` stands in for `is_in_scope`, so that a user's spider can narrow or widen it."""

    def __init__(
        self,
        site: Site,
        store: Store,
        *,
        follows: Callable[[str], bool] | None = None,
        announce: Callable[[str], None] = logger.info,
    ) -> None:
        super().__init__([Visit(site.start, 0, is_sitemap=bool(_SITEMAP_NAME.search(site.start)))], site.max_pages)
        self._site, self._ledger, self._names, self._run = site, store.ledger, store.names, store.run.number
        self._follows, self._announce = follows or self.is_in_scope, announce
        self._traps = Traps()
        self._known_scope: Scope | None = None
        self._start_sitemap_fault: str | None = None
        self._robots_sitemaps: dict[str, list[str]] = {}

    @property
    def goes_by_level(self) -> bool:
        return self._site.max_pages is not None or self._site.max_depth is not None

    # The scope.

    def is_in_scope(self, url: str) -> bool:
        scope = self._scope()
        return scope is not None and url in scope

    def _scope(self) -> Scope | None:
        """None until the start page has arrived, here or at another worker."""
        if self._known_scope is None:
            run, prefix = self._stored_scope()
            if run == self._run:
                self._known_scope = Scope(prefix, self._site.include, self._site.exclude)
        return self._known_scope

    def _stored_scope(self) -> tuple[int, str]:
        """The last run that found it, and its prefix."""
        run, _, prefix = (self._ledger.fact(f"scope {self._site.start}") or "0").partition(" ")
        return int(run), prefix

    def _set_scope(self, reached: str, links: list[str]) -> Scope:
        site = self._site
        prefix = site.scope or default_prefix(site.start, reached, links)
        if origin_of(prefix) == origin_of(site.start):
            prefix = origin_of(reached) + prefix.removeprefix(origin_of(prefix))
        self._names.set_first_host(reached)
        self._ledger.set_fact(f"scope {site.start}", f"{self._run} {prefix}")
        self._known_scope = Scope(prefix, site.include, site.exclude)
        self._announce(f"Scope: {prefix}")
        return self._known_scope

    def _in_scope(self, links: Iterable[str]) -> list[str]:
        if (scope := self._scope()) is None:
            return []
        urls = filter(None, map(page_url, filter(scope.is_near, links)))
        return list(filter(self._follows, map(scope.normalize, urls)))

    # Links and redirects.

    def links(self, source: Source, traits: Traits) -> Iterator[Visit]:
        site = self._site
        if source.depth == 0:
            scope = self._set_scope(source.url, traits.links)
            if site.sitemap == "only" or (site.sitemap == "auto" and site.max_depth is None):
                yield from _sitemap_visits(self._sitemap_candidates(scope))
        if site.sitemap != "only" and source.depth != site.max_depth:
            urls = self._in_scope(traits.links)
            if site.cut_traps:
                urls = self._traps.links_worth_following(source.url, traits, urls, source.depth + 1)
            yield from (Visit(url, source.depth + 1) for url in urls)

    def leftovers(self) -> Iterator[Visit]:
        """Saved pages that nothing links to any more are still checked."""
        max_depth = self._site.max_depth
        for record in self._ledger.records() if self._scope() else ():
            depth = max(record.depth, 1)
            if record.copy and self._follows(record.url) and (max_depth is None or depth <= max_depth):
                yield Visit(record.url, depth)

    def normalize(self, url: str) -> str:
        scope = self._scope()
        return scope.normalize(url) if scope else url

    def follows_redirect(self, visit: Visit, target: str) -> bool:
        return visit.depth == 0 or self._follows(target)

    def fault_of_redirect(self, visit: Visit, target: str) -> Failed | None:
        """A start page that leaves its old scope would take the next crawl to some other site."""
        if visit.depth > 0 or self._site.scope:
            return None
        _, prefix = self._stored_scope()
        if prefix and self._ledger.record(visit.url).copy and Scope(prefix).normalize(target) not in Scope(prefix):
            return Failed(Reason.START_MOVED, f"{target}, outside {prefix}")
        return None

    def exclusion(self, source: Source) -> LeftOut | None:
        """The start page is read for its links, even where the filters leave it out."""
        scope = self._scope()
        return LeftOut(Reason.FILTERED) if scope and not scope.passes_filters(source.url) else None

    # Sitemaps.

    def note_robots(self, url: str, body: bytes) -> None:
        self._robots_sitemaps[origin_of(url)] = read_sitemap(body)[1]

    def _sitemap_candidates(self, scope: Scope) -> list[str | None]:
        # robots.txt is read as an index, if it has not been fetched for its rules.
        listed = self._robots_sitemaps.get(origin_of(scope.prefix), ["/robots.txt"])
        return [resolve(scope.prefix, name) for name in (*listed, "/sitemap.xml", "sitemap.xml")]

    def sitemap_entries(self, url: str, body: bytes) -> Iterator[Visit]:
        pages, sitemaps = ([resolve(url, entry) or "" for entry in entries] for entries in read_sitemap(body))
        if self._scope() is None:  # the crawl starts here
            folder = url.rpartition("/")[0] + "/"
            is_local = any(page.startswith(folder) for page in pages)
            self._set_scope(folder if is_local else origin_of(folder) + "/", [])
        yield from _sitemap_visits(sitemaps)
        yield from (Visit(page, 1) for page in self._in_scope(pages))

    def sitemap_failed(self, url: str, state: LeftOut | Failed, status: int | None) -> None:
        was_a_guess = status == 404 or (self._site.sitemap != "only" and 400 <= (status or 0) < 500)
        if url == self._site.start:
            self._start_sitemap_fault = f"The sitemap {url} failed: {explain(state)}"
        elif isinstance(state, Failed) and not was_a_guess:
            logger.warning("The sitemap %s could not be read: %s", url, explain(state))

    # The end.

    def start_fault(self) -> str | None:
        if self._start_sitemap_fault or self._scope() is not None:
            return self._start_sitemap_fault
        hops = self._ledger.aliases_from(self._ledger.record(self._site.start))
        reached = [record for record in hops if record.run == self._run]
        return f"The start page {reached[-1].url} failed: {explain(reached[-1].state)}" if reached else None

    def summary(self) -> list[str]:
        return self._traps.summary_lines()


def _sitemap_visits(urls: Iterable[str | None]) -> Iterator[Visit]:
    return (Visit(url, 0, is_sitemap=True) for url in map(page_url, filter(None, urls)) if url)
