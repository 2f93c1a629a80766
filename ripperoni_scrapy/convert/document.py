"""Convert a document, such as a PDF or a spreadsheet, to a page."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from ripperoni_scrapy import media_types
from ripperoni_scrapy.classify.attachments import names_document
from ripperoni_scrapy.classify.reading import content_links, read_document_facts
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.sessions import without_sessions
from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.formats.outline import symbols_of
from ripperoni_scrapy.gfm.anchors import heading_anchors
from ripperoni_scrapy.html.document import MarkdownConverter
from ripperoni_scrapy.html.markup import MAX_PAGE_SIZE, decode, normalize_newlines
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
lazy from ripperoni_scrapy.formats.delimited import read_delimited
lazy from ripperoni_scrapy.formats.epub import read_epub
lazy from ripperoni_scrapy.formats.markdown import read_markdown
lazy from ripperoni_scrapy.formats.office import read_office
lazy from ripperoni_scrapy.formats.openapi import read_openapi
lazy from ripperoni_scrapy.formats.pdf import read_pdf
lazy from ripperoni_scrapy.formats.text import read_text

_OPENING_LINES = (1, 3, 5)
"""The first three blocks of the Markdown start on these lines, if each is one line long."""


def convert_document(source: Source, options: Options) -> Page:
    draft = _read(source, options)
    parts = [_convert_part(part, source, options) for part in draft.parts]
    if any(parts):
        _note_missing_pages(parts, draft.missing_pages)
    markdown = "\n\n".join(filter(None, parts))
    page_lines = _first_lines(parts) if source.media_type == media_types.PDF else []
    symbols = symbols_of(markdown, page_lines)
    title = draft.metadata.get("title") or _first_heading(symbols) or source.file_name or _file_name(source.url)
    metadata = {"title": title} if title else {}
    extraction: dict[str, Any] = {"method": "document", "confidence": 1.0}
    if draft.missing_pages:
        extraction["missing_pages"] = draft.missing_pages
    if draft.ocr_pages:
        extraction["ocr_pages"] = draft.ocr_pages
    facts = read_document_facts(source.url, markdown, title or "")
    links = content_links(markdown)
    if source.media_type == media_types.MARKDOWN and not names_document(source.url):
        # The server has answered for a web page with its Markdown, so the crawl goes on from it.
        facts = replace(facts, is_document=False, links=links)
    return Page(
        markdown=markdown + "\n" if markdown else "",
        title=title,
        metadata=metadata | draft.metadata,
        symbols=symbols,
        links=links,
        extraction=extraction,
        page_lines=page_lines,
        facts=facts,
        wanted_files=draft.wanted_files,
        anchors=_anchors_of(markdown, symbols) if options.links == "local" else {},
    )


def _convert_part(html: str, source: Source, options: Options) -> str:
    if not html:
        return ""
    return MarkdownConverter.convert(
        without_sessions(html, source.url), source.origin or source.url or None, **options.style
    )


def _note_missing_pages(parts: list[str], missing_pages: list[int]) -> None:
    """Put a note before each run of pages that have no text, or none but a stamp."""
    for first, last in _ranges(missing_pages):
        pages = f"Page {first} has" if first == last else f"Pages {first} to {last} have"
        parts[first - 1] = (
            f"> [!NOTE]\n> {pages} no text that can be read, as in a scan.\n\n{parts[first - 1]}".rstrip()
        )


def _anchors_of(markdown: str, symbols: list[dict[str, Any]]) -> dict[str, str]:
    """Map each of the document's fragments, such as `page=2`, to the anchor of its first heading."""
    anchors = heading_anchors(markdown)
    return {
        symbol["anchor"]: anchors[symbol["line"]]
        for symbol in reversed(symbols)
        if symbol["anchor"] and symbol["line"] in anchors
    }


def _read(source: Source, options: Options) -> Draft:
    body = source.body
    is_text = media_types.is_text(source.media_type)
    limit = MAX_PAGE_SIZE if is_text else media_types.MAX_DOCUMENT_SIZE
    if len(body) > limit:
        raise DocumentError(f"the document is larger than the limit of {limit >> 20} MiB")
    if is_text:
        _, text = decode(body, source.encoding)
        body = normalize_newlines(text)
        if source.media_type == media_types.OPENAPI:
            return read_openapi(body, source.origin or source.url, source.files)
    elif source.media_type == media_types.PDF and isinstance(body, bytes):
        return read_pdf(body, ocr=options.ocr)
    return _reader_for(source.media_type)(body)


def _reader_for(media_type: str) -> Callable[[Any], Draft]:
    """Return the reader of a format. Each brings a library that takes a while to load, so none is named earlier."""
    if media_type == media_types.OFFICE["epub"]:
        return read_epub
    match media_type:
        case media_types.CSV:
            return read_delimited
        case media_types.MARKDOWN:
            return read_markdown
        case media_types.TEXT:
            return read_text
    assert media_type in media_types.OFFICE.values(), f"no reader for {media_type}"
    return read_office


def _ranges(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """Return the first and the last number of each run of consecutive numbers."""
    ranges: list[tuple[int, int]] = []
    for number in numbers:
        if ranges:
            first, last = ranges[-1]
            if number == last + 1:
                ranges[-1] = (first, number)
                continue
        ranges.append((number, number))
    return ranges


def _first_lines(parts: list[str]) -> list[int]:
    """Return the line on which each part starts, once the parts are joined."""
    lines = []
    line = 1
    for part in parts:
        lines.append(line)
        if part:
            line += part.count("\n") + 2  # its last line, and the blank one after it
    return lines


def _first_heading(symbols: list[dict[str, object]]) -> str | None:
    """Return the heading that opens the document, if one does. A later one names only a section."""
    if not symbols:
        return None
    first = symbols[0]
    if first["level"] and first["line"] in _OPENING_LINES:
        return str(first["name"])
    return None


def _file_name(url: str) -> str | None:
    without_query = re.split("[?#]", url)[0]
    name = unquote(without_query.rpartition("/")[2])
    return " ".join(name.split()) or None
