"""The few lines that end a run."""

from __future__ import annotations

from collections.abc import Iterator

from ripperoni_scrapy.crawl.traps import Traps
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.output.row import OUTCOMES
from ripperoni_scrapy.output.tally import Tally

_REASONS_SHOWN = 5


def summary_lines(tally: Tally, traps: Traps, options: Options, location: str, seconds: float) -> Iterator[str]:
    counts = ", ".join(f"{tally.outcomes[outcome]} {outcome}" for outcome in OUTCOMES if tally.outcomes[outcome])
    yield f"{counts or 'No pages'} in {seconds:.1f} s. Files are in {location}"
    for reason, count in tally.reasons.most_common(_REASONS_SHOWN):
        yield f"  {count} failed: {reason} ({_example(count, tally.examples[reason])})"
    for reason, count in traps.cut.most_common():
        yield f"  {count} links cut: {reason} ({_example(count, traps.examples[reason])})"
    if tally.doubtful:
        yield f"  {tally.doubtful} doubtful: the main content was hard to tell; `ripperoni explain` shows what was kept"
    if tally.current and (unmatched := [name for name in options.fields if name not in tally.matched_fields]):
        yield f"  RIPPERONI_FIELDS that matched on no page: {', '.join(unmatched)}"


def _example(count: int, url: str) -> str:
    return url if count == 1 else f"such as {url}"
