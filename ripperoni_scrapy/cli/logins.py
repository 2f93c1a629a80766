"""Hand each secret that `ripperoni update` is given to the one origin that it belongs to."""

from typing import Any

from ripperoni_scrapy.crawling.url_list import read_url_list
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.options import PREFIX
from ripperoni_scrapy.store.jobs import SCRAPY_SECRETS, Job
from ripperoni_scrapy.urls import origin_of, typed_url

_COOKIES = f"{PREFIX}COOKIES"
SITE_SECRETS = (f"{PREFIX}AUTH", _COOKIES, f"{PREFIX}HEADERS", f"{PREFIX}JS_STATE", *SCRAPY_SECRETS)


class Logins:
    """This holds the secrets among a command's settings.

    `NAME@ORIGIN` says which site a secret is for. A bare `NAME` must leave no doubt about that.
    """

    def __init__(self, settings: dict[str, Any]) -> None:
        self.other_settings: dict[str, Any] = {}
        self._bare: dict[str, Any] = {}
        self._by_origin: dict[tuple[str, str], Any] = {}
        for key, value in settings.items():
            name, _, site = key.partition("@")
            if name not in SITE_SECRETS:
                self.other_settings[key] = value
            elif not site:
                self._bare[name] = value
            elif url := typed_url(site):
                self._by_origin[name, origin_of(url)] = value
            else:
                raise SetupError(f"-s {key} names no site: use -s {name}@https://example.com=...")

    def check(self, jobs: list[Job]) -> None:
        """Refuse a secret that could be for several of the jobs' origins, or that names none of them."""
        for name, origin in self._by_origin:
            if not any(name in job.needs and _origin_now(job) == origin for job in jobs):
                raise SetupError(f"-s {name}@{origin} fits no start that was crawled with {name}")
        for name, value in self._bare.items():
            origins = set()
            for job in jobs:
                if name in job.needs and (name, _origin_now(job)) not in self._by_origin:
                    origins.add(_origin_now(job))
                    origins.add(job.origin or _origin_now(job))
            if len(origins) > 1 and not _names_its_own_sites(name, value):
                flags = " ".join(f"-s {name}@{origin}=..." for origin in sorted(origins))
                raise SetupError(f"it is unclear which site {name} belongs to; give each its own, with {flags}")

    def for_job(self, job: Job) -> dict[str, Any]:
        """Return the secrets that the job was crawled with, as far as they have been given."""
        secrets = {}
        for name in SITE_SECRETS:
            if name in job.needs:
                secrets[name] = self._by_origin.get((name, _origin_now(job)), self._bare.get(name))
        return {name: value for name, value in secrets.items() if value is not None}

    def withheld_from(self, job: Job) -> list[str]:
        return sorted(name for name in self._bare if name not in job.needs)


def _origin_now(job: Job) -> str:
    """Return the origin that the job's secrets would go to. A list of URLs may have been edited since it last ran."""
    urls = job.arguments.get("urls") or [job.arguments.get("url", "")]
    if isinstance(urls, str):
        urls, _ = read_url_list(urls)
    return origin_of(urls[0])


def _names_its_own_sites(name: str, value: Any) -> bool:
    """Return whether the secret is a file of cookies, each of which has its domain."""
    if name == f"{PREFIX}JS_STATE":
        return True
    return name == _COOKIES and "=" not in value and not value.startswith("{")
