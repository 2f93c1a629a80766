"""What converting a source gives."""

from typing import Any

import msgspec

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.html.content.choice import DOUBTFUL
from ripperoni_scrapy.html.placeholders import Placeholder


class Page(msgspec.Struct, frozen=True, kw_only=True):
    markdown: str
    title: str | None = None
    metadata: dict[str, Any] = {}
    symbols: list[dict[str, Any]] = []
    terms: list[dict[str, Any]] = []
    links: list[str] = []
    extraction: dict[str, Any] = {}
    data: dict[str, Any] = {}
    tree: bytes | None = None
    """As JSON, which unlike pickle takes the full depth."""
    page_lines: list[int] = []
    """Of a PDF: the line of the Markdown on which each of its pages starts."""

    facts: PageFacts = PageFacts()
    matched_selectors: list[str] = []
    """Of those to keep and to drop."""
    site_name: str | None = None
    anchors: dict[str, str] = {}
    """From the source's fragments to the Markdown's."""
    images: dict[str, str | None] = {}
    """From an image's URL to its path in the task, or to None if its download failed."""
    frame: str | None = None
    """The other site's page, if it shows that and nothing else."""
    refresh: str | None = None
    """Where the page sends its reader straight away."""
    placeholder: Placeholder | None = None

    @property
    def is_doubtful(self) -> bool:
        return bool(self.extraction.get("confidence", 1) < DOUBTFUL)

    @property
    def is_placeholder(self) -> bool:
        return self.placeholder not in (None, "partial")
