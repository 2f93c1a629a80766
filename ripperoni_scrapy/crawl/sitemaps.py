"""The URLs in a sitemap, a sitemap index or robots.txt."""

from __future__ import annotations

import re
import zlib
from typing import cast

from lxml import etree

MAX_SITEMAP_SIZE = 64 * 1024 * 1024  # the protocol allows 50 MB

_ROBOTS_ENTRY = re.compile(r"^\W*sitemap\s*:\s*(\S+)", re.IGNORECASE | re.MULTILINE)


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The pages and the further sitemaps that it lists. Whatever is not a sitemap lists none."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_SIZE)
        if not body.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
            text = body.decode("utf-8-sig", "replace")
            return re.findall(r"^\s*(https?://\S+)", text, re.MULTILINE), _ROBOTS_ENTRY.findall(text)
        root = etree.fromstring(body.lstrip(), etree.XMLParser(recover=True, resolve_entities=False))
    except (zlib.error, etree.XMLSyntaxError):
        return [], []

    def locations(entry: str) -> list[str]:
        found = [] if root is None else root.xpath(f"/*/*[local-name()='{entry}']/*[local-name()='loc']/text()")
        return [location.strip() for location in cast("list[str]", found)]

    return locations("url"), locations("sitemap")
