"""A task's history, with the diffs and the chunk ids that follow from it."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from ripperoni_scrapy.errors import SetupError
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
    _number: int = field(repr=False, compare=False)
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
        return self._history.before(self._number, self.old_path or self.path) or after, after

    def _as_left(self) -> PageFiles:
        """As the next run that changed it found it, or else as it is now."""
        numbers = [run.number for run in self._history.runs if run.number > self._number] + [self._history.next_number]
        later = (self._history.before(number, self.path) for number in numbers)
        return next(filter(None, later), None) or read_files(self._folder, self.path)


def read_changes(folder: Folder, since: int | None, last: int | None) -> Iterator[Change]:
    history = History(folder)
    runs = history.runs
    if since:
        runs = [run for run in runs if run.id >= since]
        if not runs or runs[0].id != since or len({run.chunk_size for run in runs}) > 1:
            raise SetupError(
                f"the history of {folder.location} does not follow on from run {since}, or the size of its chunks has "
                "changed since; read every page"
            )
        del runs[0]
    for run in runs if last is None else runs[max(0, len(runs) - last) :]:
        for event in history.events_of(run.number):
            what = event.kind, event.url, event.path, event.title, event.old_url, event.old_path
            yield Change(run.id, run.time, *what, run.number, folder, history, run.chunk_size)
