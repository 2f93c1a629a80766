"""A walk requests each URL once, and sees to it that each gets one outcome."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.crawling.boundary import Boundary
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.redirects import Redirects
from ripperoni_scrapy.crawling.visits import Answer, DoneAlready, NoPage, PageAnswer, Redirect, Unchanged, Visit
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import (
    GONE_STATUSES,
    WAITING,
    Duplicate,
    Failed,
    Held,
    LeftOut,
    Reason,
    Redirected,
    Saved,
    State,
    Waiting,
)
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import page_url


class Step(NamedTuple):
    """This is what follows from one answer."""

    visits: list[Visit]
    saves_page: bool = False
    """The answer's page is to go through the item pipelines now."""


class Conclusion(NamedTuple):
    """A walk has this to tell once its run has been judged."""

    remarks: Iterable[str] = ()
    new_start: str | None = None
    """The site has moved here."""
    outside_links: Mapping[str, str] = frozendict()
    """A dry run has here the links that lie outside the scope or the filters, each with its reason."""


class Walk:
    """This walk visits the URLs that it is given, and no others. `SiteWalk` also follows their links."""

    def __init__(
        self,
        seeds: list[Visit],
        max_pages: int | None,
        store: Store,
        frontier: Frontier,
        boundary: Boundary | None = None,
    ) -> None:
        self.seeds = seeds
        self._max_pages = max_pages
        self._store = store
        self._frontier = frontier
        self._redirects = Redirects(store, frontier, boundary)
        self._goes_by_level = max_pages is not None
        """Each depth is finished before the next, so that limits are exact and pick the same pages each time."""
        store.on_outcome(self._mark_done)

    def start(self) -> list[Visit]:
        return self._schedule(self.seeds)

    def answer_from_store(self, visit: Visit, *, is_current: bool) -> DoneAlready | Unchanged | NoPage | None:
        """Return the answer if it takes no request. `is_current` says whether the URL's files are all in place."""
        record = self._store.pages.record(visit.url)
        lacks_files = isinstance(record.state, Saved | Duplicate) and not is_current
        if self._store.run.has_done(record) and not lacks_files and visit.url not in visit.via:
            return DoneAlready()
        return None

    # Answers.

    def take(self, visit: Visit, answer: Answer) -> Step:
        """Give the URL its outcome, or say that its page is to be saved, and return what to request next."""
        match answer:
            case PageAnswer():
                return self._take_page(visit, answer)
            case Redirect():
                return Step(self._redirects.take(visit, answer))
            case Unchanged():
                return Step(self._take_unchanged(visit, answer))
            case DoneAlready():
                return Step(self._resume(visit))
            case NoPage():
                self._store.settle(Source(visit.url, status=answer.status, depth=visit.depth), answer.state)
        return Step([])

    def _take_page(self, visit: Visit, answer: PageAnswer) -> Step:
        source, page, store = answer.source, answer.page, self._store
        location = page.refresh or answer.shown_at or visit.url.partition("#")[0]
        if page_url(location) not in (visit.url, None):
            return Step(self._redirects.take(visit, Redirect(source.status or 200, location)))
        refusal = Failed(Reason.FOREIGN_FRAME, page.frame) if page.frame else store.refusal(source, page)
        if isinstance(refusal, Failed):
            store.settle(source, refusal)
            return Step([])
        if not visit.is_released and store.quarantine.is_wary_of(source, page):
            visits = self._go_on_from(source, page.facts, None)
            store.quarantine.hold(source, page, answer.pack())
            self._frontier.mark_done(source.url, saved=True)
            return Step(visits)

        state = refusal or self._reason_not_to_save(visit, page.facts)
        # The links of a released page were followed when it first came.
        visits = [] if visit.is_released else self._go_on_from(source, page.facts, state)
        if isinstance(state, Waiting):
            store.wait(source, page, answer.pack())
            self._mark_done(store.pages.record(source.url))
        elif state:
            store.settle(source, state, page)
        return Step(visits, saves_page=state is None)

    def _take_unchanged(self, visit: Visit, answer: Unchanged) -> list[Visit]:
        source = Source(visit.url, status=answer.status, validators=answer.validators, depth=visit.depth)
        record = self._store.pages.record(visit.url)
        visits = self._go_on_from(source, record.cached.facts, record.state)
        self._store.confirm(source, record)
        return visits

    def _resume(self, visit: Visit) -> list[Visit]:
        record = self._store.pages.record(visit.url)
        if isinstance(record.state, Redirected):
            visits = self._redirects.follow(visit, record.state.target)
        elif record.status in GONE_STATUSES:
            visits = []
        else:
            visits = self._go_on_from(Source(visit.url, depth=visit.depth), record.latest_facts, record.state)
        self._mark_done(record)
        return visits

    def _reason_not_to_save(self, visit: Visit, facts: PageFacts) -> LeftOut | Waiting | None:
        """Return why a page is not saved now. A URL that the user has listed always is."""
        return None

    def _go_on_from(self, source: Source, facts: PageFacts, state: State | None) -> list[Visit]:
        """Return the visits that a page leads to. A list of URLs follows no link."""
        return []

    # Between rounds.

    def idle(self) -> list[Visit] | None:
        """Return what to request when nothing is under way in this process, or None if the walk is over."""
        is_our_turn = self._frontier.take_turn()
        if self._store.run.is_finished():
            return None
        if not is_our_turn:
            return []
        return self._next_round() or None

    def _next_round(self) -> list[Visit]:
        return self._next_level() or self._again(self._released_pages() or [])

    def _next_level(self) -> list[Visit]:
        visits, unanswered = self._frontier.next_level(self._room())
        for visit in unanswered:
            self.take(visit, NoPage(LeftOut(Reason.UNANSWERED)))
        return visits

    def _released_pages(self) -> list[Visit] | None:
        """Return the pages that were held back and are to be saved after all, or None in an outage."""
        records = self._store.quarantine.release()
        if records is None:
            return None
        return [Visit(record.url, record.depth, is_released=True) for record in records]

    def _room(self) -> int | None:
        """Return how many more pages may be saved."""
        if self._max_pages is None:
            return None
        return max(0, self._max_pages - self._frontier.saved_count())

    # The end.

    def start_fault(self) -> str | None:
        """Return why the walk never saw its site. No URL of a list matters more than the others."""
        return None

    def conclude(self) -> Conclusion:
        return Conclusion()

    # The frontier.

    def _schedule(self, visits: Iterable[Visit]) -> list[Visit]:
        """Return those of the visits that are new and need not wait for their level."""
        new = self._frontier.add(visits, park=self._goes_by_level)
        return [] if self._goes_by_level else new

    def _again(self, visits: list[Visit]) -> list[Visit]:
        self._frontier.add_again(visits)
        return visits

    def _mark_done(self, record: PageRecord) -> None:
        # A page that waits is likely to be saved, unless it is a list.
        is_likely = record.state == WAITING and not record.cached.facts.is_list
        self._frontier.mark_done(record.url, saved=is_likely or isinstance(record.state, Saved | Held))
