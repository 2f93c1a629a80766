"""manifest.jsonl: what became of each URL."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec

from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import MANIFEST
from ripperoni_scrapy.store.row import Outcome, Row


class Entry(msgspec.Struct):
    url: str
    path: str | None
    outcome: Outcome
    reason: str | None
    status: int | None
    time: datetime | None


def entry_for(row: Row, run: int) -> Entry:
    path = row.path if row.has_files else None
    time = datetime.fromtimestamp(row.time, UTC) if row.time else None
    if row.run != run and not row.gone:
        return Entry(row.url, path, "skipped", "not visited in this run", None, time)
    return Entry(row.url, path, row.outcome, row.reason, row.status, time)


def write_manifest(folder: Folder, rows: Iterable[Row], run: int) -> None:
    folder.write_stream(MANIFEST, (msgspec.json.encode(entry_for(row, run)) + b"\n" for row in rows))
