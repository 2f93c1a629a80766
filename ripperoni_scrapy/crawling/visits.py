"""What a walk asks for, and the answers that it can get. A response is sorted into one of these once."""

from collections.abc import Callable
from typing import NamedTuple, Self

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.store.states import Failed, LeftOut

_SITEMAP = "sitemap "


class Visit(NamedTuple):
    """A walk wants this URL requested. It is a plain tuple, so that any of Scrapy's queues can store it."""

    url: str
    depth: int
    is_sitemap: bool = False
    via: tuple[str, ...] = ()
    """These URLs redirected to it."""
    address: str | None = None
    """This is requested in its place, where a redirect has added something that is no part of the page's name."""
    is_released: bool = False
    """It has waited or was held back, and its response is taken from the store if that has it."""
    may_be_sitemap: bool = False
    """It is a start page, which may turn out to be a sitemap or a feed."""

    @property
    def key(self) -> str:
        """Return its name in a frontier. One URL may be read both as a sitemap and as a page."""
        return _SITEMAP + self.url if self.is_sitemap else self.url

    @classmethod
    def from_key(cls, key: str, depth: int) -> Self:
        return cls(key.removeprefix(_SITEMAP), depth, key.startswith(_SITEMAP))


class PageAnswer(NamedTuple):
    """A page or a document came, and has been converted."""

    source: Source
    page: Page
    pack: Callable[[], bytes]
    """This gives the response as bytes, for the store to keep if the page has to wait."""
    shown_at: str | None = None
    """A browser showed the page under this address, which its scripts may have changed."""


class Redirect(NamedTuple):
    """The server, the page or one of its scripts sends the visitor on."""

    status: int
    location: str | None
    """It is None if it cannot be read."""
    sets_cookie: bool = False


class SitemapAnswer(NamedTuple):
    url: str
    """The request ended here, after any redirects."""
    body: bytes


class Unchanged(NamedTuple):
    """The saved page is current."""

    status: int | None = None
    """It is None if a quick run took the sitemap's word, and made no request."""
    validators: Validators = Validators()


class DoneAlready:
    """The broken run that this one resumes has given the URL its outcome."""


class NoPage(NamedTuple):
    """The request failed, or brought something that cannot be read."""

    state: LeftOut | Failed
    status: int | None = None


type Answer = PageAnswer | Redirect | SitemapAnswer | Unchanged | DoneAlready | NoPage
