"""Read a page's JSON-LD, and find the entities in it that describe the page itself."""

import contextlib
import html
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from turbohtml import Document

type Entity = dict[str, Any]

ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Recipe|Question")
_PAGE_TYPE = re.compile(r"Page|HowTo")
_NAME_PARTS = ("givenName", "additionalName", "familyName")
_MAX_DEPTH = 64
_MOST_HEADLINES = 2
"""Articles with more headlines than this between them are teasers for other pages."""


class JsonLd:
    def __init__(self, dom: Document) -> None:
        self.blocks = list(_read_blocks(dom))
        self.entities = entities = list(_entities_in(self.blocks))
        self._by_id: dict[str, Entity] = {}
        for entity in entities:
            if isinstance(entity.get("@id"), str):
                self._by_id.setdefault(entity["@id"], {}).update(entity)
        self.articles = _of_type(ARTICLE_TYPE, entities)
        headlines = {str(article["headline"]) for article in self.articles if "headline" in article}
        if len(headlines) > _MOST_HEADLINES:
            self.articles = []
        self.pages = self.articles + _of_type(_PAGE_TYPE, entities)
        self.sites = [entity for entity in entities if entity.get("@type") in ("WebSite", "Organization")]

    def texts(self, entity: Entity, key: str) -> list[str]:
        """Return the property's values. One that is itself an entity gives its name, or as an image its address."""
        stated = entity.get(key)
        values = stated if isinstance(stated, list) else [stated]
        texts = []
        for value in values:
            if isinstance(value, dict):
                whole = ChainMap(value, self._by_id.get(str(value.get("@id")), {}))
                value = whole.get("url") if key == "image" else _name_of(whole)
            if isinstance(value, str):
                texts.append(html.unescape(value))
        return texts


def _name_of(entity: Mapping[str, Any]) -> Any:
    parts = [entity[key] for key in _NAME_PARTS if isinstance(entity.get(key), str)]
    name = entity.get("name")
    if len(parts) > 1 or not name:
        return " ".join(parts)
    return name[0] if isinstance(name, list) else name


def _of_type(pattern: re.Pattern[str], entities: list[Entity]) -> list[Entity]:
    return [entity for entity in entities if pattern.search(str(entity.get("@type")))]


def _read_blocks(dom: Document) -> Iterator[Any]:
    for script in dom.select("script"):
        if (script.attr("type") or "").lower() == "application/ld+json":
            with contextlib.suppress(msgspec.DecodeError, RecursionError, UnicodeError):
                text = _unwrapped(script.text)
                block = msgspec.json.decode(text)
                if not isinstance(block, dict | list):
                    continue
                has_few_brackets = text.count("{") + text.count("[") <= _MAX_DEPTH
                if has_few_brackets or _depth_of(block) <= _MAX_DEPTH:
                    yield block


def _unwrapped(text: str) -> str:
    """Undo what templates do to JSON: raw line breaks in strings, a CDATA guard, escaping as HTML."""
    text = text.replace("\n", " ").replace("\r", " ").replace("\t", " ").strip(" ;/*")
    text = text.removeprefix("<![CDATA[").removesuffix("]]>").strip(" ;/*")
    return text if '"' in text else html.unescape(text)


def _depth_of(block: Any) -> int:
    depth = 0
    level = [block]
    while level:
        depth += 1
        inner: list[Any] = []
        for holder in level:
            inner += holder.values() if isinstance(holder, dict) else holder
        level = [value for value in inner if isinstance(value, dict | list)]
    return depth


def _entities_in(block: Any) -> Iterator[Entity]:
    if isinstance(block, list):
        for entry in block:
            yield from _entities_in(entry)
    elif isinstance(block, dict):
        yield block
        yield from _entities_in(block.get("@graph"))
        if block.get("@type") != "FAQPage":  # whose questions are parts of the page
            yield from _entities_in(block.get("mainEntity"))
