"""Find a task's folder, make sure that it is ours, and lock it."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ripperoni_scrapy.errors import SetupError, StorageError
from ripperoni_scrapy.store.folder import ConfinedFolder, Folder, LocalFolder, ReadableFolder
from ripperoni_scrapy.store.layout import IGNORE_FILE, MANIFEST, TASK_ID, may_be_path_of, slug
from ripperoni_scrapy.store.ledger import Ledger, SqliteLedger
from ripperoni_scrapy.store.recovery import pages_in
lazy from ripperoni_scrapy.store.bucket import BucketFolder

_CLUTTER = ("Thumbs.db", "desktop.ini")


def folder_for(output_dir: str, task: str) -> ReadableFolder:
    if slug(task.replace(" ", "-")) != task.replace(" ", "-"):
        raise SetupError(f"the task name {task!r} is not a plain folder name; try {slug(task)!r}")
    if "://" in output_dir:
        return BucketFolder(f"{output_dir.rstrip('/')}/{task}")
    return LocalFolder(Path(output_dir).expanduser() / task)


def split_location(location: str) -> tuple[str, str]:
    """Return a task folder's parent and name."""
    if "://" in location:
        parent, _, name = location.rstrip("/").rpartition("/")
        return parent, name
    path = Path(location).expanduser().resolve()
    return str(path.parent), path.name


def existing_task(location: str) -> ReadableFolder:
    is_remote = "://" in location
    folder = folder_for(*split_location(location)) if is_remote else ConfinedFolder(Path(location).expanduser())
    if is_task(folder):
        return folder
    first = next(pages_in(folder), None)
    if first and may_be_path_of(first.url, first.path):
        return folder
    inner = [] if folder.is_remote else sorted(Path(folder.location).glob(f"*/{MANIFEST}"))
    raise SetupError(f"{location} is not a task's folder" + (f"; try {inner[0].parent}" if inner else ""))


def is_task(folder: Folder) -> bool:
    return folder.exists(TASK_ID) or folder.exists(MANIFEST)


def adopt(folder: Folder) -> str:
    """Return the id of the task that lives in `folder`, which must be empty or ours."""
    if not folder.exists(TASK_ID):
        stranger = next((path for path in folder.walk() if not path.startswith(".") and path not in _CLUTTER), None)
        if stranger and not folder.exists(TASK_ID) and not any(pages_in(folder)):
            raise SetupError(
                f"{folder.location} is not empty and was not written by Ripperoni (it holds {stranger}); "
                "choose another task name or output folder"
            )
        folder.create(TASK_ID, secrets.token_hex(8).encode())
    if not folder.is_remote:
        folder.write(IGNORE_FILE, b"*\n")
    return (folder.read(TASK_ID) or b"").decode(errors="replace").strip()


@contextmanager
def local_ledger(folder: Folder) -> Iterator[Ledger]:
    """Open the task's ledger in SQLite, locked against other runs."""
    adopt(folder)
    with ExitStack() as stack:
        stack.enter_context(_locked(folder))
        folder.sweep()
        stack.callback(folder.sweep)
        yield stack.enter_context(closing(SqliteLedger(folder.state_dir / "ledger.sqlite")))


@contextmanager
def _locked(folder: Folder) -> Iterator[None]:
    """Keep other runs out by a transaction on an empty database. It ends with the process; no worker inherits it."""
    folder.state_dir.mkdir(parents=True, exist_ok=True)  # that of a bucket is on this machine, and may be new
    path = folder.state_dir / "lock"
    with suppress(FileNotFoundError):
        os.truncate(path, 0)  # SQLite would refuse any content, and take no lock on a file that it cannot write
    with ExitStack() as stack:
        try:
            lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
            stack.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SetupError(f"another run is already writing to {folder.location}") from None
            raise StorageError(f"{folder.location} cannot be locked: {error}") from error
        yield
