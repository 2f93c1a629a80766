"""Read back from a task's files which URL owns which path, for when the ledger is lost."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import MANIFEST
from ripperoni_scrapy.store.manifest import Entry


class _PageRecord(msgspec.Struct):
    format: int
    url: str
    content_hash: str
    title: str | None = None


def pages_in(folder: Folder) -> Iterator[tuple[str, str, str | None]]:
    """The URL, .md path and title of each page that we wrote."""
    markdown_files = set()
    for path in folder.walk():
        if path.endswith(".md"):
            markdown_files.add(path)
        elif path.endswith(".json"):
            with suppress(msgspec.DecodeError, RecursionError):
                record = msgspec.json.decode(folder.read(path) or b"", type=_PageRecord)
                yield record.url, path.removesuffix(".json") + ".md", record.title
    for line in (folder.read(MANIFEST) or b"").splitlines():  # all there is when the JSON writer is off
        with suppress(msgspec.DecodeError):
            entry = msgspec.json.decode(line, type=Entry)
            if entry.path and entry.path in markdown_files:
                yield entry.url, entry.path, None
