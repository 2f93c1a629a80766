"""Tell the pages of a start page's own version and language from those of the site's other editions.

What a page declares is not enough: a blog may have posts in two languages, and a site may have the manuals of two
products. Its address must name an edition too, in a place where the start page's manual could have one.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ripperoni_scrapy.classify.addresses import Address
from ripperoni_scrapy.urls import origin_of

_NAMES_VERSION = re.compile(r"\d|dev|next|nightly|main|master")


class Edition(NamedTuple):
    """This is what the page at `url` declares."""

    url: str
    version: str = ""
    language: str = ""

    @property
    def is_default_version(self) -> bool:
        return bool(self.version) and not _NAMES_VERSION.search(Address(self.url).edition)


def primary_language(code: str) -> str:
    return code.partition("-")[0].lower()


def is_other_edition(page: Edition, home: Edition) -> bool:
    versions = page.version, home.version
    languages = primary_language(page.language), primary_language(home.language)
    if not any(all(pair) and len(set(pair)) > 1 for pair in (versions, languages)):
        return False
    if Address(page.url).edition == Address(home.url).edition:
        return origin_of(page.url) != origin_of(home.url)
    above = _folders_above_edition(page.url) or _folders_above_edition(home.url)
    return _plain_folders(home.url)[: len(above)] == above == _plain_folders(page.url)[: len(above)]


def folder_of_edition(url: str) -> str | None:
    """Return the address up to the last of its folders that names an edition."""
    words = Address(url).edition.split()
    parts = url.partition("?")[0].split("/")[:-1]
    places = [place for place, part in enumerate(parts) if part.lower() in words]
    return "/".join(parts[: places[-1] + 1]) + "/" if places else None


def other_editions(pages: list[Edition], starts: Iterable[str]) -> set[str]:
    """Return the URLs of the pages that are of another edition than every start's."""
    if len({page.version for page in pages} - {""}) < 2 and len({page.language for page in pages} - {""}) < 2:
        return set()
    homes = [_home_among(pages, start) for start in starts] or [_home_among(pages, "")]
    return {page.url for page in pages if all(is_other_edition(page, home) for home in homes)}


def _home_among(pages: list[Edition], start: str) -> Edition:
    """Return the start page, or the nearest below it. A landing page has the version that the site shows by default."""
    below = [page for page in pages if page.url.startswith(start.rstrip("/"))] or pages
    home = min(below, key=_nearness)
    if home.version:
        return home
    defaults = [page for page in below if page.is_default_version and not is_other_edition(page, home)]
    return min(defaults, key=_nearness, default=home)


def _nearness(page: Edition) -> tuple[int, str]:
    return len(page.url), page.url


def _folders_above_edition(url: str) -> list[str]:
    address = Address(url)
    words = address.edition.split()
    places = [place for place, folder in enumerate(address.segments) if folder in words]
    return [folder for folder in address.segments[: max(places, default=0)] if folder not in words]


def _plain_folders(url: str) -> list[str]:
    address = Address(url)
    return [folder for folder in address.segments if folder not in address.edition.split()]
