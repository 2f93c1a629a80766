"""What recent runs changed. It keeps each page as it was before; diffs and chunk ids are worked out when asked for."""

import zlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

import msgspec

from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.files import PageFiles, read_files
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import STATE

KEPT_RUNS = 30
HISTORY = f"{STATE}/history/runs.json"

type Kind = Literal["added", "edited", "moved", "removed", "relinked"]
"""A page is relinked when only its local links change, since others have come or gone."""


class Event(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: Kind
    url: str
    path: str
    title: str | None = None
    old_url: str | None = None
    old_path: str | None = None


class PastRun(msgspec.Struct, frozen=True):
    number: int
    id: int
    """This is the run's time as digits. Unlike its number, it does not come again after the history has been lost."""
    time: datetime
    chunk_size: int
    is_quiet: bool


class History:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.runs: list[PastRun] = []
        with suppress(msgspec.DecodeError):
            self.runs = msgspec.json.decode(folder.read(HISTORY) or b"[]", type=list[PastRun])
        self.next_number = self.runs[-1].number + 1 if self.runs else 1

    def events_of(self, number: int) -> list[Event]:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(self._folder.read(_events_path(number)) or b"[]", type=list[Event])
        return []

    def before(self, number: int, path: str) -> PageFiles | None:
        """Return the page as that run found it, if the run changed it."""
        with suppress(zlib.error, msgspec.DecodeError):
            packed = self._folder.read(_version_path(number, path)) or b""
            return msgspec.msgpack.decode(zlib.decompress(packed), type=PageFiles)
        return None

    def keep(self, path: str, *, is_listed: bool = True) -> None:
        """Keep a page as it is, before it changes. The first call counts, until a run has been recorded."""
        kept = _version_path(self.next_number, path)
        if not self._folder.exists(kept):
            files = read_files(self._folder, path) if is_listed else PageFiles(b"", b"")
            self._folder.write(kept, zlib.compress(msgspec.msgpack.encode(files), 1))

    def record(self, events: list[Event], chunk_size: int) -> None:
        if events:
            self._folder.write(_events_path(self.next_number), msgspec.json.encode(events))
        now = datetime.now(UTC).replace(microsecond=0)
        identifier = int(f"{now:%Y%m%d%H%M%S}")
        if self.runs:
            identifier = max(identifier, self.runs[-1].id + 1)
        # Runs that changed nothing must not push out the last run that somebody has seen.
        runs = [run for run in self.runs if not run.is_quiet]
        runs.append(PastRun(self.next_number, identifier, now, chunk_size, is_quiet=not events))
        self.runs = runs[-KEPT_RUNS:]
        self.next_number += 1
        for run in runs[:-KEPT_RUNS]:
            self._folder.delete_tree(f"{STATE}/history/{run.number}")
        self._folder.write(HISTORY, msgspec.json.encode(self.runs))


def _events_path(number: int) -> str:
    return f"{STATE}/history/{number}/events.json"


def _version_path(number: int, path: str) -> str:
    return f"{STATE}/history/{number}/{short_hash(path, 32)}"
