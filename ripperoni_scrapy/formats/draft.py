"""What a reader makes of a file, and the pieces that several readers need for it."""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

import msgspec

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.printable import printable

MAX_CELLS = 1_500_000

_SPELLINGS = {
    "title": ("title",),
    "description": ("description", "summary"),
    "author": ("author", "initial-creator", "creator"),
    "published": ("published", "created", "creation-date", "date"),
    "modified": ("modified", "lastmod", "updated"),
    "language": ("language", "lang"),
    "tags": ("tags", "keywords", "keyword"),
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
_STAND_IN = re.compile(r"untitled|unknown|(?:word|powerpoint) (?:document|presentation)|und", re.IGNORECASE)


class Draft(msgspec.Struct, frozen=True):
    parts: list[str]
    """HTML: one part for each page of a PDF, and one in all for any other format."""
    metadata: dict[str, Any] = {}
    """Under the names of a page's metadata."""
    missing_pages: list[int] = []
    """Those that are only pictures, or could not be read. They count from 1."""


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise DocumentError(f"the document's tables have more than the limit of {MAX_CELLS:,} cells")


def formula(tex: str, *, display: bool) -> str:
    tag = "div" if display else "span"
    return f'<{tag} class="math-inline" data-tex="{escape(tex)}"></{tag}>'


def stated_metadata(fields: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """From Dublin Core, an office suite's properties or front matter. The first of each wins."""
    metadata: dict[str, Any] = {}
    for field, stated in fields:
        name, value = _FIELDS.get(field.lower()), " ".join(printable(stated).split())
        if name in ("published", "modified"):
            value = date[0] if (date := _DATE.match(value)) else ""
        if name == "tags" and value:
            tags = (tag.strip(" \"'") for tag in re.split("[,;]", value.strip("[]")))
            metadata["tags"] = list(dict.fromkeys((*metadata.get("tags", ()), *filter(None, tags))))
        elif name and value and not _STAND_IN.fullmatch(value):
            metadata.setdefault(name, value)
    return metadata
