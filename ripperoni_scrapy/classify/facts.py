"""Hold what a crawl needs to know of a page. The ledger keeps it, since a 304 has no body."""

import msgspec

from ripperoni_scrapy.classify.passages import Passages


class PageFacts(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    links: list[str] = []
    """These are the plain links, which are of none of the next five kinds."""
    options: list[str] = []
    """These links may lead to views. They are requested for as long as their family yields new pages."""
    actions: list[str] = []
    """These links act for any visitor."""
    controls: list[str] = []
    """These links act if the visitor is logged in."""
    views: list[str] = []
    """These links are known to lead to views on the page's platform."""
    sources: list[str] = []
    """These links lead to the page's own source or Markdown edition."""

    entries: list[str] = []
    """These are the links in the content of a start page or a list."""
    teasers: list[str] = []
    """These links are headings."""
    menus: list[list[str]] = []
    """These are the links of each menu of a start page."""
    indexes: list[str] = []
    """These links lead to the platform's lists of all pages."""
    feeds: list[str] = []
    sitemaps: list[str] = []
    documents: list[str] = []
    """These links seem to lead to documents."""

    title: str = ""
    version: str = ""
    language: str = ""
    canonical: str | None = None
    noindex: bool = False
    platform: str = ""
    is_platform_view: bool = False
    is_list: bool = False
    is_form: bool = False
    is_document: bool = False
    says_not_found: bool = False
    offers_log_out: bool = False
    passages: Passages = Passages()

    def says_the_same(self, other: PageFacts) -> bool:
        """Return whether two pages differ only in their counters and in where their links within the site lead."""
        is_known = bool(self.passages.digest and other.passages.digest)
        return is_known and self.title == other.title and self.passages.said == other.passages.said
