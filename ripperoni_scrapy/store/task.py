"""A task: one output folder with its ledger, and the run that is writing to it."""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import filelock

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.folder import Folder, LocalFolder
from ripperoni_scrapy.store.layout import PAGE_SUFFIXES, STATE, collision_key, host_of, slug, stem_for
from ripperoni_scrapy.store.ledger import Ledger, SqliteLedger
from ripperoni_scrapy.store.recovery import pages_in
from ripperoni_scrapy.store.row import CURRENT, GONE_STATUSES, Reading, Row

LEDGER_FORMAT = 1
MAX_REDIRECTS = 10
TRUSTED_SECONDS = 6 * 3600
"""How long after a broken run finished a page the next run takes its word for it."""

_TASK_ID = f"{STATE}/task"
_LEDGER_ID = f"{STATE}/ledger-id"
_CLUTTER = ("Thumbs.db", "desktop.ini")


def folder_for(output_dir: str, task: str) -> Folder:
    if slug(task.replace(" ", "-")) != task.replace(" ", "-"):
        raise SetupError(f"the task name {task!r} is not a plain folder name; try {slug(task)!r}")
    if "://" in output_dir:
        from ripperoni_scrapy.store.bucket import BucketFolder

        return BucketFolder(f"{output_dir.rstrip('/')}/{task}")
    return LocalFolder(Path(output_dir).expanduser() / task)


def adopt(folder: Folder) -> str:
    """The id of the task that lives in `folder`, which must be empty or ours."""
    if not folder.exists(_TASK_ID):
        stranger = next((path for path in folder.walk() if not path.startswith(".") and path not in _CLUTTER), None)
        if stranger and not folder.exists(_TASK_ID) and not any(pages_in(folder)):
            raise SetupError(
                f"{folder.location} is not empty and was not written by Ripperoni (it holds {stranger}); "
                "choose another task name or output folder"
            )
        folder.create(_TASK_ID, secrets.token_hex(8).encode())
    return (folder.read(_TASK_ID) or b"").decode(errors="replace").strip()


@contextmanager
def open_alone(folder: Folder, *, resume: bool) -> Iterator[Task]:
    """The task with its ledger in SQLite, locked against other runs."""
    adopt(folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(folder.state_dir / "lock", timeout=0))
        except filelock.Timeout:
            raise SetupError(f"another run is already writing to {folder.location}") from None
        folder.sweep()
        stack.callback(folder.sweep)
        ledger = SqliteLedger(folder.state_dir / "ledger.sqlite")
        stack.callback(ledger.close)
        yield Task(folder, ledger, resume=resume)


class Task:
    def __init__(self, folder: Folder, ledger: Ledger, *, resume: bool, is_under_way: bool = False) -> None:
        self.folder, self.ledger = folder, ledger
        self.opened = time.monotonic()
        if (version := int(self.fact("format") or LEDGER_FORMAT)) > LEDGER_FORMAT:
            raise SetupError(f"the ledger of {folder.location} has format {version}, from a newer Ripperoni; upgrade")
        if (self.fact("id") or "").encode() != folder.read(_LEDGER_ID):
            self._recover()
        self._finished_run = int(self.fact("finished run") or 0)
        self.run = int(self.fact("run") or 0)
        is_recent = time.time() - float(self.fact("run began") or 0) < 4 * TRUSTED_SECONDS
        self.is_resumed = resume and self.run > self._finished_run and (is_recent or is_under_way)
        if not self.is_resumed:
            self.run += 1
            self.set_fact("run began", str(time.time()))
            self.set_fact("run", str(self.run))
        self._first_host = self.fact("first host")

    def fact(self, name: str) -> str | None:
        return self.ledger.get("facts", name)

    def set_fact(self, name: str, value: str) -> None:
        self.ledger.put("facts", name, value)

    def row(self, url: str) -> Row:
        return self.ledger.row(url) or Row(url)

    def set_first_host(self, url: str) -> str:
        """The first host's pages are at the top of the folder, and those of later hosts in subfolders."""
        if self._first_host is None:
            self._first_host = self.ledger.put_first("facts", "first host", host_of(url))
        return self._first_host

    def claim(self, row: Row) -> None:
        """Give the row a path for good, and mark it as being written, so that a crash from here on means redoing it."""
        if row.path is None:
            wanted = stem_for(row.url, self.set_first_host(row.url))
            stems = (f"{wanted}-{short_hash(f'{row.url} {attempt}', 6)}" if attempt else wanted for attempt in count())
            row.path = next(stem for stem in stems if self._take(stem, row)) + ".md"
        row.reading.signature = ""
        self.ledger.save(row)

    def _take(self, stem: str, row: Row) -> bool:
        key = collision_key(stem)
        if any(self.folder.exists(stem + suffix) for suffix in PAGE_SUFFIXES) and not self.ledger.get("paths", key):
            return False  # somebody else's file
        owner = self.ledger.put_first("paths", key, row.url)
        if owner == row.url:
            return True
        before = self.row(owner)
        is_respelled = _without_origin(owner) == _without_origin(row.url) and host_of(owner) == host_of(row.url)
        is_surviving_twin = before.gone and row.same_as == owner
        has_moved_here = before.same_as == row.url or is_surviving_twin or (is_respelled and before.run != self.run)
        if not has_moved_here or before.path != f"{stem}.md":
            return False
        # The same page at a new address, as after a move to https, keeps its files.
        row.digest, before.path, before.digest = before.digest, None, None
        self.ledger.save(before)
        self.ledger.put("paths", key, row.url)
        return True

    def release(self, row: Row) -> None:
        """The row's files are gone, so its name is free."""
        key, row.path, row.digest = collision_key((row.path or "").removesuffix(".md")), None, None
        self.ledger.save(row)
        self.ledger.delete("paths", key)

    def end_of_redirects(self, url: str) -> Row:
        """Where the redirects that this run has met lead from `url`."""
        row = self.row(url)
        for _ in range(MAX_REDIRECTS):
            if not (row.same_as and row.outcome == "skipped" and row.run == self.run):
                break
            row = self.row(row.same_as)
        return row

    def is_done_already(self, row: Row) -> bool:
        """Whether the broken run that this one resumes finished the page, not long ago."""
        is_final = row.outcome in CURRENT or row.status in GONE_STATUSES or (row.outcome == "skipped" and row.same_as)
        return self.is_resumed and row.run == self.run and bool(is_final) and time.time() - row.time < TRUSTED_SECONDS

    def is_news_unreported(self, row: Row) -> bool:
        """Whether the page was written by a run that never ended, so that nobody has been told of it."""
        return row.run > self._finished_run and row.outcome in CURRENT

    def is_finished(self) -> bool:
        return int(self.fact("finished run") or 0) >= self.run

    def mark_finished(self) -> None:
        self.set_fact("finished run", str(self.run))

    def _recover(self) -> None:
        """Start a ledger that is new, lost, or was not the last to write to the folder."""
        self.ledger.clear()
        for url, path, title in pages_in(self.folder):
            if not self.ledger.row(url) and self.ledger.put_first("paths", collision_key(path[:-3]), url) == url:
                self.ledger.save(Row(url, path, digest="", reading=Reading(title=title)))
                if not self.fact("first host") and path.startswith(stem_for(url, host_of(url))):
                    self.set_fact("first host", host_of(url))
        identifier = secrets.token_hex(8)
        self.set_fact("format", str(LEDGER_FORMAT))
        self.folder.write(_LEDGER_ID, identifier.encode())
        self.set_fact("id", identifier)


def _without_origin(url: str) -> str:
    return url.split("/", 3)[-1]
