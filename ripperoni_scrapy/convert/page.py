"""A page is the result of converting a source."""

from typing import Any

import msgspec

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.html.placeholders import Placeholder

_DOUBTFUL = 0.6
"""Below this confidence the choice of content deserves a look."""


class Page(msgspec.Struct, frozen=True, kw_only=True):
    markdown: str
    title: str | None = None
    metadata: dict[str, Any] = {}
    symbols: list[dict[str, Any]] = []
    terms: list[dict[str, Any]] = []
    posts: list[dict[str, Any]] = []
    product: dict[str, Any] = {}
    links: list[str] = []
    extraction: dict[str, Any] = {}
    data: dict[str, Any] = {}
    tree: bytes | None = None
    """The tree is kept as JSON, which unlike pickle can hold its full depth."""
    page_lines: list[int] = []
    """Each page of a PDF starts on one of these lines of the Markdown."""

    facts: PageFacts = PageFacts()
    matched_selectors: list[str] = []
    """These of the selectors to keep and to drop matched an element."""
    site_name: str | None = None
    anchors: dict[str, str] = {}
    """This maps the source's fragments to the Markdown's."""
    images: dict[str, str | None] = {}
    """This maps an image's URL to its path in the task, or to None if its download failed."""
    frame: str | None = None
    """If the page only frames a page of another site, this is that page's URL."""
    refresh: str | None = None
    """The page sends its reader to this URL straight away."""
    placeholder: Placeholder | None = None
    stand_in: str | None = None
    """The page is a shell, and names this file as what it would show."""
    wanted_files: list[str] = []
    """The document goes on in the files at these URLs, which have not been fetched."""

    @property
    def is_doubtful(self) -> bool:
        return bool(self.extraction.get("confidence", 1) < _DOUBTFUL)

    @property
    def is_placeholder(self) -> bool:
        return self.placeholder not in (None, "partial")
