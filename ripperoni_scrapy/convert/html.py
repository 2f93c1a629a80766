"""Read everything that a crawl wants to know about an HTML page, from one parse."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ripperoni_scrapy.classify.passages import without_targets
from ripperoni_scrapy.classify.reading import read_facts
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.sessions import without_sessions
from ripperoni_scrapy.gfm.anchors import map_anchors, term_anchor
from ripperoni_scrapy.html.document import Document
from ripperoni_scrapy.html.elements import part_of, words_of
from ripperoni_scrapy.html.fields import select_fields
from ripperoni_scrapy.html.links import find_foreign_frame, find_refresh, find_script_redirect, refresh_target
from ripperoni_scrapy.html.markup import decode
from ripperoni_scrapy.html.placeholders import kind_of_placeholder
from ripperoni_scrapy.html.stand_ins import find_stand_in
from ripperoni_scrapy.html.urls import base_url
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.source import XHTML, Source
from ripperoni_scrapy.urls import resolve

_LONGEST_PLACEHOLDER = 20_000
_LONGEST_STUB = 300


def parse_html(source: Source, options: Options) -> Document:
    encoding, text = decode(source.body, source.encoding)
    text = without_sessions(text, source.url)
    return Document(text, source.url or None, xhtml=source.media_type == XHTML, encoding=encoding, **options.style)


def convert_html(source: Source, options: Options) -> Page:
    document = parse_html(source, options)
    content = document.converted
    metadata = document.metadata()
    links = document.links()
    text = without_targets(content.markdown[:_LONGEST_PLACEHOLDER])
    is_stub = len(text) < _LONGEST_STUB
    title = metadata.get("title", "")
    is_start = source.depth == 0
    facts = read_facts(source.url, source.headers, document.dom, links, content.markdown, title, is_start=is_start)
    facts = replace(facts, version=metadata.get("version", ""), language=metadata.get("language", ""))
    extraction: dict[str, Any] = {"method": content.method, "confidence": round(content.confidence, 2)}
    placeholder = kind_of_placeholder(document.dom, text, source.url)
    stand_in = find_stand_in(document.dom) if placeholder in ("blank shell", "shell") else None
    absent_panels = document.absent_panels()
    if document.has_hole() and not source.rendered:
        absent_panels = [*absent_panels, "(drawn by a script)"]
    if absent_panels:
        extraction["absent_panels"] = absent_panels
        placeholder = placeholder or "partial"
    return Page(
        markdown=content.markdown + "\n" if content.markdown else "",
        title=metadata.get("title"),
        metadata=metadata,
        symbols=_symbols_of(document),
        terms=content.terms,
        posts=content.posts,
        product=content.product,
        links=links,
        extraction=extraction,
        data=select_fields(document.html, options.fields),
        tree=msgspec.json.encode(document.deep_json()) if options.tree else None,
        facts=facts,
        matched_selectors=matched_selectors(document),
        frame=find_foreign_frame(document.dom, source.url, links) if is_stub and is_start else None,
        site_name=metadata.get("site_name") or _rest_of_title(document, title),
        anchors=_anchors_of(document) if options.links == "local" else {},
        refresh=_redirect_of(source, document, is_stub=is_stub),
        placeholder=placeholder,
        stand_in=resolve(base_url(document.dom, document.url), stand_in) if stand_in else None,
    )


def _anchors_of(document: Document) -> dict[str, str]:
    content = document.converted
    term_anchors = {term["anchor"]: term_anchor(term["anchor"]) for term in content.terms}
    return map_anchors(content.markdown, document.headings_by_fragment()) | term_anchors


def matched_selectors(document: Document) -> list[str]:
    return [selector for selector in (*document.style.keep, *document.style.drop) if document.dom.select_one(selector)]


def _redirect_of(source: Source, document: Document, *, is_stub: bool) -> str | None:
    base = base_url(document.dom, document.url)
    declared = refresh_target(source.headers.get("refresh", ""), document.url) or find_refresh(document.dom, base)
    if declared:
        return declared
    if is_stub and not source.rendered:
        return find_script_redirect(document.dom, base)
    return None


def _rest_of_title(document: Document, title: str) -> str | None:
    """Return what the `<title>` says besides the page's own title, which as a rule is the site's name."""
    tag = part_of(document.dom, "head").select_one("title")
    whole = printable(words_of(tag)) if tag else ""
    return whole.removeprefix(title).removesuffix(title).strip(" -|–—·•»:[]") or None


def _symbols_of(document: Document) -> list[dict[str, Any]]:
    lines = document.converted.lines
    symbols = []
    for element, symbol in document.symbols_by_element.items():
        fields = msgspec.structs.asdict(symbol)
        if element in lines:
            fields["markdown_line"] = lines[element]
        symbols.append(fields)
    return symbols
