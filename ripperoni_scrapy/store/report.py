"""A run in figures. They come from the ledger, so they cover a resumed run, and all of a shared run's workers."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.history import Event
from ripperoni_scrapy.store.layout import sibling
from ripperoni_scrapy.store.omissions import Omissions
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import (
    CHANGES,
    GONE_STATUSES,
    OUTCOMES,
    SCAN,
    Duplicate,
    Failed,
    LeftOut,
    Omitted,
    Outcome,
    Reason,
    Saved,
    explain,
    outcome_of,
)

_REASONS_SHOWN = _CHANGES_SHOWN = 5
_NOT_OURS_TO_READ = (*GONE_STATUSES, 401, 403)


@dataclass
class Report:
    location: str
    seconds: float = 0
    faults: list[str] = field(default_factory=list)
    counts: Counter[Outcome] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    omissions: Omissions = field(default_factory=Omissions)
    broken_links: int = 0
    quarantined: int = 0
    doubtful: int = 0
    forbidden: int = 0
    scans: list[str] = field(default_factory=list)
    of_other_editions: list[str] = field(default_factory=list)
    lacking_panels: list[str] = field(default_factory=list)
    matched_fields: set[str] = field(default_factory=set)
    matched_selectors: set[str] = field(default_factory=set)
    events: list[Event] = field(default_factory=list)
    spared: list[str] = field(default_factory=list)
    """These files of the user's stand where ours were to go."""

    def add(self, record: PageRecord) -> None:
        self.counts[outcome_of(record.state)] += 1
        if isinstance(record.state, Saved) and record.copy:
            self.spared += [sibling(record.path or "", suffix) for suffix in record.copy.spared]
            if record.copy.is_doubtful:
                self.doubtful += 1
            if record.copy.lacks_panels:
                self.lacking_panels.append(record.url)
            self.matched_fields.update(record.copy.matched_fields)
            self.matched_selectors.update(record.copy.matched_selectors)
        elif isinstance(record.state, Failed):
            wording = re.sub(r"https?://\S+", "…", explain(record.state) or "")
            self.failures[wording] += 1
            self.examples.setdefault(wording, record.url)
            is_broken = record.status in _NOT_OURS_TO_READ or record.state.reason is Reason.BAD_DOCUMENT
            if is_broken and not record.copy:
                self.broken_links += 1
            if record.state.is_quarantine:
                self.quarantined += 1
        elif record.state == SCAN:
            self.scans.append(record.url)
        elif isinstance(record.state, Duplicate):
            self.omissions.add(record.state.rule, record.url)
        elif isinstance(record.state, Omitted):
            self.omissions.add(record.state.rule, record.url, 1 + record.state.more)
        elif record.state == LeftOut(Reason.ROBOTS):
            self.forbidden += 1
            self.examples.setdefault(Reason.ROBOTS, record.url)

    def faults_of_spared_files(self) -> list[str]:
        if not self.spared:
            return []
        names = ", ".join(self.spared[:_REASONS_SHOWN])
        if len(self.spared) > _REASONS_SHOWN:
            names += f" and {len(self.spared) - _REASONS_SHOWN} more"
        return [f"Files that Ripperoni did not write were not replaced: {names}. Move them, or turn their option off."]

    @property
    def saved(self) -> int:
        return sum(self.counts[change] for change in CHANGES)

    @property
    def exit_status(self) -> int:
        """Return the status of a command that makes no request, for which any page that failed is a failure."""
        return 1 if self.faults or self.counts["failed"] else 0

    @property
    def failure_share(self) -> float:
        """Return the share of pages that failed. Those that never existed, or were never open to us, do not count."""
        failed = self.counts["failed"] - self.broken_links - self.quarantined
        return failed / max(1, failed + self.saved)

    def summary(self, options: Options) -> Iterator[str]:
        """Yield the few lines that end a run."""
        counts = ", ".join(f"{self.counts[outcome]} {outcome}" for outcome in OUTCOMES if self.counts[outcome])
        where = "Nothing was written" if options.dry_run else f"Files are in {self.location}"
        yield f"{counts or 'No pages'} in {self.seconds:.1f} s. {where}"
        yield from (f"  {event.kind} {event.path}" for event in self.events[:_CHANGES_SHOWN])
        if len(self.events) > _CHANGES_SHOWN:
            yield f"  and {len(self.events) - _CHANGES_SHOWN} more, which `ripperoni changes` lists"
        for wording, count in self.failures.most_common(_REASONS_SHOWN):
            yield f"  {count} failed: {wording} ({'such as ' if count > 1 else ''}{self.examples[wording]})"
        yield from self.omissions.summary()
        if self.forbidden:
            yield f"  {self.forbidden} forbidden by robots.txt (such as {self.examples[Reason.ROBOTS]})"
        if self.scans:
            yield f"  {len(self.scans)} skipped: scans, which have no text (such as {self.scans[0]}); --ocr reads them"
        if others := self.of_other_editions:
            advice = "search and llms.txt pass over them, and --editions start does not crawl them"
            yield f"  {len(others)} of other versions or languages (such as {others[0]}); {advice}"
        if self.lacking_panels:
            count, example = len(self.lacking_panels), self.lacking_panels[0]
            yield f"  {count} lack panels that no browser opened (such as {example}); see their `absent_panels`"
        if self.doubtful:
            advice = "`ripperoni explain` shows what was kept"
            yield f"  {self.doubtful} doubtful: the main content was hard to tell; {advice}"
        unmatched = [name for name in options.fields if name not in self.matched_fields]
        if self.saved and unmatched:
            yield f"  RIPPERONI_FIELDS that matched on no page: {', '.join(unmatched)}"
        if self.saved:
            yield from (f"  {remark}" for remark in unmatched_selectors(options, self.matched_selectors))


def unmatched_selectors(options: Options, matched: Container[str]) -> Iterator[str]:
    for flag, selectors in (("--keep", options.keep), ("--drop", options.drop)):
        yield from (f"{flag} {selector} matched nothing" for selector in selectors if selector not in matched)
