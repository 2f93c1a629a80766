"""List a task's pages, as its files have them."""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from ripperoni_scrapy.store.files import read_saved
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import may_be_path_of, sibling
from ripperoni_scrapy.store.manifest import read_manifest


class PageData(msgspec.Struct, frozen=True, kw_only=True):
    """This holds a page's Markdown, with the fields of its JSON."""

    url: str
    markdown: str
    path: str | None = None
    title: str | None = None
    status: int | None = None
    media_type: str = "text/html"
    metadata: dict[str, Any] = {}
    symbols: list[dict[str, Any]] = []
    terms: list[dict[str, Any]] = []
    posts: list[dict[str, Any]] = []
    product: dict[str, Any] = {}
    links: list[str] = []
    data: dict[str, Any] = {}
    content_hash: str = ""
    rendered: bool = False
    extraction: dict[str, Any] = {}
    tree: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return f"<PageData {self.url}>"


def page_data(fields: dict[str, Any]) -> PageData:
    return PageData(**{name: fields[name] for name in PageData.__struct_fields__ if name in fields})


def list_pages(folder: Folder, files: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the path and the URL of each page among `files`. The manifest may be missing, or older than some files."""
    entries = {entry.path: entry for entry in read_manifest(folder) if entry.path and entry.path.endswith(".md")}
    for path in sorted(files):
        if entry := entries.get(path):
            if not entry.retired and entry.outcome != "removed":
                yield path, entry.url
        elif path.endswith(".md") and sibling(path, ".json") in files:
            saved = read_saved(folder, sibling(path, ".json"))
            if saved and may_be_path_of(saved.url, path):
                yield path, saved.url
