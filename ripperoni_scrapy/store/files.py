"""The bytes of a page's .md and .json, and reading them back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.hashes import full_hash, short_hash
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import sibling

JSON_FORMAT = 1

_FRONT_MATTER_FIELDS = {"description": "description", "author": "author", "date": "published", "lastmod": "modified"}
_FRONT_MATTER = re.compile(r'\A---\n(?:\w+: (?:".*"|\[".*"\])\n)+---\n\n')
# JSON's strings are YAML's too, but for these, which YAML forbids or takes for line breaks.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
encode_json = msgspec.json.Encoder(
    enc_hook=lambda value: dict(value) if isinstance(value, Mapping) else str(value)
).encode
_content_hash = lru_cache(maxsize=4)(full_hash)  # each page is asked for it three times running


def front_matter(url: str, page: Page) -> str:
    """Return a page's YAML header. Its address is `source_url`, since Hugo reserves `url` and MkDocs `source`."""
    metadata = page.metadata
    values = {"title": page.title, "source_url": url}
    values |= {key: metadata.get(name) for key, name in _FRONT_MATTER_FIELDS.items()}
    values["language"] = metadata.get("language")
    lines = "".join(f"{key}: {encode_json(str(value)).decode()}\n" for key, value in values.items() if value)
    if tags := metadata.get("tags"):
        lines += f"tags: {encode_json(tags).decode()}\n"
    return "---\n" + _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", lines) + "---\n\n"


def split_front_matter(markdown: str) -> tuple[str, str]:
    match = _FRONT_MATTER.match(markdown)
    end = match.end() if match else 0
    return markdown[:end], markdown[end:]


def fields_of(source: Source, page: Page) -> dict[str, Any]:
    """Return the fields of a page's JSON, less the tree."""
    return {
        "format": JSON_FORMAT,
        "url": source.url or None,
        "status": source.status,
        "media_type": source.media_type,
        "title": page.title,
        "metadata": page.metadata,
        "symbols": page.symbols,
        "links": page.links,
        "content_hash": _content_hash(page.markdown),
        "rendered": source.rendered,
        "extraction": page.extraction,
        "data": page.data,
    } | {name: getattr(page, name) for name in ("terms", "posts", "product", "page_lines") if getattr(page, name)}


def full_fields_of(source: Source, page: Page) -> dict[str, Any]:
    """Return a page's fields as a feed has them, with the Markdown and the tree."""
    fields = fields_of(source, page) | {"markdown": page.markdown}
    if page.tree:
        fields["tree"] = msgspec.json.decode(page.tree)
    return fields


def json_bytes(source: Source, page: Page, lines_above: int, source_hash: str | None) -> bytes:
    """Return the content of a page's .json. `lines_above` is how far front matter pushes the Markdown down."""
    fields = fields_of(source, page)
    if source_hash:
        fields["source_hash"] = source_hash
    if lines_above:
        fields = _shifted(fields, lines_above)
    readable = msgspec.json.format(encode_json(fields), indent=2)
    if page.tree:  # not indented, which would multiply its size by its depth
        readable = readable.removesuffix(b"\n}") + b',\n  "tree": ' + page.tree + b"\n}"
    return readable + b"\n"


def _shifted(fields: dict[str, Any], lines: int) -> dict[str, Any]:
    def shift(place: dict[str, Any] | int) -> dict[str, Any] | int:
        if isinstance(place, int):
            return place + lines
        return place | {name: place[name] + lines for name in ("markdown_line", "markdown_end_line") if name in place}

    return fields | {
        name: list(map(shift, fields[name])) for name in ("symbols", "terms", "posts", "page_lines") if name in fields
    }


def source_bytes(source: Source) -> bytes:
    """Return the source to keep. Text becomes UTF-8, with a BOM where needed to outrank the encoding it declares."""
    body = source.body
    if isinstance(body, bytes):
        return body
    return body.encode("utf-8" if body.isascii() else "utf-8-sig", "replace")


def digest_of(page: Page) -> str:
    """Return a hash that changes when the page does for its reader, but not with source positions or navigation."""
    return _digest(_content_hash(page.markdown), page.title, page.metadata, page.data)


def _digest(content_hash: str, title: str | None, metadata: Mapping[str, Any], data: Mapping[str, Any]) -> str:
    return short_hash(encode_json((content_hash, title, metadata, data)))


class PageFiles(msgspec.Struct, frozen=True):
    """A file that is missing is empty."""

    markdown: bytes
    json: bytes


def read_files(folder: Folder, path: str) -> PageFiles:
    return PageFiles(folder.read(path) or b"", folder.read(sibling(path, ".json")) or b"")


class SavedJson(msgspec.Struct):
    """This is as much of a page's JSON as shows that we wrote it, and for which page."""

    format: int
    url: str
    content_hash: str
    title: str | None = None
    metadata: dict[str, Any] = {}
    data: dict[str, Any] = {}
    source_hash: str | None = None

    @property
    def digest(self) -> str:
        return _digest(self.content_hash, self.title, self.metadata, self.data)


def read_saved(folder: Folder, json_path: str) -> SavedJson | None:
    return parse_saved(folder.read(json_path) or b"")


def parse_saved(content: bytes) -> SavedJson | None:
    try:
        return msgspec.json.decode(content, type=SavedJson)
    except msgspec.DecodeError, RecursionError:
        return None


def read_saved_url(folder: Folder, path: str) -> str | None:
    saved = read_saved(folder, sibling(path, ".json"))
    return saved.url if saved else None


def read_fields(folder: Folder, path: str) -> dict[str, Any]:
    return fields_in(read_files(folder, path), path)


def fields_in(files: PageFiles, path: str) -> dict[str, Any]:
    """Return a saved page as `full_fields_of` gave it."""
    fields: dict[str, Any] = {}
    with suppress(msgspec.DecodeError):
        fields = msgspec.json.decode(files.json, type=dict)
    above, markdown = split_front_matter(files.markdown.decode(errors="replace"))
    if above and "symbols" in fields:
        fields = _shifted(fields, -above.count("\n"))
    return fields | {"path": path, "markdown": markdown}
