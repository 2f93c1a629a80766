"""Carry a task over to the new address of its site."""

from collections.abc import Iterator

from msgspec.structs import replace

from ripperoni_scrapy.classify.missing import probe_of_redirect
from ripperoni_scrapy.classify.passages import similarity
from ripperoni_scrapy.crawling.scope import Scope
from ripperoni_scrapy.crawling.visits import Visit
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.outages import ALIKE
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Failed, Reason, Redirected, is_judged
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.store.task_state import Move
from ripperoni_scrapy.urls import is_same_site

_MOST_HOPS = 5


class Moves:
    """A move is known once a forced run has followed it, or once another start is seen to redirect to this one."""

    def __init__(self, start: str, store: Store) -> None:
        self._start = start
        self._store = store
        self._pages = store.pages
        self._state = store.state

    def probes(self) -> list[Visit]:
        """Return a request for each other start that may be this one's old address."""
        others = filter(self._may_lead_here, self._store.run.other_starts())
        return [Visit(probe_of_redirect(other), 1) for other in others]

    def _may_lead_here(self, other: str) -> bool:
        if not self._state.start(other).get().prefix:
            return False
        record = self._pages.record(other)
        if isinstance(record.state, Failed) and record.state.reason is Reason.START_MOVED:
            return True
        if not self._store.run.is_first_of_its_start:
            return False
        theirs = self._page_at(other).cached.facts
        ours = self._page_at(self._start).cached.facts
        return theirs.title == ours.title or similarity(theirs.passages, ours.passages) >= ALIKE

    def _page_at(self, url: str) -> PageRecord:
        return self._pages.end_of_aliases(self._pages.record(url))

    def note_redirect(self, probe: Visit, target: str) -> list[Visit]:
        """Take in a probe's permanent redirect, and return the next hop if it is still on the old site."""
        first_hop = probe.via[0] if probe.via else probe.url
        old_start = first_hop.partition("#")[0]
        if old_start not in self._store.run.other_starts():
            return []
        if target in (self._start, self._page_at(self._start).url):
            self._store.note_move(self._start, Move(old_start, self._state.start(old_start).get().prefix, target))
            return []
        if len(probe.via) < _MOST_HOPS and is_same_site(old_start, target):
            return [Visit(probe_of_redirect(target), 1, via=(*probe.via, probe.url))]
        return []

    def old_pages(self, scope: Scope) -> Iterator[Visit]:
        """Pair each old page with the one at its place in the new scope, or else ask the old address where it went."""
        moves = self._state.start(self._start).get().moves
        staying = [Scope(prefix) for prefix in self._store.prefixes_of_others(but=[move.start for move in moves])]
        for move in moves:
            for record in self._pages.records():
                if self._store.run.has_visited(record) or not record.is_listed:
                    continue
                is_left_behind = not any(other.is_below(record.url) for other in (scope, *staying))
                if is_left_behind and Scope(move.prefix).is_below(record.url):
                    yield from self._carry_over(record, scope.prefix + record.url[len(move.prefix) :])

    def _carry_over(self, record: PageRecord, new_url: str) -> Iterator[Visit]:
        successor = self._page_at(new_url)
        if self._store.run.has_visited(successor) and is_judged(successor.state):
            self._store.settle(Source(record.url, depth=record.depth), Redirected(new_url, is_permanent=True))
        else:
            yield Visit(record.url, max(record.depth, 1))

    def complete(self) -> str | None:
        """Take the old starts out of the task after a good run, and return the new one if this start has moved."""
        known = self._state.start(self._start).get()
        new_start = None
        for move in known.moves:
            state = self._pages.record(move.start).state
            if move.start != self._start:
                self._store.drop_start(move.start)
            elif isinstance(state, Redirected) and state.is_permanent:
                new_start = move.target
        if new_start:
            self._store.drop_start(self._start, successor=new_start)
        if known.moves:
            self._state.start(new_start or self._start).set(replace(known, moves=()))
        return new_start
