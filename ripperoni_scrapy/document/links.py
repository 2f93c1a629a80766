"""The pages that a page points to."""

from __future__ import annotations

import re

from turbohtml import Document

from ripperoni_scrapy.urls import is_route, resolve

_REFRESH = re.compile(r"\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_LONGEST_REDIRECT_DELAY = 10


def find_links(dom: Document, base: str | None) -> list[str]:
    """Absolute http(s) URLs in order of appearance, each once, and without fragments other than routes."""
    references: dict[str, None] = {}
    for element in dom.iter_elements(("a", "area", "frame", "iframe")):
        reference = element.attr("href") or element.attr("src") or ""
        address, _, fragment = reference.partition("#")
        references[reference if is_route(fragment) else address] = None
    urls = (resolve(base, reference) for reference in references if reference)
    return list(dict.fromkeys(url for url in urls if url and url.startswith(("http:", "https:"))))


def find_refresh(dom: Document, base: str | None) -> str | None:
    """Where a <meta> refresh sends the reader straight away."""
    tag = dom.select_one("meta[http-equiv=refresh i]:not(noscript *)")
    match = _REFRESH.match(tag.attr("content") or "") if tag else None
    return resolve(base, match[2]) if match and int(match[1][:9]) <= _LONGEST_REDIRECT_DELAY else None
