"""The few lines that end a run."""

from __future__ import annotations

import time
from collections.abc import Iterator

from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.row import OUTCOMES
from ripperoni_scrapy.store.tally import Tally
from ripperoni_scrapy.store.task import Task

_REASONS_SHOWN = 5


def summary_lines(tally: Tally, options: Options, task: Task) -> Iterator[str]:
    counts = ", ".join(f"{tally.outcomes[outcome]} {outcome}" for outcome in OUTCOMES if tally.outcomes[outcome])
    yield f"{counts or 'No pages'} in {time.monotonic() - task.opened:.1f} s. Files are in {task.folder.location}"
    for reason, count in tally.reasons.most_common(_REASONS_SHOWN):
        yield f"  {count} failed: {reason} ({_example(count, tally.examples[reason])})"
    if tally.doubtful:
        yield f"  {tally.doubtful} doubtful: the main content was hard to tell; `ripperoni explain` shows what was kept"
    if tally.current and (unmatched := [name for name in options.fields if name not in tally.matched_fields]):
        yield f"  RIPPERONI_FIELDS that matched on no page: {', '.join(unmatched)}"


def _example(count: int, url: str) -> str:
    return url if count == 1 else f"such as {url}"
