"""The policy of the `site` spider: every real page below a start page, by its links and its sitemaps."""

from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse

from ripperoni_scrapy.classify.actions import acts_by_url
from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.attachments import names_document
from ripperoni_scrapy.classify.coverage import Seen
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.crawling.boundary import Boundary, Site
from ripperoni_scrapy.crawling.frontier import Frontier, Visit
from ripperoni_scrapy.crawling.leads import Leads
from ripperoni_scrapy.crawling.moves import Moves
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.crawling.scope import Scope
from ripperoni_scrapy.crawling.selection import Selection
from ripperoni_scrapy.crawling.sitemap_dates import SitemapDates
from ripperoni_scrapy.crawling.sitemaps import read_sitemap
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.states import Failed, Held, LeftOut, Omitted, Reason, State, explain, is_judged
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import is_same_site, origin_of, page_url, resolve

_STRAY = LeftOut(Reason.OUT_OF_SCOPE)


class SitePolicy(Policy):
    """`follows` stands in for `is_in_scope`, so that a user's spider can narrow or widen it."""

    reads_start_as_sitemap = True

    def __init__(
        self,
        site: Site,
        store: Store,
        frontier: Frontier,
        *,
        follows: Callable[[str], bool] | None = None,
        announce: Callable[[str], None] = logger.info,
    ) -> None:
        super().__init__([Visit(site.start, 0)], site.max_pages)
        self._site, self._store, self._ledger, self._run = site, store, store.ledger, store.run.number
        self._follows = follows or self.is_in_scope
        self._boundary = Boundary(site, store, announce)
        self._selection = None if site.saves_all else Selection(store, self._boundary.home, self._is_wanted)
        self._leads = Leads(site, store, frontier, self._boundary.home, self._in_scope, self._is_wanted)
        self._dates = SitemapDates(store, site.start, is_quick=site.is_quick)
        self._moves = Moves(site.start, store)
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

    def judge(self, source: Source, facts: PageFacts) -> LeftOut | None:
        scope = self._boundary.draw(source.url, facts) if source.depth == 0 else self._boundary.scope()
        if scope and not scope.passes_filters(source.url):
            return LeftOut(Reason.FILTERED)  # the start page is read for its links all the same
        if source.depth == 0:
            return None
        if not facts.is_document and self.is_attachment(source.url):
            return _STRAY
        return None

    def should_wait(self, source: Source, facts: PageFacts) -> bool:
        return self._selection is not None and self._selection.should_wait(Seen(source.url, facts))

    def is_attachment(self, url: str) -> bool:
        """Whether it was requested from outside the scope, here or by another worker, only in the hope of one."""
        scope = self._boundary.scope()
        if scope is None or scope.is_below(url) or url in scope.entries:
            return False
        return url in scope.attachments or (names_document(url) and not self._follows(url))

    def links(self, source: Source, facts: PageFacts, state: State | None) -> Iterator[Visit]:
        site, page, depth = self._site, Seen(source.url, facts), source.depth + 1
        if source.depth == 0:
            yield from self._begin_at(source, facts)
        if site.sitemap == "only" or source.depth == site.max_depth or state == _STRAY:
            return
        if state is None or is_judged(state) or isinstance(state, Held):
            documents = list(filterfalse(self._acts, self._spelled(facts.documents)))
            self._boundary.admit_documents(documents)
            if facts.is_document:  # a web page has them among its links
                yield from (Visit(url, depth) for url in self._in_scope(documents))
        if self._is_archive_of_start(page):
            self._boundary.admit(url for url in self._spelled(facts.entries) if not address_of(url).is_archive)
        yield from (Visit(url, depth) for url in self._leads.to_request_now(page, source.depth))
        if self._wants_orphans():
            yield from (Visit(url, depth) for url in self._spelled(facts.indexes) if is_same_site(source.url, url))

    def next_trials(self) -> list[Visit]:
        return self._leads.next_round()

    def _is_wanted(self, url: str) -> bool:
        scope = self._boundary.scope()
        return scope is not None and scope.is_wanted(url)

    def _acts(self, url: str) -> bool:
        return acts_by_url(url) and not self._is_wanted(url)

    def _spelled(self, urls: Iterable[str]) -> list[str]:
        return [self.normalize(url) for url in map(page_url, urls) if url]

    def _is_archive_of_start(self, page: Seen) -> bool:
        """The start page, if it is an archive, and its later pages."""
        home = address_of(self._boundary.home().url or page.url)
        if not page.facts.is_list or page.address.pager != home.pager:
            return False
        return home.is_archive or page.address.is_later_page or bool(page.facts.platform and page.facts.teasers)

    def _wants_orphans(self) -> bool:
        """A wiki's list of all pages is a sitemap of sorts."""
        return self._site.sitemap == "auto" and self._site.max_depth is None

    # Redirects.

    def normalize(self, url: str) -> str:
        scope = self._boundary.scope()
        return scope.normalize(url) if scope else url

    def follows_redirect(self, visit: Visit, target: str) -> bool:
        if self._acts(target):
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

    def _begin_at(self, source: Source, facts: PageFacts) -> Iterator[Visit]:
        site = self._site
        scope = self._boundary.scope() or self._boundary.draw(source.url, facts)
        if site.sitemap == "only" or (self._wants_orphans() and not facts.is_document):
            yield from _sitemap_visits(self._sitemap_candidates(scope, facts))

    def note_robots(self, url: str, body: bytes) -> None:
        self._robots_sitemaps[origin_of(url)] = read_sitemap(body).sitemaps

    def _sitemap_candidates(self, scope: Scope, home: PageFacts) -> list[str]:
        listed = self._robots_sitemaps.get(origin_of(scope.prefix))
        names = [*(listed or ()), "/sitemap.xml", "sitemap.xml"]
        if listed is None:
            names.append("/robots.txt")  # it has not been fetched for its rules, so it is read as an index
        if not listed:
            feeds = (url for url in home.feeds if is_same_site(scope.prefix, url) and not home.indexes)
            names += ["/sitemap_index.xml", *feeds]
        return [resolve(scope.prefix, name) or "" for name in names]

    def sitemap_entries(self, url: str, body: bytes) -> Iterator[Visit]:
        sitemap = read_sitemap(body, url)
        pages = [page for entry in sitemap.pages if (page := page_url(resolve(url, entry) or ""))]
        if self._boundary.scope() is None:  # the crawl starts here
            folder = url.partition("?")[0].rpartition("/")[0] + "/"
            is_local = sitemap.is_feed or any(page.startswith(folder) for page in pages)
            self._boundary.draw(folder if is_local else origin_of(folder) + "/", PageFacts())
            self._boundary.admit(pages)
        for entry, date in sitemap.dates.items():
            self._dates.note(self.normalize(page_url(resolve(url, entry) or "") or ""), date)
        yield from _sitemap_visits(resolve(url, entry) or "" for entry in sitemap.sitemaps)
        wanted = (page for page in self._in_scope(pages) if not self._acts(page))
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

    def note_accepted(self) -> str | None:
        self._dates.keep()
        start = self._moves.complete()
        return None if start == self._site.start else start

    def note_probe_redirect(self, probe: Visit, target: str) -> list[Visit]:
        return self._moves.note_redirect(probe, target)

    def orphans(self) -> Iterator[Visit]:
        """Saved pages that nothing links to any more are still checked, unless they should never have been saved."""
        scope, max_depth = self._boundary.scope(), self._site.max_depth
        if scope is None:
            return
        yield from self._moves.probes()
        yield from self._moves.old_pages(scope)
        for record in self._ledger.records():
            depth = max(record.depth, 1)
            if record.run == self._run or not record.copy or not record.is_due(self._run):
                continue
            if record.cached.facts.is_document and not self._store.run.belongs_to_another_start(record):
                self._boundary.admit_documents([record.url])
            if not self._follows(record.url):
                continue
            if rule := self._leads.rule_against(record.url):
                self._store.settle(Source(record.url, depth=depth), Omitted(rule, was_requested=False))
            elif max_depth is None or depth <= max_depth:
                yield Visit(record.url, depth)

    def probes(self) -> list[Visit]:
        if self._selection is None or self._boundary.scope() is None:
            return []
        self._selection.probes.find_suspects()
        return [Visit(url, 1) for url in self._selection.probes.urls() if self._follows(url)]

    def note_probe(self, url: str, facts: PageFacts) -> None:
        if self._selection:
            self._selection.probes.note_answer(url, facts)

    def settle_missing_pages(self) -> None:
        if self._selection:
            self._selection.settle_missing_pages()

    def review(self, room: int | None) -> list[Visit]:
        return self._selection.review(room) if self._selection and self._boundary.scope() else []

    def finish(self) -> None:
        if self._site.sitemap != "only":
            self._leads.record_unrequested()

    def start_fault(self) -> str | None:
        if self._boundary.scope() is not None:
            return None
        hops = self._ledger.aliases_from(self._ledger.record(self._site.start))
        reached = [record for record in hops if record.run == self._run]
        return f"The start page {reached[-1].url} failed: {explain(reached[-1].state)}" if reached else None

    def summary(self) -> list[str]:
        advice = self._boundary.advice_on_strays(self._ledger.record(self._boundary.home().url).cached.facts)
        return [*filter(None, [advice]), *self._dates.summary()]


def _sitemap_visits(urls: Iterable[str]) -> Iterator[Visit]:
    return (Visit(url, 0, is_sitemap=True) for url in map(page_url, urls) if url and not acts_by_url(url))
