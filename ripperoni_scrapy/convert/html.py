"""Everything that a crawl wants to know about an HTML page, from one parse."""

from __future__ import annotations

import re
from typing import Any

import msgspec

from ripperoni_scrapy.convert.anchors import map_anchors
from ripperoni_scrapy.convert.page import Page, Traits
from ripperoni_scrapy.convert.source import XHTML, Source
from ripperoni_scrapy.document.fields import select_fields
from ripperoni_scrapy.document.links import find_refresh
from ripperoni_scrapy.document.page import Document
from ripperoni_scrapy.document.placeholders import kind_of_placeholder
from ripperoni_scrapy.document.urls import base_url
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.urls import is_dated

_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")
_NUMBER = re.compile(r"\d+")
_CALENDAR_WORD = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*")
_LONGEST_FILLER_PAGE = 20_000


def parse_html(source: Source, options: Options) -> Document:
    return Document(source.body, source.url or None, xhtml=source.media_type == XHTML, **options.style)


def convert_html(source: Source, options: Options) -> Page:
    document = parse_html(source, options)
    content, metadata, links = document.converted, document.metadata(), document.links()
    is_long = len(content.markdown) > _LONGEST_FILLER_PAGE  # then it is enough to leave out links to itself
    text = content.markdown.replace(source.url or "\0", "") if is_long else _LINK_TARGET.sub("]", content.markdown)
    shape = _NUMBER.sub("0", _CALENDAR_WORD.sub("", text)) if is_dated(source.url) and not is_long else text
    return Page(
        markdown=content.markdown and content.markdown + "\n",
        title=metadata.get("title"),
        metadata=metadata,
        symbols=_symbols_of(document),
        links=links,
        extraction={"method": content.method, "confidence": round(content.confidence, 2)},
        data=select_fields(document.html, options.fields),
        tree=msgspec.json.encode(document.deep_json()) if options.tree else None,
        traits=Traits(links, short_hash(text), short_hash(shape)),
        anchors=map_anchors(content.markdown, document.headings_by_fragment()) if options.links == "local" else {},
        refresh=find_refresh(document.dom, base_url(document.dom, document.url)),
        placeholder=kind_of_placeholder(document.dom, text),
    )


def _symbols_of(document: Document) -> list[dict[str, Any]]:
    lines = document.converted.lines
    return [
        msgspec.structs.asdict(symbol) | ({"markdown_line": lines[element]} if element in lines else {})
        for element, symbol in document.symbols_by_element.items()
    ]
