"""Whether one page is another again, or a view of it. Signals lie, so none counts unless the content bears it out."""

from __future__ import annotations

import re
from typing import NamedTuple

from ripperoni_scrapy.convert.page import Traits
from ripperoni_scrapy.crawl.views import options_between, suspect_folder, suspect_parameters, token_parameters
from ripperoni_scrapy.store.states import Duplicate
from ripperoni_scrapy.urls import page_number, parameters_of

_VERSION = re.compile(r"/(?:v?\d+(?:\.[\dx]+)+|v\d+|\d{1,2}|latest|stable|current|dev(?:el)?|main|master|next)/")
_NEARLY_ALL = 0.85


class Seen(NamedTuple):
    url: str
    traits: Traits

    @property
    def path(self) -> str:
        return self.url.partition("?")[0]


class Home(NamedTuple):
    """What the start page shows about the site's signals."""

    url: str = ""
    title: str = ""
    noindex: bool = False
    platform: str = ""


def is_noindex(page: Seen, home: Home) -> bool:
    """A site that says so of its start page says so of everything."""
    return page.traits.noindex and not home.noindex


def likeness(page: Seen, other: Seen, home: Home) -> Duplicate | None:
    """What `page` is to `other`."""
    ours, theirs = page.traits.fingerprint, other.traits.fingerprint
    if ours.exact == theirs.exact and page.traits.title == other.traits.title:
        return Duplicate(other.url)
    is_named = page.traits.canonical in (other.url, other.traits.canonical or other.url)
    is_below = page.path == other.path or page.path.startswith(other.path.rstrip("/") + "/")
    if page.path != other.path and (_VERSION.findall(page.path) != _VERSION.findall(other.path)) and is_named:
        return None  # an older manual, which names the latest one as canonical
    if (is_named or is_below) and ours.says_the_same(theirs):
        return Duplicate(other.url)
    is_alike = page.traits.title == other.traits.title and ours.images == theirs.images
    is_contained = is_alike and ours.share_in(theirs) >= _NEARLY_ALL
    if page.path == other.path:
        return Duplicate(other.url, is_view=True) if _is_variant(page, other, home, is_named, is_contained) else None
    if is_named and is_contained and theirs.share_in(ours) >= _NEARLY_ALL:
        return Duplicate(other.url)
    return Duplicate(other.url, is_view=True) if _is_view_elsewhere(page, other, home, is_contained) else None


def _is_variant(page: Seen, other: Seen, home: Home, is_named: bool, is_contained: bool) -> bool:
    """Of two URLs that differ only in their queries."""
    options = {name for name, _ in options_between(page.url, other.url)}
    differing = {name for name, _ in set(parameters_of(page.url)) ^ set(parameters_of(other.url))}
    if not options or not differing <= options:
        return False
    is_marked = is_noindex(page, home) or bool(options & suspect_parameters(page.url))
    if is_contained:
        return is_marked or is_named or options <= token_parameters(page.url)
    if page.traits.is_link_list and other.traits.is_link_list:
        return is_marked or (is_named and page.traits.title == other.traits.title)
    is_base = not options_between(other.url, page.url)
    return is_marked and is_base and _shares_title(page, other, home)


def _is_view_elsewhere(page: Seen, other: Seen, home: Home, is_contained: bool) -> bool:
    if page_number(page.url) != page_number(other.url) or other.traits.noindex > home.noindex:
        return False
    is_suspect = suspect_folder(page.url) not in (None, suspect_folder(other.url))
    if is_noindex(page, home) and (is_suspect or page.path.startswith(other.path.rstrip("/") + "/")):
        return is_contained or _shares_title(page, other, home)
    if is_suspect:
        return is_contained or (page.traits.title == other.traits.title and _shares_title(page, other, home))
    return is_noindex(page, home) and is_contained


def _shares_title(page: Seen, other: Seen, home: Home) -> bool:
    """As in "Goblin: revision 3". Some sites give every page the start page's title, which then says nothing."""
    return other.traits.title not in ("", home.title) and other.traits.title in page.traits.title
