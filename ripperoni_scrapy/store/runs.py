"""Which run is writing to a task, and what a broken one left for it."""

import math
import time

from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import GONE_STATUSES, Held, LeftOut, Reason, Redirected, is_judged
from ripperoni_scrapy.store.task_state import TaskState

TRUSTED_SECONDS = 6 * 3600
"""For this long after a broken run finished a page, the next run takes its word for it."""
_RESUMABLE_SECONDS = 4 * TRUSTED_SECONDS


class RunLog:
    """Opening the log begins a new run, unless it resumes one that has not finished."""

    def __init__(self, state: TaskState, start: str, *, resume: bool, is_under_way: bool = False) -> None:
        self._state = state
        self._start = start
        self._by_start = dict(state.runs_by_start.get())
        self._of_others = {run for other in self.other_starts() for run in self._by_start[other]}
        last_finished = state.finished_run.get()
        self._last_reported = state.reported_run.get()
        if self._last_reported < 0:
            self._last_reported = last_finished

        self.number = state.run.get()
        was_cut_short = state.run_cut_short.get() == self.number
        is_recent = time.time() - state.run_began.get() < _RESUMABLE_SECONDS
        is_worth_resuming = is_recent or is_under_way or was_cut_short
        self.is_resumed = resume and self.number > last_finished and is_worth_resuming
        self._trusted_seconds = math.inf if was_cut_short else TRUSTED_SECONDS
        if not self.is_resumed:
            self.number += 1
            state.run_began.set(time.time())
            state.run.set(self.number)

    def has_visited(self, record: PageRecord) -> bool:
        """Return whether the record's state is from this run."""
        return record.run == self.number

    def has_done(self, record: PageRecord) -> bool:
        """Return whether the broken run that this one resumes finished the page, not long ago."""
        if not self.is_resumed or not self.has_visited(record):
            return False
        if time.time() - record.time > self._trusted_seconds:
            return False
        if isinstance(record.state, LeftOut):
            return record.state.reason is Reason.NOT_HTML
        return is_judged(record.state) or isinstance(record.state, Redirected | Held) or record.status in GONE_STATUSES

    def is_unreported(self, record: PageRecord) -> bool:
        """Return whether the state is from a run that never ended or was rejected, so nobody has been told of it."""
        return record.run > self._last_reported

    # The starts that share the task.

    def other_starts(self) -> list[str]:
        return [start for start in self._by_start if start != self._start]

    @property
    def is_first_of_its_start(self) -> bool:
        return self._start not in self._by_start

    def belongs_to_another_start(self, record: PageRecord) -> bool:
        return not self.has_visited(record) and record.run in self._of_others

    def belongs_to_this_start(self, record: PageRecord) -> bool:
        return record.run in self._by_start.get(self._start, ())

    def claim_start(self, *, is_offline: bool, has_failed: bool) -> set[int]:
        """Note this as the latest run of its start, and return the runs whose records are still the latest word."""
        may_be_typo = has_failed and self.is_first_of_its_start
        if not may_be_typo:
            self._by_start[self._start] = [*self._runs_that_stay(is_offline=is_offline), self.number]
            self._state.runs_by_start.set(self._by_start)
        return {self.number, *self._of_others, *self._by_start.get(self._start, ())}

    def _runs_that_stay(self, *, is_offline: bool) -> list[int]:
        """Return the last crawl and the last offline run, if this is an offline run, which visits only saved pages."""
        if not is_offline:
            return []
        earlier = self._by_start.get(self._start, [])
        return earlier if len(earlier) <= 2 else [earlier[0], earlier[-1]]

    def drop_start(self, start: str, successor: str | None) -> None:
        runs = self._by_start.pop(start, [])
        if successor:
            self._by_start[successor] = runs
        self._state.runs_by_start.set(self._by_start)

    # The end.

    def is_finished(self) -> bool:
        return self._state.finished_run.get() >= self.number

    def mark_cut_short(self) -> None:
        """Note that the user does the run in parts, perhaps one a night. It would never end if they grew stale."""
        self._state.run_cut_short.set(self.number)

    def mark_finished(self, *, is_accepted: bool) -> None:
        self._state.reported_run.set(self.number if is_accepted else self._last_reported)
        self._state.finished_run.set(self.number)
