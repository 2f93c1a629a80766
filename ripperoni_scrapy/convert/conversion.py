"""Everything that a crawl wants to know about one page, from one parse."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from ripperoni_scrapy.document.content.choice import DOUBTFUL
from ripperoni_scrapy.document.fields import select_fields
from ripperoni_scrapy.document.links import find_refresh
from ripperoni_scrapy.document.page import Document
from ripperoni_scrapy.document.placeholders import Placeholder, kind_of_placeholder
from ripperoni_scrapy.document.urls import base_url
from ripperoni_scrapy.exports.local_links import map_anchors
from ripperoni_scrapy.hashes import full_hash, short_hash
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.page_files import RECORD_FORMAT
from ripperoni_scrapy.urls import is_dated

_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")
_NUMBER = re.compile(r"\d+")
_CALENDAR_WORD = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*")
_LONGEST_FILLER_PAGE = 20_000


class Conversion(msgspec.Struct):
    markdown: str
    content_hash: str
    record: dict[str, Any]
    """The fields of the page's JSON that come from its HTML."""
    tree: bytes | None
    """As JSON, which unlike pickle takes the full depth."""
    refresh: str | None
    stand_in: Placeholder | None
    anchors: dict[str, str]
    text_hash: str
    """The same for pages that differ only in where their links lead."""
    shape_hash: str
    """The same for short pages at dated URLs that differ only in numbers and dates, too."""

    def as_page(self, url: str | None, data: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of a `PageItem`."""
        page = {"format": RECORD_FORMAT, "url": url, **self.record, "data": self.record["data"] | dict(data)}
        page |= {"markdown": self.markdown, "content_hash": self.content_hash}
        return page | {"tree": msgspec.json.decode(self.tree)} if self.tree else page

    @property
    def doubtful(self) -> bool:
        return bool(self.record["extraction"]["confidence"] < DOUBTFUL)


def convert_page(html: str | bytes, url: str | None, xhtml: bool, options: Options) -> Conversion:
    page = Document(html, url, xhtml=xhtml, **options.style)
    content, metadata = page.converted, page.metadata()
    symbols = [
        msgspec.structs.asdict(symbol) | ({"markdown_line": content.lines[element]} if element in content.lines else {})
        for element, symbol in page.symbols_by_element.items()
    ]
    record = {
        "title": metadata.get("title"),
        "metadata": metadata,
        "symbols": symbols,
        "links": page.links(),
        "data": select_fields(page.html, options.fields),
        "extraction": {"method": content.method, "confidence": round(content.confidence, 2)},
    }
    is_long = len(content.markdown) > _LONGEST_FILLER_PAGE  # then it is enough to leave out links to itself
    text = content.markdown.replace(url or "\0", "") if is_long else _LINK_TARGET.sub("]", content.markdown)
    shape = _NUMBER.sub("0", _CALENDAR_WORD.sub("", text)) if is_dated(url or "") and not is_long else ""
    markdown = content.markdown and content.markdown + "\n"
    return Conversion(
        markdown=markdown,
        content_hash=full_hash(markdown),
        record=record,
        tree=msgspec.json.encode(page.deep_json()) if options.tree else None,
        refresh=find_refresh(page.dom, base_url(page.dom, url)),
        stand_in=kind_of_placeholder(page.dom, text),
        anchors=map_anchors(content.markdown, page.headings_by_fragment()) if options.links == "local" else {},
        text_hash=short_hash(text),
        shape_hash=short_hash(shape or text),
    )
