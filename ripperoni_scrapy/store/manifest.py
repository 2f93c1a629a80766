"""manifest.jsonl: what became of each URL."""

import hashlib
from collections.abc import Container, Iterator
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from ripperoni_scrapy.classify.rules import Rule
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import MANIFEST
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import (
    NOT_VISITED,
    Duplicate,
    Gone,
    Omitted,
    Outcome,
    Redirected,
    explain,
    outcome_of,
)


class Entry(msgspec.Struct, omit_defaults=True):
    url: str
    path: str | None
    outcome: Outcome
    reason: str | None
    status: int | None
    time: datetime | None
    retired: bool = False
    """Its files are still there, but are no longer part of the mirror."""
    rule: Rule | None = None
    covered_by: str | None = None
    more: int = 0


def entry_for(record: PageRecord, *, is_stale: bool = False) -> Entry:
    state, status = record.state, record.status
    is_retired = record.copy is not None and record.copy.is_retired
    has_moved = is_retired and isinstance(state, Redirected)
    if is_stale and isinstance(state, Gone):
        state = replace(state, is_news=False)
    elif is_stale and not has_moved:
        state = NOT_VISITED
        status = None
    entry = Entry(
        url=record.url,
        path=record.path if record.copy else None,
        outcome=outcome_of(state),
        reason=explain(state),
        status=status,
        time=datetime.fromtimestamp(record.time, UTC) if record.time else None,
        retired=is_retired,
    )
    if isinstance(state, Duplicate):
        entry.rule = state.rule
        entry.covered_by = state.original
    elif isinstance(state, Omitted):
        entry.rule = state.rule
        entry.covered_by = state.covered_by
        entry.more = state.more
    return entry


def write_manifest(folder: Folder, ledger: Ledger, latest_runs: Container[int]) -> None:
    digest = hashlib.sha256()

    def lines() -> Iterator[bytes]:
        for record in ledger.records():
            line = msgspec.json.encode(entry_for(record, is_stale=record.run not in latest_runs)) + b"\n"
            digest.update(line)
            yield line

    folder.write_stream(MANIFEST, lines())
    ledger.state.manifest_hash.set(digest.hexdigest())


def read_manifest(folder: Folder) -> Iterator[Entry]:
    decode = msgspec.json.Decoder(Entry).decode
    for line in (folder.read(MANIFEST) or b"").splitlines():
        with suppress(msgspec.DecodeError):
            yield decode(line)
