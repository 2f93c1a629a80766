"""Open the ledgers of earlier releases."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.source import Validators
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import Cached, Copy, PageRecord
from ripperoni_scrapy.store.recovery import facts_from_files
from ripperoni_scrapy.store.states import CHANGES, Duplicate, Failed, Gone, LeftOut, Reason, Redirected, Saved, State
from ripperoni_scrapy.store.task_state import Start

LEDGER_FORMAT = 3
_GUESSES_OF_FORMAT_2 = ("action", "view", "listing", "not_found")


def migrate(ledger: Ledger, folder: Folder) -> None:
    """Bring the ledger to the current format. A migration that was cut short goes on where it stopped."""
    version = ledger.state.format.get() or LEDGER_FORMAT
    if version > LEDGER_FORMAT:
        raise SetupError(f"the ledger of {folder.location} has format {version}, from a newer Ripperoni; upgrade")
    if version == 1:
        for _, stored in ledger.stored_pages():
            row = msgspec.json.decode(stored)
            if "state" not in row and "cached" not in row and "copy" not in row:
                ledger.save(_record_from_format_1(row))
        ledger.seal()
    elif not ledger.is_whole():
        ledger.clear()  # it is then rebuilt from the files
        ledger.seal()
    if version < LEDGER_FORMAT:
        for _, stored in ledger.stored_pages():
            with suppress(msgspec.DecodeError):  # a damaged record is recovered from its files
                ledger.save(_record_from_format_2(msgspec.json.decode(stored), folder))
        _take_over_scopes(ledger)
    ledger.state.format.set(LEDGER_FORMAT)


def _take_over_scopes(ledger: Ledger) -> None:
    """Keep the scope of each start, by which a run tells that its site now redirects elsewhere."""
    for start in {*ledger.state.runs_by_start.get(), *(record.url for record in ledger.records() if not record.depth)}:
        _, _, prefix = (ledger.fact(f"scope {start}") or "").partition(" ")
        if prefix:
            ledger.state.start(start).set(Start(prefix))


def _record_from_format_2(row: dict[str, Any], folder: Folder) -> PageRecord:
    """Convert a record, so that what was left out on a guess is judged afresh, and a copy has passages for outages."""
    state = row.get("state", {})
    kind = state.get("is")
    was_guess = kind == "leftout" and state["reason"] in _GUESSES_OF_FORMAT_2
    if kind == "held" or was_guess:
        del row["state"]
    record = msgspec.convert(row, PageRecord)
    return replace(record, cached=replace(record.cached, facts=facts_from_files(record, folder)))


def _record_from_format_1(row: dict[str, Any]) -> PageRecord:
    reading = row.get("reading", {})
    validators = Validators(reading.get("etag"), reading.get("last_modified"), reading.get("source_hash", ""))
    copy = Copy(
        suffixes=(".md", ".json", ".html") if reading.get("has_source") else (".md", ".json"),
        title=reading.get("title"),
        description=reading.get("description"),
        anchors=reading.get("anchors", {}),
        images=reading.get("images", {}),
        matched_fields=reading.get("matched_fields", []),
        is_doubtful=reading.get("doubtful", False),
        is_placeholder=reading.get("is_stand_in", False),
        is_retired=row.get("gone", False),
    )
    return PageRecord(
        url=row["url"],
        state=_state_from_format_1(row),
        path=row.get("path"),
        copy=copy if "path" in row and "digest" in row else None,
        cached=Cached(reading.get("signature", ""), validators),
        run=row.get("run", 0),
        time=row.get("time", 0),
        status=row.get("status"),
        depth=row.get("depth", 0),
    )


def _state_from_format_1(row: dict[str, Any]) -> State:
    outcome = row.get("outcome", "skipped")
    reason = row.get("reason")
    alias = row.get("same_as")
    if outcome in CHANGES:
        return Saved(outcome)
    if outcome == "removed":
        return Gone(Reason.HTTP_STATUS, str(row.get("status")))
    if outcome == "failed":
        return Failed(Reason.OTHER, reason or "", alias)
    if alias is None:
        return LeftOut(Reason.OTHER, reason) if reason else LeftOut(Reason.NOT_VISITED)
    was_converted = "path" not in row and "signature" in row.get("reading", {})
    if was_converted and row.get("status") in (200, 304):
        return Duplicate(alias)
    return Redirected(alias, is_permanent=row.get("status") not in (302, 303, 307))
