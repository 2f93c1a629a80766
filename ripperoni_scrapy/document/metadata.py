"""What a page declares about itself. What it does not declare is absent."""

from __future__ import annotations

import contextlib
import html
import re
from collections.abc import Iterator
from datetime import date
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec
from turbohtml import Document

from ripperoni_scrapy.document.elements import words_of
from ripperoni_scrapy.document.markdown.rules.noise import printable
from ripperoni_scrapy.document.urls import resolve

Metadata = dict[str, Any]

_META_NAMES = {
    "title": ("og:title", "twitter:title", "dc.title", "citation_title"),
    "description": ("description", "og:description", "twitter:description", "dc.description"),
    "author": ("author", "article:author", "dc.creator", "citation_author", "parsely-author"),
    "published": ("article:published_time", "datepublished", "dcterms.issued", "dc.date", "citation_date", "date"),
    "modified": ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified"),
    "language": ("content-language", "og:locale", "dc.language"),
    "site_name": ("og:site_name", "application-name"),
    "canonical": ("og:url",),
    "image": ("og:image", "og:image:url", "twitter:image"),
}
_JSON_LD_NAMES = {"title": "headline", "description": "description", "author": "author", "published": "datePublished"}
_JSON_LD_NAMES |= {"modified": "dateModified", "language": "inLanguage", "site_name": "publisher", "image": "image"}
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report")
_PAGE_TYPE = re.compile(r"Article|Posting|Report|Page|Recipe|HowTo")
_BYLINES = "time, [rel=author], [itemprop=author], [class*=byline i], [class*=author i], [class*=date i]"
_TITLE_SEPARATOR = re.compile(r" [-|–—·•»:]+ ")
_MAX_JSON_DEPTH = 64


def read_metadata(dom: Document, base: str | None) -> Metadata:
    tags: dict[str, str] = {}
    for tag in dom.select("meta[content]"):
        name = tag.attr("property") or tag.attr("name") or tag.attr("itemprop") or tag.attr("http-equiv") or ""
        tags.setdefault(name.lower(), tag.attr("content") or "")
    json_ld = list(_read_json_ld(dom))
    entities = [entity for block in json_ld for entity in _entities_in(block)]
    by_id = {entity["@id"]: entity for entity in entities if isinstance(entity.get("@id"), str)}
    pages = [entity for entity in entities if _PAGE_TYPE.search(str(entity.get("@type")))]
    pages.sort(key=lambda entity: not _ARTICLE_TYPE.search(str(entity["@type"])))

    candidates = {field: [tags.get(name, "") for name in names] for field, names in _META_NAMES.items()}
    for field, key in _JSON_LD_NAMES.items():
        stated = [_text_in(page.get(key), by_id, "url" if field == "image" else "name") for page in pages]
        candidates[field] = stated + candidates[field] if field == "author" else candidates[field] + stated
    if title := dom.select_one("title:not(svg *)"):
        candidates["title"].append(title.text)
    headline = words_of(heading).strip("¶# \u200b") if (heading := dom.select_one("h1")) else ""
    candidates["title"].append(headline)
    if dom.root:
        candidates["language"].insert(0, dom.root.attr("lang") or dom.root.attr("xml:lang") or "")
    if canonical := dom.select_one("link[rel~=canonical i]"):
        candidates["canonical"].insert(0, canonical.attr("href") or "")

    metadata: Metadata = {}
    for field, values in candidates.items():
        if value := next(filter(None, (_clean(field, value, base) for value in values if value)), None):
            metadata[field] = value
    if "title" in metadata:
        metadata["title"] = _without_site_name(metadata["title"], headline, metadata.get("site_name", ""))
    is_article = tags.get("og:type") == "article" or any(_ARTICLE_TYPE.search(str(page["@type"])) for page in pages)
    if not metadata.keys() >= {"author", "published"} and (is_article or len(dom.select("article")) == 1):
        metadata = metadata | {field: value for field, value in _read_byline(dom).items() if field not in metadata}
    return metadata | ({"json_ld": json_ld} if json_ld else {})


def _read_json_ld(dom: Document) -> Iterator[Any]:
    for script in dom.select("script[type='application/ld+json' i]"):
        with contextlib.suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            block = msgspec.json.decode(script.text.replace("\n", " "))
            if isinstance(block, dict | list) and _depth_of(block) <= _MAX_JSON_DEPTH:
                yield block


def _depth_of(block: Any) -> int:
    depth, level = 0, [block]
    while level:
        depth += 1
        inner = (value for holder in level for value in (holder.values() if isinstance(holder, dict) else holder))
        level = [value for value in inner if isinstance(value, dict | list)]
    return depth


def _entities_in(block: Any) -> Iterator[dict[str, Any]]:
    for entity in block if isinstance(block, list) else [block]:
        if isinstance(entity, dict):
            yield entity
            yield from _entities_in(entity.get("@graph"))


def _text_in(value: Any, by_id: dict[str, dict[str, Any]], key: str) -> str:
    if isinstance(value, list):
        texts = list(dict.fromkeys(filter(None, (_text_in(entry, by_id, key) for entry in value))))
        return ", ".join(texts if key == "name" else texts[:1])
    if isinstance(value, dict):
        value = value.get(key) or by_id.get(str(value.get("@id")), {}).get(key)
    return html.unescape(value) if isinstance(value, str) else ""


def _clean(field: str, value: str, base: str | None) -> str | None:
    value = " ".join(printable(value).split())
    if field in ("published", "modified"):
        return _iso_date(value)
    if field in ("canonical", "image"):
        return resolve(base, value) if value else None
    if field == "language":
        return value.replace("_", "-")
    return None if field == "author" and value.startswith(("http:", "https:")) else value


def _without_site_name(title: str, headline: str, site_name: str) -> str:
    """Only where the page says which part is which."""
    for separator in _TITLE_SEPARATOR.finditer(title):
        before, after = title[: separator.start()], title[separator.end() :]
        if after.casefold() == site_name.casefold() or (before == headline != site_name):
            return before
    return title


def _iso_date(value: str) -> str | None:
    with contextlib.suppress(ValueError, OverflowError):
        if match := re.match(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", value):
            return date(*map(int, match.groups())).isoformat()
        return parsedate_to_datetime(value if ":" in value else f"{value} 00:00").date().isoformat()
    return None


def _read_byline(dom: Document) -> Metadata:
    """Ask trafilatura, and show it only the byline: in the whole page it would take any year for the date."""
    scope = dom.select_one("article:has(h1), main") or dom
    parts = [part for part in scope.select(_BYLINES) if 0 < len(part.text.strip()) < 200][:12]
    parts = [part for part in parts if not part.closest("aside, nav, [class*=related i], [id*=comment i]")]
    if not parts:
        return {}
    from trafilatura import extract_metadata

    found = extract_metadata(
        f"<html><body><article>{''.join(part.html for part in parts)}</article></body></html>", extensive=False
    )
    return {field: value for field, value in (("author", found.author), ("published", found.date)) if value}
