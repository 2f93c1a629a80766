"""The walk of the `site` spider: every real page below a start page, by its links and its sitemaps."""

from collections.abc import Callable, Iterator

from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.coverage import Seen
from ripperoni_scrapy.classify.editions import Edition
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.missing import is_probe
from ripperoni_scrapy.crawling.boundary import Boundary, Site
from ripperoni_scrapy.crawling.discovery import Discovery
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.leads import Leads
from ripperoni_scrapy.crawling.moves import Moves
from ripperoni_scrapy.crawling.one_edition import OneEdition
from ripperoni_scrapy.crawling.redirects import PERMANENT_STATUSES
from ripperoni_scrapy.crawling.selection import Selection
from ripperoni_scrapy.crawling.sitemap_dates import SitemapDates
from ripperoni_scrapy.crawling.visits import (
    Answer,
    DoneAlready,
    NoPage,
    PageAnswer,
    Redirect,
    SitemapAnswer,
    Unchanged,
    Visit,
)
from ripperoni_scrapy.crawling.walk import Conclusion, Step, Walk
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.states import (
    GONE_STATUSES,
    WAITING,
    Failed,
    Held,
    LeftOut,
    Omitted,
    Reason,
    State,
    Waiting,
    explain,
    is_judged,
)
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import is_same_site, page_url

_STRAY = LeftOut(Reason.OUT_OF_SCOPE)
_OTHER_EDITION = LeftOut(Reason.OTHER_EDITION)


class SiteWalk(Walk):
    """`follows` stands in for the test of scope, so that a user's spider can narrow or widen it."""

    def __init__(
        self,
        site: Site,
        store: Store,
        frontier: Frontier,
        *,
        follows: Callable[[str], bool] | None = None,
        announce: Callable[[str], None] = logger.info,
    ) -> None:
        self.boundary = Boundary(site, store, announce, follows)
        super().__init__([Visit(site.start, 0)], site.max_pages, store, frontier, self.boundary)
        if site.max_depth is not None or site.is_quick:  # a quick run must read the sitemaps before the pages
            self._goes_by_level = True
        self._site = site
        self._dates = SitemapDates(store, site.start, is_quick=site.is_quick)
        self.discovery = Discovery(site, self.boundary, self._dates)
        self._leads = Leads(site, store, frontier, self.boundary)
        self._selection = None if site.saves_all else Selection(store, self.boundary)
        self._moves = Moves(site.start, store)
        self._edition = OneEdition(store) if site.only_start_edition else None

    def answer_from_store(self, visit: Visit, *, is_current: bool) -> DoneAlready | Unchanged | NoPage | None:
        answer = super().answer_from_store(visit, is_current=is_current)
        if (
            answer is None
            and self._edition
            and self._edition.rules_out(visit.url)
            and not self.boundary.is_wanted(visit.url)
        ):
            return NoPage(_OTHER_EDITION)
        if answer is None and is_current and self._dates.skips(visit):
            return Unchanged()
        return answer

    # Answers.

    def take(self, visit: Visit, answer: Answer) -> Step:
        if is_probe(visit.url):
            return Step(self._take_probe(visit, answer))
        if visit.is_sitemap:
            return Step(self._take_sitemap(visit, answer))
        if isinstance(answer, SitemapAnswer):  # the start is one
            visits = self._schedule(self.discovery.entries_of(answer))
            super().take(visit, NoPage(LeftOut(Reason.SITEMAP), 200))
            return Step(visits)
        if isinstance(answer, NoPage) and self._is_lost_attachment(visit, answer):
            # The site itself is none the worse for it.
            answer = answer._replace(state=Failed(Reason.BAD_DOCUMENT, explain(answer.state) or ""))
        return super().take(visit, answer)

    def _take_probe(self, visit: Visit, answer: Answer) -> list[Visit]:
        self._frontier.mark_done(visit.key, saved=False)
        if isinstance(answer, PageAnswer) and self._selection:
            self._selection.probes.note_answer(visit.url, answer.page.facts)
        if isinstance(answer, Redirect) and answer.status in PERMANENT_STATUSES:
            target = page_url(answer.location or "")
            if target:
                return self._frontier.add(self._moves.note_redirect(visit, target))
        return []

    def _take_sitemap(self, visit: Visit, answer: Answer) -> list[Visit]:
        visits = []
        if isinstance(answer, SitemapAnswer):
            visits = self._schedule(self.discovery.entries_of(answer))
        elif isinstance(answer, NoPage):
            self.discovery.note_failure(visit.url, answer)
        self._frontier.mark_done(visit.key, saved=False)
        return visits

    def _is_lost_attachment(self, visit: Visit, answer: NoPage) -> bool:
        could_not_load = isinstance(answer.state, Failed) and answer.state.reason is not Reason.BAD_DOCUMENT
        return could_not_load and answer.status not in GONE_STATUSES and self.boundary.is_attachment(visit.url)

    def _reason_not_to_save(self, visit: Visit, facts: PageFacts) -> LeftOut | Waiting | None:
        scope = self.boundary.draw(visit.url, facts) if visit.depth == 0 else self.boundary.scope()
        if scope and not scope.passes_filters(visit.url):
            return LeftOut(Reason.FILTERED)  # the start page is read for its links all the same
        page = Edition(visit.url, facts.version, facts.language)
        if (
            self._edition
            and self._edition.is_other(page, self.boundary.home().url)
            and not self.boundary.is_wanted(visit.url)
        ):
            return _OTHER_EDITION
        if visit.depth > 0 and not facts.is_document and self.boundary.is_attachment(visit.url):
            return _STRAY
        if self._selection and not visit.is_released and self._selection.should_wait(Seen(visit.url, facts)):
            return WAITING
        return None

    def _go_on_from(self, source: Source, facts: PageFacts, state: State | None) -> list[Visit]:
        return self._schedule(self._visits_from(Seen(source.url, facts), source.depth, state))

    def _visits_from(self, page: Seen, depth: int, state: State | None) -> Iterator[Visit]:
        if depth == 0:
            yield from self.discovery.sitemaps_for(page)
        if self._site.sitemap == "only" or depth == self._site.max_depth or state in (_STRAY, _OTHER_EDITION):
            return
        for url in self._links_of(page, depth, state):
            yield Visit(url, depth + 1)

    def _links_of(self, page: Seen, depth: int, state: State | None) -> Iterator[str]:
        boundary = self.boundary
        facts = page.facts
        may_be_saved = state is None or is_judged(state) or isinstance(state, Held)
        if may_be_saved:
            documents = [url for url in boundary.spelled(facts.documents) if not boundary.is_action(url)]
            boundary.admit_documents(documents)
            if facts.is_document:  # a web page has them among its links
                yield from boundary.in_scope(documents)
        if self._is_archive_of_start(page):
            boundary.admit(url for url in boundary.spelled(facts.entries) if not address_of(url).is_archive)
        yield from self._leads.to_request_now(page, depth)
        if self._site.seeks_orphans:  # a wiki's list of all pages is a sitemap of sorts
            yield from (url for url in boundary.spelled(facts.indexes) if is_same_site(page.url, url))

    def _is_archive_of_start(self, page: Seen) -> bool:
        """Return whether the start page is an archive, and this is one of its pages."""
        home = address_of(self.boundary.home().url or page.url)
        if not page.facts.is_list or page.address.pager != home.pager:
            return False
        is_blog_index = bool(page.facts.platform and page.facts.teasers)
        return home.is_archive or page.address.is_later_page or is_blog_index

    # Between rounds.

    def _next_round(self) -> list[Visit]:
        """Explore for as long as there is anything to explore, and then judge what has come."""
        if self.boundary.scope() is None:  # there is at most the start page, or a redirect on the way to it
            return super()._next_round()
        visits = self._explore() or self._probes()
        if visits:
            return visits
        was_full = self._room() == 0
        visits = self._again(self._pages_to_read_again())
        if was_full and not visits:
            visits = self._explore()  # the review may have made room
        if not visits and self._site.sitemap != "only":
            self._leads.record_unrequested()
        return visits

    def _explore(self) -> list[Visit]:
        """Return the next level or the next links on trial, and when those have run out, what earlier runs saved."""
        if self._goes_by_level:
            self._schedule(self._leads.next_round())
            visits = self._next_level()
        else:
            visits = self._next_level() or self._schedule(self._leads.next_round())
        if visits or self._room() == 0:
            return visits
        return self._schedule(self._orphans()) or self._next_level()

    def _orphans(self) -> Iterator[Visit]:
        """Yield the saved pages that nothing has linked to, unless they should never have been saved."""
        scope = self.boundary.scope()
        run = self._store.run
        max_depth = self._site.max_depth
        assert scope
        yield from self.discovery.pages_only_in_markdown(lambda url: self._store.pages.record(url).status == 200)
        yield from self._moves.probes()
        yield from self._moves.old_pages(scope)
        for record in self._store.pages.records():
            if run.has_visited(record) or not record.copy or not record.is_due(run.number):
                continue
            if record.cached.facts.is_document and not run.belongs_to_another_start(record):
                self.boundary.admit_documents([record.url])
            if not self.boundary.follows(record.url):
                continue
            depth = max(record.depth, 1)
            if rule := self._leads.rule_against(record.url):
                self._store.settle(Source(record.url, depth=depth), Omitted(rule, was_requested=False))
            elif max_depth is None or depth <= max_depth:
                yield Visit(record.url, depth)

    def _probes(self) -> list[Visit]:
        if self._selection is None:
            return []
        urls = filter(self.boundary.follows, self._selection.probes.find_urls())
        return self._frontier.add(Visit(url, 1) for url in urls)

    def _pages_to_read_again(self) -> list[Visit]:
        """Return the pages that were wrongly skipped, else those that were held back, else those that have waited."""
        if skipped := self._dates.wrongly_skipped():
            return skipped
        if self._selection:
            self._selection.settle_missing_pages()
        released = self._released_pages()
        if released is None:
            return []
        if released or self._selection is None:
            return released
        return self._selection.review(self._room())

    # The end.

    def start_fault(self) -> str | None:
        if self.boundary.scope() is not None:
            return None
        pages = self._store.pages
        reached = list(filter(self._store.run.has_visited, pages.aliases_from(pages.record(self._site.start))))
        if not reached:
            return None
        return f"The start page {reached[-1].url} failed: {explain(reached[-1].state)}"

    def conclude(self) -> Conclusion:
        home = self._store.pages.record(self.boundary.home().url)
        advice = self.boundary.advice_on_strays(home.cached.facts)
        remarks = [advice] if advice else []
        remarks += self._dates.summary()
        new_start = None
        if self._store.is_accepted:
            self._dates.keep()
            new_start = self._moves.complete()
        return Conclusion(remarks, new_start, self.boundary.outside_links)
