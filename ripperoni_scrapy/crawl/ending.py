"""How a run ends: whether it went well, and the files that depend on all of it."""

from __future__ import annotations

from collections.abc import Iterator

from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.manifest import write_manifest
from ripperoni_scrapy.store.pruning import forget_unvisited, prune
from ripperoni_scrapy.store.tally import Tally
from ripperoni_scrapy.store.task import Task

# Reasons for which a spider closes.
FINISHED, INTERRUPTED, ABORTED = "finished", "shutdown", "ripperoni_error"


def fault_of_walk(reason: str, start_fault: str | None, tally: Tally, options: Options) -> str | None:
    if reason == INTERRUPTED:
        return "The run was interrupted. The same command will finish it."
    if start_fault:
        return start_fault
    if reason == FINISHED and not tally.current:
        return "Nothing could be crawled."
    if tally.failure_share > options.max_failures:
        return f"{tally.failure_share:.0%} of the pages failed, more than RIPPERONI_MAX_FAILURES allows."
    return None


def write_whole_task(task: Task, options: Options, reason: str, *, is_walk: bool, saw_the_site: bool) -> Iterator[str]:
    """Yields what went wrong. Of a shared run's workers, only the one that saw the walk end does any of this."""
    is_complete = reason == FINISHED
    if task.is_finished() or (options.redis_url and not is_complete):
        return
    if is_complete and saw_the_site:
        forget_unvisited(task)
        if options.prune and (refusal := prune(task)):
            yield f"Nothing was pruned: {refusal}."
    if reason not in (INTERRUPTED, ABORTED):
        publish(task, options)
    write_manifest(task.folder, task.ledger.rows(), task.run)
    if is_complete or not is_walk:
        task.folder.sweep()
        task.mark_finished()
