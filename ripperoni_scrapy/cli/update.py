"""`ripperoni update`: run each of a task's crawls again, as it last ran."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ripperoni_scrapy.api.calls import carry_out
from ripperoni_scrapy.api.messages import Call
from ripperoni_scrapy.cli.logins import Logins
from ripperoni_scrapy.cli.parser import SPIDER_ARGUMENTS
from ripperoni_scrapy.errors import RipperoniError, SetupError
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.jobs import LOGINS_IN_URLS, Job, read_jobs
from ripperoni_scrapy.store.opening import existing_task, split_location
lazy from ripperoni_scrapy.cli.offline import convert_again

_REDIS_URL = f"{PREFIX}REDIS_URL"
_NEEDED_OFFLINE = tuple(PREFIX + name for name in ("RULES", "EXTRACTOR", "SERIALIZER", "REDIS_URL"))


def update(locations: list[str], arguments: dict[str, Any], settings: dict[str, Any], *, offline: bool) -> int:
    """Update each task, and return the exit status. A task that fails does not keep the others from their turn."""
    logins = Logins(settings)
    settings = logins.other_settings
    if Options.from_settings(settings).dry_run and offline:
        raise SetupError("RIPPERONI_DRY_RUN needs a crawl, and --offline makes none")
    if taken := settings.keys() & {f"{PREFIX}OUTPUT_DIR", f"{PREFIX}TASK"}:
        raise SetupError(f"{taken.pop()} has no effect on `ripperoni update`, which is given the task's folder")
    if not offline:
        logins.check(list(_jobs_in(locations)))
    status = 0
    for location in locations:
        try:
            folder = existing_task(location)
            for job in _jobs_to_run(folder, arguments, logins, offline=offline):
                if offline:
                    job_status = convert_again(folder, job, Options.from_settings(job.settings | settings))
                else:
                    job_status = _crawl_again(folder, job, arguments, logins)
                status = max(status, job_status)
        except RipperoniError as error:
            print(printable(f"ripperoni: {error}"), file=sys.stderr)
            status = max(status, error.exit_status)
    return status


def _jobs_in(locations: list[str]) -> Iterator[Job]:
    for location in locations:
        with suppress(RipperoniError):  # it is reported when the task has its turn
            yield from read_jobs(existing_task(location)).values()


def _jobs_to_run(folder: Folder, arguments: dict[str, Any], logins: Logins, *, offline: bool) -> list[Job]:
    jobs = list(read_jobs(folder).values())
    if not jobs:
        raise SetupError(f"{folder.location} has no crawl on record; run `ripperoni crawl` on it once more")
    if "scope" in arguments and len(jobs) > 1:
        raise SetupError(f"{folder.location} has several starts; change the scope of one with `ripperoni crawl`")
    for job in jobs:
        _check_arguments(job, arguments, offline=offline)
        if LOGINS_IN_URLS in job.needs and not offline:
            raise SetupError(
                f"{folder.location} had {LOGINS_IN_URLS}, and a task keeps no secret; crawl the list again"
            )
        if offline and "ITEM_PIPELINES" in job.needs:
            raise SetupError(f"{folder.location} was crawled with pipelines of its own, which --offline cannot run")
        if job.has_own_spider:
            raise SetupError(f"{folder.location} needs its project's spider; run `scrapy crawl {job.spider}` there")
        if missing := _missing_settings(job, logins, offline=offline):
            flags = " ".join(f"-s {name}=..." for name in missing)
            raise SetupError(
                f"{folder.location} was crawled from {job.start} with {', '.join(missing)}, "
                f"and a task keeps no secret or import path; add {flags}"
            )
    return jobs


def _check_arguments(job: Job, arguments: dict[str, Any], *, offline: bool) -> None:
    """Refuse a spider argument that would have no effect on this job."""
    for name in arguments:
        flag = "--" + name.replace("_", "-")
        if offline:
            raise SetupError(f"{flag} has no effect offline")
        if job.spider != "site" and name != "max_pages":
            raise SetupError(f"{flag} has no effect on a list of URLs")


def _missing_settings(job: Job, logins: Logins, *, offline: bool) -> list[str]:
    """Return the settings that the job needs, that its task does not keep, and that were not given again."""
    if offline:
        return [name for name in job.needs if name in _NEEDED_OFFLINE and name not in logins.other_settings]
    given = logins.other_settings | logins.for_job(job)
    return [name for name in job.needs if name not in given]


def _crawl_again(folder: Folder, job: Job, arguments: dict[str, Any], logins: Logins) -> int:
    output_dir, task = split_location(folder.location)
    given = logins.other_settings | logins.for_job(job)
    withheld = logins.withheld_from(job)
    if _REDIS_URL in given and _REDIS_URL not in job.needs:
        del given[_REDIS_URL]
        withheld.append(_REDIS_URL)
    for name in withheld:
        print(f"{name} is not sent to {job.start}, which was crawled without it", file=sys.stderr)
    keywords = {name: value for name, value in job.arguments.items() if name in ("url", "urls", *SPIDER_ARGUMENTS)}
    keywords |= arguments | {"LOG_ENABLED": True, "output_dir": output_dir, "task": task} | job.settings | given
    report = carry_out(Call("site" if job.spider == "site" else "pages", keywords))
    if report.preview:
        print(printable(report.preview))
    return 0 if report.ok else 1
