"""manifest.jsonl: what became of each URL."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import MANIFEST
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import NOT_VISITED, Gone, Outcome, explain, outcome_of

MANIFEST_HASH = "manifest"
"""The fact by which a ledger knows that the manifest in the folder is the one that it wrote."""


class Entry(msgspec.Struct):
    url: str
    path: str | None
    outcome: Outcome
    reason: str | None
    status: int | None
    time: datetime | None


def entry_for(record: PageRecord, run: int) -> Entry:
    is_news = record.run == run or isinstance(record.state, Gone)
    state = record.state if is_news else NOT_VISITED
    return Entry(
        url=record.url,
        path=record.path if record.copy else None,
        outcome=outcome_of(state),
        reason=explain(state),
        status=record.status if is_news else None,
        time=datetime.fromtimestamp(record.time, UTC) if record.time else None,
    )


def write_manifest(folder: Folder, ledger: Ledger, run: int) -> None:
    digest = hashlib.sha256()

    def lines() -> Iterator[bytes]:
        for record in ledger.records():
            line = msgspec.json.encode(entry_for(record, run)) + b"\n"
            digest.update(line)
            yield line

    folder.write_stream(MANIFEST, lines())
    ledger.set_fact(MANIFEST_HASH, digest.hexdigest())
