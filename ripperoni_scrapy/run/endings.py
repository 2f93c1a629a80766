"""Tell why a spider has closed, and hold what its run then has to report."""

from collections.abc import Iterable
from typing import NamedTuple

from ripperoni_scrapy.run.faults import ABORTED
from ripperoni_scrapy.store.report import Report
from ripperoni_scrapy.store.store import Ending

FINISHED = "finished"
INTERRUPTED = "shutdown"


class Result(NamedTuple):
    report: Report
    faults: Iterable[str]
    remarks: Iterable[str] = ()
    """These lines follow the report's own in the summary."""
    preview: str = ""
    """A dry run prints this."""


def is_broken(reason: str) -> bool:
    return reason in (INTERRUPTED, ABORTED)


def is_cut_short(reason: str) -> bool:
    """Return whether something like CLOSESPIDER_PAGECOUNT has stopped the spider in good order."""
    return reason != FINISHED and not is_broken(reason)


def ending_for(reason: str, start_fault: str | None, *, if_cut_short: Ending) -> Ending:
    if is_broken(reason):
        return Ending.BROKEN
    if is_cut_short(reason):
        return if_cut_short
    return Ending.START_FAILED if start_fault else Ending.COMPLETE
