"""The URLs in a sitemap, a sitemap index, a feed, llms.txt or robots.txt, each known by its content."""

import re
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from lxml import etree
from w3lib.encoding import html_to_unicode

from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.urls import resolve

MAX_SITEMAP_SIZE = 64 * 1024 * 1024  # the protocol allows 50 MB

_ROOT = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF)\b")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_ROBOTS_ENTRY = re.compile(r"\s*sitemap\s*:\s*(\S+)", re.IGNORECASE)
_LISTED_URL = re.compile(r"\s*(https?://\S+)")
_LISTED_LINK = re.compile(r"\s*(?:[-*+]|\d+[.)]) +[*_]*\[.*?\]\(<?((?:[^\s()>]|\([^\s()]*\))+)")
_INDEX_NAME = re.compile(r"/(?:llms|robots)\.txt$")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_SNIFFED = 4000
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WBITS = zlib.MAX_WBITS | 16


def _path(*names: str) -> str:
    return "/".join(f"*[local-name()='{name}']" for name in names)


_SITEMAPS = f"/*/{_path('sitemap', 'loc')}/text()"
_PAGES = f"/*/{_path('url', 'loc')}/text() | /*/{_path('url', 'link')}[@rel='alternate']/@href"
_ENTRIES = f"//{_path('item', 'link')}/text() | /*/{_path('entry', 'link')}[not(@rel) or @rel='alternate']/@href"


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]
    is_feed: bool = False
    dates: Mapping[str, str] = frozendict()
    """This says when each page last changed, as it is spelled."""


def is_xml_sitemap(body: bytes) -> bool:
    """Return whether the body is an XML sitemap or a feed, whatever its name and its content type."""
    return _ROOT.match(_text_of(body[:_SNIFFED])) is not None


def is_text_sitemap(url: str, body: bytes) -> bool:
    """Return whether the body lists URLs, and is no text that merely has some."""
    lines = [line for line in _text_of(body[:_SNIFFED]).splitlines() if line.strip() and not line.startswith("#")]
    is_list = 2 * len(list(filter(_LISTED_URL.match, lines))) > len(lines)
    if is_list:
        return True
    if not _INDEX_NAME.search(url):
        return False
    sitemap = read_sitemap(body)
    return bool(sitemap.pages or sitemap.sitemaps)


def read_sitemap(body: bytes, url: str | None = None) -> Sitemap:
    """Return what the body lists, which is nothing if it is no sitemap."""
    text = _text_of(body)
    if not text.lstrip().startswith("<"):
        lines = text.splitlines()
        listed = [match[1] for match in map(_LISTED_URL.match, lines) if match]
        linked = [match[1] for match in map(_LISTED_LINK.match, lines) if match]
        return Sitemap(listed + linked, [match[1] for match in map(_ROBOTS_ENTRY.match, lines) if match])
    # Many a generator forgets to escape a query, and a parser that recovers would drop half of it.
    markup = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", _DECLARATION.sub("", text))
    try:
        root = etree.fromstring(markup.strip().encode(), etree.XMLParser(recover=True, resolve_entities=False))
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        return Sitemap([], [], is_feed=True)

    def find(path: str) -> list[str]:
        return [_with_base(found, url) for found in cast("list[Any]", root.xpath(path))]

    pages, sitemaps = find(_PAGES), find(_SITEMAPS)
    if not (pages or sitemaps):
        return Sitemap(find(_ENTRIES), [], is_feed=True)
    entries = ((entry.findtext("{*}loc"), entry.findtext("{*}lastmod")) for entry in root.iterchildren("{*}url"))
    return Sitemap(pages, sitemaps, dates={page.strip(): date.strip() for page, date in entries if page and date})


def _with_base(found: Any, url: str | None) -> str:
    """Resolve a text or an attribute that XPath has found against any `xml:base` around it."""
    holder = found.getparent()
    bases = [element.get(_XML_BASE) for element in (holder, *holder.iterancestors()) if element.get(_XML_BASE)]
    reference: str = found.strip()
    if not bases:
        return reference
    for base in reversed(bases):
        url = resolve(url, base) or url
    return resolve(url, reference) or reference


def _text_of(body: bytes) -> str:
    if body.startswith(_GZIP_MAGIC):
        try:
            body = zlib.decompressobj(wbits=_GZIP_WBITS).decompress(body, MAX_SITEMAP_SIZE)
        except zlib.error:
            return ""
        if len(body) == MAX_SITEMAP_SIZE:
            logger.warning("A sitemap unpacks to more than %d MiB, and the rest is not read", MAX_SITEMAP_SIZE >> 20)
    return html_to_unicode(None, body)[1]
