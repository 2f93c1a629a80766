"""Read a task's history, with the diffs and the chunk ids that follow from it."""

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
    """This is what one run did to one page. Its diff and its chunk ids are worked out when first read."""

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
        """Return the diff of the Markdown, in the unified format."""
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
        """Return the page's files before and after the change."""
        after = _NOTHING if self.kind == "removed" else self._files_after()
        if self.kind == "added":
            return _NOTHING, after
        before = self._history.before(self._number, self.old_path or self.path)
        return before or after, after

    def _files_after(self) -> PageFiles:
        """Return the page's files as the next run that changed them found them, or else as they are now."""
        later_numbers = [run.number for run in self._history.runs if run.number > self._number]
        for number in [*later_numbers, self._history.next_number]:
            if files := self._history.before(number, self.path):
                return files
        return read_files(self._folder, self.path)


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
    if last is not None:
        runs = runs[max(0, len(runs) - last) :]
    for run in runs:
        for event in history.events_of(run.number):
            yield Change(
                run=run.id,
                time=run.time,
                kind=event.kind,
                url=event.url,
                path=event.path,
                title=event.title,
                old_url=event.old_url,
                old_path=event.old_path,
                _number=run.number,
                _folder=folder,
                _history=history,
                _chunk_size=run.chunk_size,
            )
