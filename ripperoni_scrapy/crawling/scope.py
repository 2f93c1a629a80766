"""Which URLs belong to the site that the user asked for."""

import fnmatch
import re
from collections.abc import Iterable
from urllib.parse import unquote

from ripperoni_scrapy.urls import host_of, origin_of

_LONGEST_ORIGIN = 300


def default_prefix(asked: str, reached: str, links: Iterable[str]) -> str:
    """Return the start page's folder, on the origin that its redirects led to."""
    origin = origin_of(reached)
    path, asked_path = _path_of(reached), _path_of(asked)
    as_folder = asked_path.rstrip("/") + "/"
    if host_of(asked) == host_of(reached) and path.startswith(as_folder):
        return origin + as_folder  # /docs/ may well redirect to /docs/intro/
    if any(link.startswith(f"{origin}{path}/") for link in links):
        return f"{origin}{path}/"
    return origin + path.rpartition("/")[0] + "/"


def _path_of(url: str) -> str:
    return re.split("[?#]", url.removeprefix(origin_of(url)))[0]


class Scope:
    def __init__(
        self, prefix: str, include: Iterable[str] = (), exclude: Iterable[str] = (), save: Iterable[str] = ()
    ) -> None:
        self.prefix = prefix
        self.entries: set[str] = set()
        """These URLs are in scope wherever they are."""
        self.attachments: set[str] = set()
        """These URLs are in scope if they turn out to be documents."""
        self._origin = origin_of(prefix)
        self._host = host_of(prefix)
        self._include = _compile(include)
        self._exclude = _compile(exclude)
        self._save = _compile(save)

    def is_near(self, url: str) -> bool:
        """Return whether the URL may be on this host. This quick test spares most links to other sites more work."""
        return self._host in url[:_LONGEST_ORIGIN]

    def normalize(self, url: str) -> str:
        """Put a URL of this host on the scope's origin. Sites link to themselves with the wrong scheme or www."""
        if url.startswith(self._origin) or host_of(url) != self._host:
            return url
        return self._origin + url.removeprefix(origin_of(url))

    def __contains__(self, url: str) -> bool:
        return self.reaches(url) and self.passes_filters(url)

    def on_its_host(self, urls: Iterable[str]) -> list[str]:
        """Return the URLs that are on the scope's host, normalized."""
        return [self.normalize(url) for url in urls if host_of(url) == self._host]

    def reaches(self, url: str) -> bool:
        return self.is_below(url) or url in self.entries or url in self.attachments or self.is_wanted(url)

    def is_wanted(self, url: str) -> bool:
        """Return whether the user has asked for the URL whatever any rule says."""
        return self._save is not None and url.startswith(f"{self._origin}/") and self._matches(self._save, url)

    def is_below(self, url: str) -> bool:
        return url.startswith(self.prefix) or re.split("[?#]", url)[0] + "/" == self.prefix

    def passes_filters(self, url: str) -> bool:
        if self._exclude and self._matches(self._exclude, url):
            return False
        return not self._include or self._matches(self._include, url) or self.is_wanted(url)

    def _matches(self, globs: re.Pattern[str], url: str) -> bool:
        path = url.removeprefix(self._origin)
        forms = [url, path, path[1:], url.removeprefix(self.prefix), url.partition("://")[2]]
        return any(globs.match(form) or globs.match(unquote(form)) for form in forms)


def _compile(globs: Iterable[str]) -> re.Pattern[str] | None:
    pattern = "|".join(map(fnmatch.translate, globs))
    return re.compile(pattern) if pattern else None
