"""Whether one page is another again, or a view of it. Signals lie, so none counts unless the content bears it out."""

import re
from typing import NamedTuple

from ripperoni_scrapy.convert.attachments import is_twin
from ripperoni_scrapy.convert.page import Traits
from ripperoni_scrapy.crawling.views import options_between, suspect_folder, suspect_parameters, token_parameters
from ripperoni_scrapy.store.states import Duplicate
from ripperoni_scrapy.urls import page_number, parameters_of, path_and_query

_EDITION = re.compile(
    r"(?<=/)(?:v\d+|\d{1,2}|latest|stable|current|dev(?:el)?|nightly|main|master|next|[a-z]{2}(?:[-_][A-Za-z]{2,4})?)(?=/)"
    r"|(?<=[/=])[a-z-]*\d{1,4}(?:\.[\dx]{1,3})+(?=[/&]|$)"
)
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
    if page.traits.is_document or other.traits.is_document:
        return _likeness_with_document(page, other)
    if ours.exact == theirs.exact and page.traits.title == other.traits.title:
        return Duplicate(other.url)
    is_named = page.traits.canonical in (other.url, other.traits.canonical or other.url)
    is_below = page.path == other.path or page.path.startswith(other.path.rstrip("/") + "/")
    if is_named and _editions_in(page.url) != _editions_in(other.url):
        return None  # an older or a translated manual, which names the main one as canonical
    if (is_named or is_below) and ours.says_the_same(theirs):
        return Duplicate(other.url)
    is_alike = page.traits.title == other.traits.title and ours.images == theirs.images
    is_contained = is_alike and ours.share_in(theirs) >= _NEARLY_ALL
    if page.path == other.path:
        return Duplicate(other.url, is_view=True) if _is_variant(page, other, home, is_named, is_contained) else None
    if is_named and is_contained and theirs.share_in(ours) >= _NEARLY_ALL:
        return Duplicate(other.url)
    return Duplicate(other.url, is_view=True) if _is_view_elsewhere(page, other, home, is_contained) else None


def _likeness_with_document(page: Seen, other: Seen) -> Duplicate | None:
    """A web page is never a document's duplicate. A page about a report may well have the report's name and title."""
    ours, theirs = page.traits.fingerprint, other.traits.fingerprint
    if not page.traits.is_document:
        return None
    if other.traits.is_document:
        return Duplicate(other.url) if ours.exact == theirs.exact else None
    is_same_text = page.traits.title == other.traits.title and ours.share_in(theirs) >= _NEARLY_ALL
    return Duplicate(other.url, is_view=True) if is_same_text or is_twin(page.url, other.url) else None


def _editions_in(url: str) -> list[str]:
    return _EDITION.findall(path_and_query(url))


def _is_variant(page: Seen, other: Seen, home: Home, is_named: bool, is_contained: bool) -> bool:
    """Of two URLs that differ only in their queries."""
    options = {name for name, _ in options_between(page.url, other.url)}
    differing = {name for name, _ in set(parameters_of(page.url)) ^ set(parameters_of(other.url))}
    if not options or not differing <= options:
        return False
    is_marked = is_noindex(page, home) or bool(options & suspect_parameters(page.url))
    is_base = not options_between(other.url, page.url)
    if is_contained:
        return is_marked or (is_named and is_base) or options <= token_parameters(page.url)
    if page.traits.is_link_list and other.traits.is_link_list:
        return is_marked or (is_base and _is_filtered(page, other, home, is_named))
    return is_marked and is_base and _shares_title(page, other, home)


def _is_filtered(page: Seen, other: Seen, home: Home, is_named: bool) -> bool:
    """Of two lists of links."""
    if _shares_title(page, other, home) or (is_named and page.traits.title == other.traits.title):
        return True
    return other.url != home.url and set(page.traits.entries) <= set(other.traits.entries)


def _is_view_elsewhere(page: Seen, other: Seen, home: Home, is_contained: bool) -> bool:
    if page_number(page.url) != page_number(other.url) or other.traits.noindex > home.noindex:
        return False
    is_suspect = suspect_folder(page.url) not in (None, suspect_folder(other.url))
    folder = other.path.rstrip("/") + "/"
    is_below = page.path.startswith(folder)
    if is_below and page.traits.is_link_list and other.traits.is_link_list and page.traits.canonical == other.url:
        return _shares_title(page, other, home)  # a filter, spelled as a folder
    if is_contained:
        return is_suspect or is_noindex(page, home)
    if not _shares_title(page, other, home):
        return False
    has_same_title = page.traits.title == other.traits.title
    if not is_noindex(page, home):
        return is_suspect and is_below and has_same_title
    is_numbered = any(map(str.isdigit, page.path.removeprefix(folder)))
    return is_suspect or (is_below and (has_same_title or is_numbered))


def _shares_title(page: Seen, other: Seen, home: Home) -> bool:
    """As in "Goblin: revision 3". Some sites give every page the start page's title, which then says nothing."""
    return other.traits.title not in ("", home.title) and other.traits.title in page.traits.title
