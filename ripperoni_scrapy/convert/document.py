"""From a document's source to its page."""

import pkgutil
import re
from collections.abc import Iterable
from urllib.parse import unquote

from ripperoni_scrapy import media_types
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

# By name, since each brings a library that takes a while to load.
_READERS = dict.fromkeys(media_types.OFFICE.values(), "office:read_office") | {
    media_types.PDF: "pdf:read_pdf",
    media_types.OFFICE["epub"]: "epub:read_epub",
    media_types.CSV: "delimited:read_delimited",
    media_types.MARKDOWN: "markdown:read_markdown",
    media_types.TEXT: "text:read_text",
}


def convert_document(source: Source, options: Options) -> Page:
    draft = _read(source)
    url = source.url or None
    parts = [
        part and MarkdownConverter.convert(without_sessions(part, source.url), url, **options.style)
        for part in draft.parts
    ]
    if any(parts):
        for first, last in _ranges(draft.missing_pages):
            pages = f"Page {first} has" if first == last else f"Pages {first} to {last} have"
            parts[first - 1] = f"> [!NOTE]\n> {pages} no text that can be read, as in a scan."
    markdown = "\n\n".join(filter(None, parts))
    page_lines = _first_lines(parts) if source.media_type == media_types.PDF else []
    symbols = symbols_of(markdown, page_lines)
    title = draft.metadata.get("title") or _first_heading(symbols) or source.file_name or _file_name(source.url)
    links = content_links(markdown)
    anchors = heading_anchors(markdown) if options.links == "local" else {}
    return Page(
        markdown=markdown and markdown + "\n",
        title=title,
        metadata=({"title": title} if title else {}) | draft.metadata,
        symbols=symbols,
        links=links,
        extraction={"method": "document", "confidence": 1.0}
        | ({"missing_pages": draft.missing_pages} if draft.missing_pages else {}),
        page_lines=page_lines,
        facts=read_document_facts(source.url, markdown, title or ""),
        anchors={
            symbol["anchor"]: anchors[symbol["line"]]
            for symbol in reversed(symbols)
            if symbol["anchor"] and symbol["line"] in anchors
        },
    )


def _read(source: Source) -> Draft:
    body, is_text = source.body, media_types.is_text(source.media_type)
    limit = MAX_PAGE_SIZE if is_text else media_types.MAX_DOCUMENT_SIZE
    if len(body) > limit:
        raise DocumentError(f"the document is larger than the limit of {limit >> 20} MiB")
    read = pkgutil.resolve_name(f"{__package__}.{_READERS[source.media_type]}")
    draft: Draft = read(normalize_newlines(decode(body, source.encoding)[1]) if is_text else body)
    return draft


def _ranges(numbers: Iterable[int]) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for number in numbers:
        first = ranges.pop()[0] if ranges and ranges[-1][1] == number - 1 else number
        ranges.append((first, number))
    return ranges


def _first_lines(parts: list[str]) -> list[int]:
    lines, line = [], 1
    for part in parts:
        lines.append(line)
        line += part.count("\n") + 2 if part else 0
    return lines


def _first_heading(symbols: list[dict[str, object]]) -> str | None:
    """If it opens the document. A later one names only a section."""
    opens = symbols and symbols[0]["level"] and symbols[0]["line"] in (1, 3, 5)
    return str(symbols[0]["name"]) if opens else None


def _file_name(url: str) -> str | None:
    return " ".join(unquote(re.split("[?#]", url)[0].rpartition("/")[2]).split()) or None
