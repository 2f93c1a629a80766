"""The bytes of a page's .md and .json, and their writing."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from ripperoni_scrapy.hashes import full_hash
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import draft_of, sibling

RECORD_FORMAT = 1

_RECORD_FIELDS = (
    "url",
    "status",
    "title",
    "metadata",
    "symbols",
    "links",
    "content_hash",
    "rendered",
    "extraction",
    "data",
)
_FRONT_MATTER_FIELDS = {"description": "description", "author": "author", "date": "published", "lastmod": "modified"}
_FRONT_MATTER = re.compile(r'\A---\n(?:\w+: (?:".*"|\[".*"\])\n)+---\n\n')
# JSON's strings are YAML's too, but for these, which YAML forbids or takes for line breaks.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_encode = msgspec.json.Encoder(enc_hook=lambda value: dict(value) if isinstance(value, Mapping) else str(value)).encode


def front_matter(page: Mapping[str, Any]) -> str:
    """The page's address is `source_url`: Hugo has a use of its own for `url`, and MkDocs for `source`."""
    metadata = page.get("metadata") or {}
    values = {"title": page.get("title"), "source_url": page["url"]}
    values |= {key: metadata.get(name) for key, name in _FRONT_MATTER_FIELDS.items()}
    values["language"] = metadata.get("language")
    lines = "".join(f"{key}: {_encode(str(value)).decode()}\n" for key, value in values.items() if value)
    if tags := metadata.get("tags"):
        lines += f"tags: {_encode(tags).decode()}\n"
    return "---\n" + _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", lines) + "---\n\n"


def split_front_matter(markdown: str) -> tuple[str, str]:
    end = match.end() if (match := _FRONT_MATTER.match(markdown)) else 0
    return markdown[:end], markdown[end:]


def write_markdown(folder: Folder, path: str, markdown: str, *, keep_draft: bool) -> bool:
    """Whether anything changed. With a draft, the end of the run gives the file its final links."""
    draft = markdown.encode(errors="replace")
    if not keep_draft:
        return folder.write(path, draft)
    if folder.exists(path) and folder.read(draft_of(path)) == draft:
        return False
    # Absolute links never dangle, so the file is good to use if the run stops before its end.
    folder.write(path, draft)
    folder.write(draft_of(path), draft)
    return True


def record_bytes(page: Mapping[str, Any], lines_above: int) -> bytes:
    """`lines_above` is how far front matter pushes the Markdown down."""
    record = {"format": RECORD_FORMAT} | {name: page.get(name) for name in _RECORD_FIELDS}
    record["content_hash"] = full_hash(page["markdown"])
    if lines_above:
        record["symbols"] = [
            symbol | {"markdown_line": symbol["markdown_line"] + lines_above} if "markdown_line" in symbol else symbol
            for symbol in page["symbols"]
        ]
    readable = msgspec.json.format(_encode(record), indent=2)
    if page.get("tree"):  # not indented, which would multiply its size by its depth
        readable = readable[:-2] + b',\n  "tree": ' + _encode(page["tree"]) + b"\n}"
    return readable + b"\n"


def source_bytes(html: str | bytes) -> bytes:
    """As UTF-8, with a BOM where needed to outrank the encoding that the page declares."""
    return html if isinstance(html, bytes) else html.encode("utf-8" if html.isascii() else "utf-8-sig", "replace")


def read_page(folder: Folder, path: str) -> dict[str, Any]:
    """A saved page's record, with its Markdown."""
    record: dict[str, Any] = msgspec.json.decode(folder.read(sibling(path, ".json")) or b"{}")
    above, markdown = split_front_matter((folder.read(path) or b"").decode(errors="replace"))
    for symbol in record.get("symbols", ()):
        if "markdown_line" in symbol:
            symbol["markdown_line"] -= above.count("\n")
    return record | {"path": path, "markdown": markdown}
