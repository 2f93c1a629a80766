"""What a crawl needs to know of a page. The ledger keeps it, since a 304 has no body."""

import msgspec

from ripperoni_scrapy.classify.passages import Passages


class PageFacts(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    links: list[str] = []
    """All that are none of the next five kinds."""
    options: list[str] = []
    """The links that may lead to views. They are requested for as long as their family yields."""
    actions: list[str] = []
    controls: list[str] = []
    """The links that act if the visitor is logged in."""
    views: list[str] = []
    """The links that the page's platform is known to have views behind."""
    sources: list[str] = []
    """The links to the page's own source or Markdown edition."""

    entries: list[str] = []
    """The links in its content, if it is a start page or a list."""
    teasers: list[str] = []
    """The links that are headings."""
    menus: list[list[str]] = []
    """The links of each menu, if it is a start page."""
    indexes: list[str] = []
    """Its platform's lists of all pages."""
    feeds: list[str] = []
    documents: list[str] = []
    """The links that seem to lead to documents."""

    title: str = ""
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
        return is_known and (self.title, self.passages.said) == (other.title, other.passages.said)
