"""`ripperoni forget`: take a start out of a task, with the pages that no other start has."""

import sys

from ripperoni_scrapy.crawling.scope import Scope
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.jobs import Job, read_jobs
from ripperoni_scrapy.store.opening import existing_task, local_ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.states import LeftOut, Reason
from ripperoni_scrapy.store.store import Ending, Store
from ripperoni_scrapy.urls import page_url


def forget(location: str, start: str, *, prune: bool) -> int:
    folder = existing_task(location)
    jobs = read_jobs(folder)
    job = _take_job(jobs, start, location)
    if f"{PREFIX}REDIS_URL" in job.needs:
        raise SetupError("forget needs a task whose ledger is in its folder, not in Redis")
    # The outputs of the whole task are written as the start that ran last wants them.
    latest_job = next(reversed(jobs.values()), job)
    options = Options.from_settings(latest_job.settings | {f"{PREFIX}PRUNE": prune})
    with local_ledger(folder) as ledger:
        store = Store(folder, ledger, options, Signature.of(options, ""), start=job.start, is_offline=True)
        records = _own_pages(store, job)
        for record in records:
            store.settle(Source(record.url, depth=record.depth), LeftOut(Reason.FORGOTTEN))
        report = store.finish(Ending.COMPLETE, publish)
        store.drop_start(job.start)
    files = "their files are deleted" if prune else "their files stay until a run with --prune"
    summary = f"{job.start} is out of the task. {len(records)} pages left the mirror, and {files}."
    print(printable("\n".join([summary, *report.faults])), file=sys.stderr)
    return report.exit_status


def _take_job(jobs: dict[str, Job], start: str, location: str) -> Job:
    for spelling in (start, page_url(start), page_url(f"https://{start}")):
        if spelling in jobs:
            return jobs.pop(spelling)
    raise SetupError(f"{location} does not start from {start}; it has {', '.join(jobs) or 'no crawl on record'}")


def _own_pages(store: Store, job: Job) -> list[PageRecord]:
    prefix = store.state.start(job.start).get().prefix
    others = list(map(Scope, store.prefixes_of_others()))
    pages = []
    for record in store.pages.records():
        is_own = store.run.belongs_to_this_start(record)
        if not is_own and prefix:
            is_own = Scope(prefix).is_below(record.url)
        is_shared = store.run.belongs_to_another_start(record) or any(scope.is_below(record.url) for scope in others)
        if record.is_listed and is_own and not is_shared:
            pages.append(record)
    return pages
