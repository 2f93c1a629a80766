"""Which run is writing to a task, and what a broken one left for it."""

import math
import time

import msgspec

from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import GONE_STATUSES, Held, LeftOut, Reason, Redirected, is_judged

TRUSTED_SECONDS = 6 * 3600
"""How long after a broken run finished a page the next run takes its word for it."""


class RunLog:
    """Opening it begins a new run, unless it resumes one that has not finished."""

    def __init__(self, ledger: Ledger, start: str, *, resume: bool, is_under_way: bool = False) -> None:
        self._ledger, self._start = ledger, start
        self._by_start: dict[str, list[int]] = msgspec.json.decode(ledger.fact("runs by start") or "{}")
        """For each start that shares the task: its last crawl, and the offline runs since."""
        self._of_others = {run for other, runs in self._by_start.items() if other != start for run in runs}
        self._last_finished = int(ledger.fact("finished run") or 0)
        self._last_reported = int(ledger.fact("reported run") or self._last_finished)
        self.number = int(ledger.fact("run") or 0)
        is_recent = time.time() - float(ledger.fact("run began") or 0) < 4 * TRUSTED_SECONDS
        was_cut_short = ledger.fact("cut short") == str(self.number)
        self.is_resumed = resume and self.number > self._last_finished and (is_recent or is_under_way or was_cut_short)
        self._trusted_seconds = math.inf if was_cut_short else TRUSTED_SECONDS
        if not self.is_resumed:
            self.number += 1
            ledger.set_fact("run began", str(time.time()))
            ledger.set_fact("run", str(self.number))

    def has_done(self, record: PageRecord) -> bool:
        """Whether the broken run that this one resumes finished the page, not long ago."""
        if not self.is_resumed or record.run != self.number or time.time() - record.time > self._trusted_seconds:
            return False
        if isinstance(record.state, LeftOut):
            return record.state.reason is Reason.NOT_HTML
        return is_judged(record.state) or isinstance(record.state, Redirected | Held) or record.status in GONE_STATUSES

    def is_unreported(self, record: PageRecord) -> bool:
        """Whether its state is from a run that never ended or was held back, so that nobody has been told of it."""
        return record.run > self._last_reported

    def belongs_to_another_start(self, record: PageRecord) -> bool:
        return record.run != self.number and record.run in self._of_others

    def other_starts(self) -> list[str]:
        return [start for start in self._by_start if start != self._start]

    @property
    def is_first_of_its_start(self) -> bool:
        return self._start not in self._by_start

    def is_own(self, record: PageRecord) -> bool:
        """Return whether the last run from this start was also the last to visit the URL."""
        return record.run in self._by_start.get(self._start, ())

    def drop_start(self, start: str, successor: str | None) -> None:
        runs = self._by_start.pop(start, [])
        if successor:
            self._by_start[successor] = runs
        self._ledger.set_fact("runs by start", msgspec.json.encode(self._by_start).decode())

    def claim_start(self, *, is_offline: bool, has_failed: bool) -> set[int]:
        """Gives the runs whose records are still the latest word. A start that has never worked may be a typo."""
        if self._start in self._by_start or not has_failed:
            earlier = self._by_start.get(self._start, []) if is_offline else []
            self._by_start[self._start] = [*earlier[:1], *earlier[1:][-1:], self.number]
            self._ledger.set_fact("runs by start", msgspec.json.encode(self._by_start).decode())
        return {self.number, *self._of_others, *self._by_start.get(self._start, ())}

    def is_finished(self) -> bool:
        return int(self._ledger.fact("finished run") or 0) >= self.number

    def mark_cut_short(self) -> None:
        """The user does the run in parts, perhaps one a night, and it would never end if they grew stale."""
        self._ledger.set_fact("cut short", str(self.number))

    def mark_finished(self, *, is_accepted: bool) -> None:
        self._ledger.set_fact("reported run", str(self.number if is_accepted else self._last_reported))
        self._ledger.set_fact("finished run", str(self.number))
