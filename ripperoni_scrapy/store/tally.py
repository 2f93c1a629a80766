"""A run in figures. They come from the ledger, so they cover a resumed run, and all of a shared run's workers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ripperoni_scrapy.store.row import CURRENT, GONE_STATUSES, Outcome, Row


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    broken_links: int = 0
    doubtful: int = 0
    matched_fields: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, rows: Iterable[Row], run: int) -> Tally:
        tally = cls()
        for row in rows:
            if row.run == run:
                tally._add(row)
        return tally

    def _add(self, row: Row) -> None:
        self.outcomes[row.outcome] += 1
        if row.outcome in CURRENT:
            self.doubtful += row.reading.doubtful
            self.matched_fields.update(row.reading.matched_fields)
        elif row.outcome == "failed":
            reason = re.sub(r"https?://\S+", "…", row.reason or "")
            self.reasons[reason] += 1
            self.examples.setdefault(reason, row.url)
            self.broken_links += row.status in (*GONE_STATUSES, 401, 403) and not row.has_files

    @property
    def current(self) -> int:
        return sum(self.outcomes[outcome] for outcome in CURRENT)

    @property
    def failure_share(self) -> float:
        """Links to pages that never existed, or that were never open to us, are the site's fault and do not count."""
        failed = self.outcomes["failed"] - self.broken_links
        return failed / max(1, failed + self.current)
