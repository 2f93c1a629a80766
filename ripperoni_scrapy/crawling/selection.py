"""Which of a site's pages are saved. Each is saved when it arrives, or else waits for the review at the end."""

from ripperoni_scrapy.classify.coverage import Seen, Verdict, keys_of, may_be_covered
from ripperoni_scrapy.crawling.boundary import Boundary
from ripperoni_scrapy.crawling.probes import Probes
from ripperoni_scrapy.crawling.review import Review
from ripperoni_scrapy.crawling.visits import Visit
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import WAITING, Duplicate, Gone, Held, Omitted, Reason, Saved
from ripperoni_scrapy.store.store import Store


class Selection:
    def __init__(self, store: Store, boundary: Boundary) -> None:
        self._store = store
        self._boundary = boundary
        self.probes = Probes(store)
        self._arrived: set[int] = set()
        self._released: set[str] = set()

    def should_wait(self, page: Seen) -> bool:
        """Return whether the page may be covered. One that is in the mirror already stays current in the meantime."""
        key = keys_of(page).duplicates
        is_repeat = key in self._arrived
        self._arrived.add(key)
        record = self._store.pages.record(page.url)
        if record.is_listed or page.url == self._boundary.home().url or self._boundary.is_wanted(page.url):
            return False
        return is_repeat or isinstance(record.state, Duplicate | Omitted) or may_be_covered(page, self._boundary.home())

    def settle_missing_pages(self) -> None:
        """Record as gone the saved pages that have turned into the site's soft 404, and leave their copies alone."""
        for record in map(self._store.pages.record, self.probes.suspects()):
            if not isinstance(record.state, Held) or self._boundary.is_wanted(record.url):
                continue
            if record.state.facts.says_not_found and self.probes.is_missing(Seen(record.url, record.state.facts)):
                self._store.settle(Source(record.url, status=record.status, depth=record.depth), Gone(Reason.NOT_FOUND))

    def review(self, room: int | None) -> list[Visit]:
        """Leave out the pages that are covered, and return those that are to be saved after all."""
        review = Review(self._store, self._boundary, self.probes)
        unsaved = []
        for record, verdict in review.verdicts():
            if verdict:
                self._leave_out(record, verdict)
            elif not isinstance(record.state, Saved) and record.url not in self._released:
                unsaved.append(record.url)
        # A page that has been released has no state, so the review must be over first.
        return self._release(unsaved, room)

    def _release(self, urls: list[str], room: int | None) -> list[Visit]:
        visits = []
        for record in map(self._store.pages.record, urls):
            has_room_already = record.state == WAITING and not record.cached.facts.is_list
            if room is not None and not has_room_already:
                if room == 0:
                    continue
                room -= 1
            self._released.add(record.url)
            self._store.release(record)
            visits.append(Visit(record.url, record.depth, is_released=True))
        return visits

    def _leave_out(self, record: PageRecord, verdict: Verdict) -> None:
        state: Duplicate | Omitted = Omitted(verdict.rule, verdict.covered_by)
        if verdict.rule.meaning.is_other_address and verdict.covered_by:
            state = Duplicate(verdict.covered_by, verdict.rule)
        if state != record.state:
            self._released.discard(record.url)
            self._store.demote(record, state)
