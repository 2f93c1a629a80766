"""How a task was last crawled from each of its starts. A folder may come from anyone, so it holds only plain values."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from ripperoni_scrapy.options import PREFIX, SECRETS, Options
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import STATE
from ripperoni_scrapy.urls import origin_of

JOBS = f"{STATE}/jobs.json"
SCRAPY_SECRETS = ("HTTPAUTH_USER", "HTTPAUTH_PASS", "DEFAULT_REQUEST_HEADERS")
LOGINS_IN_URLS = "logins in its URLs"

_NAMES_CODE_OR_FILE = ("rules", "js_actions", "js_state", "browser")
_BUILT_IN = {"extractor": ("auto", "trafilatura"), "serializer": ("turbohtml", "markdownify")}
_FOR_ONE_RUN = ("output_dir", "task", "force", "quick", "dry_run", "workers", "capture", "save_items")
PLAIN_SCRAPY_SETTINGS = (
    *("AUTOTHROTTLE_ENABLED", "AUTOTHROTTLE_MAX_DELAY", "AUTOTHROTTLE_START_DELAY", "AUTOTHROTTLE_TARGET_CONCURRENCY"),
    *("CLOSESPIDER_ERRORCOUNT", "CLOSESPIDER_ITEMCOUNT", "CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_TIMEOUT"),
    *("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN", "COOKIES_ENABLED", "DOWNLOAD_DELAY"),
    *(
        "DOWNLOAD_DELAY_JITTER",
        "DOWNLOAD_MAXSIZE",
        "DOWNLOAD_SLOTS",
        "DOWNLOAD_TIMEOUT",
        "DOWNLOAD_VERIFY_CERTIFICATES",
    ),
    *("RETRY_ENABLED", "RETRY_HTTP_CODES", "RETRY_TIMES", "ROBOTSTXT_OBEY", "ROBOTSTXT_USER_AGENT", "USER_AGENT"),
)


class Job(msgspec.Struct, frozen=True):
    start: str
    """This is the start URL, or for a list of URLs a name for that."""
    spider: str
    arguments: dict[str, Any]
    settings: dict[str, Any]
    needs: list[str]
    """The job had these settings too, but they are not kept: secrets, and import paths."""
    has_own_spider: bool = False
    origin: str | None = None
    """The job's secrets went to this origin."""

    def replaces(self, earlier: Job) -> bool:
        ours, theirs = self.arguments.get("urls"), earlier.arguments.get("urls")
        has_grown = isinstance(ours, list) and isinstance(theirs, list) and set(theirs) <= set(ours)
        return has_grown or self.start == earlier.start

    def moved_to(self, start: str, prefix: str) -> Job:
        arguments = self.arguments | {"url": start}
        if "scope" in arguments:
            arguments["scope"] = prefix
        return msgspec.structs.replace(self, start=start, arguments=arguments, origin=origin_of(start))

    def differences_from(self, earlier: Job) -> Iterator[str]:
        before, now = (job.arguments | job.settings | dict.fromkeys(job.needs, "set") for job in (earlier, self))
        for name in sorted((before.keys() | now.keys()) - {"urls"}):
            if before.get(name) != now.get(name):
                yield f"{name} was {_shown(before.get(name))}, and is now {_shown(now.get(name))}"


def _shown(value: Any) -> str:
    if value is None:
        return "not set"
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def split_options(options: Options) -> tuple[dict[str, Any], list[str]]:
    """Split the options that differ from their defaults into settings to keep, and names to ask for again."""
    defaults = Options()
    changed = {
        PREFIX + name.upper(): msgspec.json.decode(msgspec.json.encode(getattr(options, name)))
        for name in Options.__struct_fields__
        if name not in _FOR_ONE_RUN and getattr(options, name) != getattr(defaults, name)
    }
    kept = plain_settings(changed)
    return kept, [name for name in changed if name not in kept]


def plain_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if _is_plain(name, value)}


def _is_plain(name: str, value: Any) -> bool:
    if not name.startswith(PREFIX):
        return name in PLAIN_SCRAPY_SETTINGS
    option = name.removeprefix(PREFIX).lower()
    if option in _BUILT_IN:
        return value in _BUILT_IN[option]
    return option not in (*SECRETS, *_NAMES_CODE_OR_FILE, *_FOR_ONE_RUN)


def read_jobs(folder: Folder) -> dict[str, Job]:
    """Return the jobs by their starts, with the one that ran last at the end."""
    with suppress(msgspec.DecodeError):
        jobs = msgspec.json.decode(folder.read(JOBS) or b"[]", type=list[Job])
        return {job.start: msgspec.structs.replace(job, settings=plain_settings(job.settings)) for job in jobs}
    return {}


def remember(folder: Folder, job: Job) -> None:
    others = [other for other in read_jobs(folder).values() if not job.replaces(other)]
    _write_jobs(folder, [*others, job])


def forget(folder: Folder, start: str) -> None:
    _write_jobs(folder, [job for job in read_jobs(folder).values() if job.start != start])


def _write_jobs(folder: Folder, jobs: list[Job]) -> None:
    folder.write(JOBS, msgspec.json.format(msgspec.json.encode(jobs)) + b"\n")
