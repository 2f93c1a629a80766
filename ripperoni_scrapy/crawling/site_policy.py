"""The policy of the `site` spider: every real page below a start page, by its links and its sitemaps."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse

from ripperoni_scrapy.actions import is_certain_action, is_unlabelled_action
from ripperoni_scrapy.convert.attachments import names_document
from ripperoni_scrapy.convert.page import Traits
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.crawling.boundary import Boundary, Site
from ripperoni_scrapy.crawling.frontier import Visit
from ripperoni_scrapy.crawling.likeness import Seen
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.crawling.scope import Scope
from ripperoni_scrapy.crawling.selection import Selection, is_archive_url, is_listing
from ripperoni_scrapy.crawling.sitemap_dates import SitemapDates
from ripperoni_scrapy.crawling.sitemaps import read_sitemap
from ripperoni_scrapy.crawling.traps import Traps
from ripperoni_scrapy.crawling.views import is_known_view, options_between
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.store.omissions import Omission
from ripperoni_scrapy.store.states import Duplicate, Failed, Held, LeftOut, Reason, Saved, State, explain
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import is_same_site, origin_of, page_number, page_url, resolve, without_parameters

_VALUE = re.compile(r"=[^&]*")
_STRAY = LeftOut(Reason.OUT_OF_SCOPE)


class SitePolicy(Policy):
    """`follows` stands in for `is_in_scope`, so that a user's spider can narrow or widen it."""

    reads_start_as_sitemap = True

    def __init__(
        self,
        site: Site,
        store: Store,
        *,
        follows: Callable[[str], bool] | None = None,
        announce: Callable[[str], None] = logger.info,
    ) -> None:
        super().__init__([Visit(site.start, 0)], site.max_pages)
        self._site, self._store, self._ledger, self._run = site, store, store.ledger, store.run.number
        self._follows = follows or self.is_in_scope
        self._boundary = Boundary(site, store, announce)
        self._selection = None if site.saves_all else Selection(store, self._boundary.home)
        self._traps = Traps()
        self._dates = SitemapDates(store, site.start, is_quick=site.is_quick)
        self._unrequested: dict[int, Omission] = {}
        self._asked_again: set[str] = set()
        self._robots_sitemaps: dict[str, list[str]] = {}

    @property
    def goes_by_level(self) -> bool:
        """A quick run too, so that it has read the sitemaps before it comes to the pages."""
        return self._site.max_pages is not None or self._site.max_depth is not None or self._site.is_quick

    def is_in_scope(self, url: str) -> bool:
        scope = self._boundary.scope()
        return scope is not None and url in scope

    def _in_scope(self, links: Iterable[str]) -> list[str]:
        if (scope := self._boundary.scope()) is None:
            return []
        urls = filter(None, map(page_url, filter(scope.is_near, links)))
        if not self._site.is_dry_run:
            return list(filter(self._follows, map(scope.normalize, urls)))
        verdicts = {url: self._follows(url) for url in map(scope.normalize, urls) if is_same_site(scope.prefix, url)}
        for url in filterfalse(verdicts.get, verdicts):
            self.unrequested[url] = "left out by include or exclude" if scope.reaches(url) else "outside the scope"
        return list(filter(verdicts.get, verdicts))

    # Pages.

    def judge(self, source: Source, traits: Traits) -> LeftOut | Duplicate | None:
        scope = self._boundary.draw(source.url, traits) if source.depth == 0 else self._boundary.scope()
        if scope and not scope.passes_filters(source.url):
            return LeftOut(Reason.FILTERED)  # the start page is read for its links all the same
        if source.depth == 0:
            return None
        if not traits.is_document and self.is_attachment(source.url):
            return _STRAY
        if self._selection is None:
            return None
        return self._selection.judge(Seen(source.url, traits), self._will_visit)

    def is_attachment(self, url: str) -> bool:
        """Whether it was requested from outside the scope, here or by another worker, only in the hope of one."""
        scope = self._boundary.scope()
        if scope is None or scope.is_below(url) or url in scope.entries:
            return False
        return url in scope.attachments or (names_document(url) and not self._follows(url))

    def _will_visit(self, url: str) -> bool:
        follows_links = self._site.sitemap != "only" and not self.goes_by_level
        return follows_links and self._follows(url) and not is_unlabelled_action(url)

    def links(self, source: Source, traits: Traits, state: State | None) -> Iterator[Visit]:
        site, depth = self._site, source.depth + 1
        if source.depth == 0:
            yield from self._begin_at(source, traits)
        if site.sitemap == "only" or source.depth == site.max_depth or state == _STRAY:
            return
        if state is None or isinstance(state, Saved | Held):
            documents = [url for url in self._spelled(traits.documents) if not is_unlabelled_action(url)]
            self._boundary.admit_documents(documents)
            yield from (Visit(url, depth) for url in self._pages_among(self._in_scope(documents), traits.platform))
        if self._is_archive_of_start(Seen(source.url, traits)):
            self._boundary.admit(url for url in self._spelled(traits.entries) if not is_archive_url(url))
        if source.depth == 0:
            self._boundary.point_out_strays(traits.entries)
        urls = self._in_scope(self._links_of(source, traits, state))
        if site.cut_traps:
            urls = self._traps.links_worth_following(source.url, traits, urls, depth)
        yield from (Visit(url, depth) for url in self._pages_among(urls, traits.platform))
        if self._wants_orphans():
            yield from (Visit(url, depth) for url in self._spelled(traits.indexes) if is_same_site(source.url, url))

    def _links_of(self, source: Source, traits: Traits, state: State | None) -> list[str]:
        for url in self._in_scope(traits.actions):
            self._leave_out(url, Omission.ACTION)
        if self._selection is None:
            return traits.links + traits.views
        for url in self._in_scope(traits.views):
            self._leave_out(url, Omission.VIEW)
        if not isinstance(state, Duplicate):
            return traits.links
        # A sorted list links to itself sorted and filtered, and so on without end.
        options = {name for name, _ in options_between(source.url, state.original)}
        path = source.url.partition("?")[0]
        onward = [without_parameters(url, options) if url.startswith(f"{path}?") else url for url in traits.links]
        return [state.original, *onward]

    def _pages_among(self, urls: Iterable[str], platform: str) -> Iterator[str]:
        for url in urls:
            if self._selection and is_known_view(url, platform):
                self._leave_out(url, Omission.VIEW)
            elif page := self.reconsider(url):
                yield page

    def reconsider(self, url: str) -> str | None:
        page = self._selection.learnt.page_behind(url) if self._selection else url
        if page == url or self._ledger.record(url).is_listed:
            return url
        self._leave_out(url, Omission.VIEW)
        return page if page and self._follows(page) else None

    def _leave_out(self, url: str, kind: Omission) -> None:
        if hash(url) not in self._unrequested:
            self._unrequested[hash(url)] = kind
            shown = url.partition("?")[0] if kind is Omission.ACTION else url  # no token in the log
            self.omissions.add(kind, shown)
            if self._site.is_dry_run:
                reason = explain(LeftOut(Reason.ACTION if kind is Omission.ACTION else Reason.VIEW))
                self.unrequested[_VALUE.sub("=*", url) if kind is Omission.ACTION else url] = str(reason)

    def _spelled(self, urls: Iterable[str]) -> list[str]:
        return [self.normalize(url) for url in map(page_url, urls) if url]

    def _is_archive_of_start(self, page: Seen) -> bool:
        """The start page, if it is an archive, and its later pages."""
        home = self._boundary.home().url
        return page.url.startswith(home) and (page.url == home or page_number(page.url) > 1) and is_listing(page)

    def _wants_orphans(self) -> bool:
        """A wiki's list of all pages is a sitemap of sorts."""
        return self._site.sitemap == "auto" and self._site.max_depth is None

    # Redirects.

    def normalize(self, url: str) -> str:
        scope = self._boundary.scope()
        return scope.normalize(url) if scope else url

    def follows_redirect(self, visit: Visit, target: str) -> bool:
        if is_unlabelled_action(target):
            return False
        scope = self._boundary.scope()
        is_attachment = self.is_attachment(visit.url)
        if is_attachment or names_document(target):
            self._boundary.admit_documents([target])
        if visit.depth > 0 and scope and not scope.is_below(visit.url) and not is_attachment:
            self._boundary.admit([target])  # it was let in, and so is where it leads
        return visit.depth == 0 or self._follows(target)

    def fault_of_redirect(self, visit: Visit, target: str) -> Failed | None:
        if visit.depth > 0:
            return None
        return self._boundary.fault_of_start(visit.url, target)

    # Sitemaps.

    def _begin_at(self, source: Source, traits: Traits) -> Iterator[Visit]:
        site = self._site
        scope = self._boundary.scope() or self._boundary.draw(source.url, traits)
        if site.sitemap == "only" or (self._wants_orphans() and not traits.is_document):
            yield from _sitemap_visits(self._sitemap_candidates(scope, traits))

    def note_robots(self, url: str, body: bytes) -> None:
        self._robots_sitemaps[origin_of(url)] = read_sitemap(body).sitemaps

    def _sitemap_candidates(self, scope: Scope, home: Traits) -> list[str]:
        listed = self._robots_sitemaps.get(origin_of(scope.prefix))
        names = [*(listed or ()), "/sitemap.xml", "sitemap.xml"]
        if listed is None:
            names.append("/robots.txt")  # it has not been fetched for its rules, so it is read as an index
        if not listed:
            feeds = (url for url in home.feeds if is_same_site(scope.prefix, url) and not home.indexes)
            names += ["/sitemap_index.xml", *feeds]
        return [resolve(scope.prefix, name) or "" for name in names]

    def sitemap_entries(self, url: str, body: bytes) -> Iterator[Visit]:
        sitemap = read_sitemap(body)
        pages = [page for entry in sitemap.pages if (page := page_url(resolve(url, entry) or ""))]
        if self._boundary.scope() is None:  # the crawl starts here
            folder = url.partition("?")[0].rpartition("/")[0] + "/"
            is_local = sitemap.is_feed or any(page.startswith(folder) for page in pages)
            self._boundary.draw(folder if is_local else origin_of(folder) + "/", Traits())
            self._boundary.admit(pages)
        for entry, date in sitemap.dates.items():
            self._dates.note(self.normalize(page_url(resolve(url, entry) or "") or ""), date)
        yield from _sitemap_visits(resolve(url, entry) or "" for entry in sitemap.sitemaps)
        wanted = (page for page in self._in_scope(pages) if not is_unlabelled_action(page))
        yield from (Visit(page, 1) for page in wanted)

    def sitemap_failed(self, url: str, state: LeftOut | Failed, status: int | None) -> None:
        was_a_guess = status == 404 or (self._site.sitemap != "only" and 400 <= (status or 0) < 500)
        if isinstance(state, Failed) and not was_a_guess:
            logger.warning("The sitemap %s could not be read: %s", url, explain(state))

    def skips(self, visit: Visit) -> bool:
        return self._dates.skips(visit)

    def wrongly_skipped(self) -> list[Visit]:
        return self._dates.wrongly_skipped()

    # The end.

    def note_accepted(self) -> None:
        self._dates.keep()

    def leftovers(self) -> Iterator[Visit]:
        """Saved pages that nothing links to any more are still checked, unless they should never have been saved."""
        max_depth = self._site.max_depth
        for record in self._ledger.records() if self._boundary.scope() else ():
            depth = max(record.depth, 1)
            if record.run == self._run or not record.copy:
                continue
            if record.cached.traits.is_document and not self._store.run.belongs_to_another_start(record):
                self._boundary.admit_documents([record.url])
            if not self._follows(record.url):
                continue
            if reason := self._reason_not_to_request(record.url):
                self._store.settle(Source(record.url, depth=depth), LeftOut(reason))
            elif max_depth is None or depth <= max_depth:
                yield Visit(record.url, depth)

    def _reason_not_to_request(self, url: str) -> Reason | None:
        if self._unrequested.get(hash(url)) is Omission.ACTION or is_unlabelled_action(url):
            return Reason.ACTION
        return Reason.VIEW if self._selection and is_known_view(url, self._boundary.home().platform) else None

    def second_thoughts(self) -> list[Visit]:
        mistaken = self._selection.review() if self._selection and self._boundary.scope() else []
        records = [record for record in mistaken if record.url not in self._asked_again]
        for record in records:
            self._asked_again.add(record.url)
            self._store.distrust(record)
        return [Visit(record.url, record.depth) for record in records]

    def start_fault(self) -> str | None:
        if self._boundary.scope() is not None:
            return None
        hops = self._ledger.aliases_from(self._ledger.record(self._site.start))
        reached = [record for record in hops if record.run == self._run]
        return f"The start page {reached[-1].url} failed: {explain(reached[-1].state)}" if reached else None

    def summary(self) -> list[str]:
        return self._traps.summary_lines() + self._dates.summary()


def _sitemap_visits(urls: Iterable[str]) -> Iterator[Visit]:
    return (Visit(url, 0, is_sitemap=True) for url in map(page_url, urls) if url and not is_certain_action(url))
