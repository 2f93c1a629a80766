"""A task's history, with the diffs and the chunk ids that follow from it."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from ripperoni_scrapy.exports.chunks import chunks_of
from ripperoni_scrapy.store.files import PageFiles, read_files
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.history import History, Kind

_NOTHING = PageFiles(b"", b"")


@dataclass
class Change:
    """Its diff and its chunk ids are worked out when first read."""

    run: int
    time: datetime
    kind: Kind
    url: str
    path: str
    title: str | None
    old_url: str | None
    old_path: str | None
    _folder: Folder = field(repr=False, compare=False)
    _history: History = field(repr=False, compare=False)
    _chunk_size: int = field(repr=False, compare=False)

    @cached_property
    def diff(self) -> str:
        """Of the Markdown, in the unified format."""
        before, after = (files.markdown.decode(errors="replace").split("\n")[:-1] for files in self._versions)
        old = "/dev/null" if self.kind == "added" else f"a/{self.old_path or self.path}"
        new = "/dev/null" if self.kind == "removed" else f"b/{self.path}"
        return "".join(f"{line}\n" for line in difflib.unified_diff(before, after, old, new, lineterm=""))

    @property
    def chunks_added(self) -> list[str]:
        before, after = self._chunk_ids
        return [identifier for identifier in after if identifier not in before]

    @property
    def chunks_deleted(self) -> list[str]:
        before, after = self._chunk_ids
        return [identifier for identifier in before if identifier not in after]

    @cached_property
    def _chunk_ids(self) -> list[dict[str, None]]:
        pages = zip(self._versions, (self.old_url or self.url, self.url), strict=True)
        return [
            {chunk.id: None for chunk in chunks_of(files, url, self.path, self._chunk_size)} for files, url in pages
        ]

    @cached_property
    def _versions(self) -> tuple[PageFiles, PageFiles]:
        after = _NOTHING if self.kind == "removed" else self._as_left()
        if self.kind == "added":
            return _NOTHING, after
        return self._history.before(self.run, self.old_path or self.path) or after, after

    def _as_left(self) -> PageFiles:
        """As the next run that changed it found it, or else as it is now."""
        later = (
            self._history.before(number, self.path) for number in range(self.run + 1, self._history.next_number + 1)
        )
        return next(filter(None, later), None) or read_files(self._folder, self.path)


def read_changes(folder: Folder, history: History, since: int) -> Iterator[Change]:
    for run in history.runs:
        for event in history.events_of(run.number) if run.number > since else ():
            what = event.kind, event.url, event.path, event.title, event.old_url, event.old_path
            yield Change(run.number, run.time, *what, folder, history, run.chunk_size)
