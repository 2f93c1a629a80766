"""The ledger: a record for each URL, the owner of each path, and facts about the task."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.task_state import TaskState

type Table = Literal["pages", "paths", "facts"]
TABLES: tuple[Table, ...] = ("pages", "paths", "facts")
BATCH = 500
MAX_REDIRECTS = 10
_RECENT_RECORDS = 2000

_decode_record = msgspec.json.Decoder(PageRecord).decode


class Records(Protocol):
    """This is as much of the ledger as code outside the store may use. It only reads."""

    def record(self, url: str) -> PageRecord: ...

    def records(self) -> Iterator[PageRecord]: ...

    def aliases_from(self, record: PageRecord) -> Iterator[PageRecord]: ...

    def end_of_aliases(self, record: PageRecord) -> PageRecord: ...


class Ledger(ABC):
    """A ledger has three tables of text by key. Each call is committed when it returns, or raises StorageError."""

    @abstractmethod
    def get(self, table: Table, key: str) -> str | None: ...

    @abstractmethod
    def put(self, table: Table, key: str, value: str) -> None: ...

    @abstractmethod
    def put_first(self, table: Table, key: str, value: str) -> str:
        """Set the value unless the key has one, and return the value that it has now."""

    @abstractmethod
    def delete(self, table: Table, key: str) -> None: ...

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def pages_after(self, url: str) -> list[tuple[str, str]]:
        """Return the next `BATCH` URLs in order, each with its stored record."""

    @contextmanager
    def together(self) -> Iterator[None]:
        """Allow the calls within the block to be committed only at its end, which is quicker."""
        yield

    def seal(self) -> None:
        """Give each table an entry under the empty key, by which to notice that a table has been lost."""
        for table in TABLES:
            self.put(table, "", "sealed")

    def is_whole(self) -> bool:
        return all(self.get(table, "") for table in TABLES)

    @cached_property
    def state(self) -> TaskState:
        return TaskState(self)

    def fact(self, key: str) -> str | None:
        return self.get("facts", key)

    def set_fact(self, key: str, value: str) -> None:
        self.put("facts", key, value)

    def set_fact_once(self, key: str, value: str) -> str:
        return self.put_first("facts", key, value)

    def delete_fact(self, key: str) -> None:
        self.delete("facts", key)

    def record(self, url: str) -> PageRecord:
        """Return the URL's record, or a blank one if the ledger does not know the URL."""
        return _read_record(url, self.get("pages", url))

    def save(self, record: PageRecord) -> None:
        self.put("pages", record.url, msgspec.json.encode(record).decode())

    def records(self) -> Iterator[PageRecord]:
        return (_read_record(url, stored) for url, stored in self.stored_pages())

    def stored_pages(self) -> Iterator[tuple[str, str]]:
        last = ""
        while batch := self.pages_after(last):
            yield from batch
            last = batch[-1][0]

    def aliases_from(self, record: PageRecord) -> Iterator[PageRecord]:
        """Yield the record, and then each that its redirects and duplicates lead to."""
        yield record
        for _ in range(MAX_REDIRECTS):
            if record.alias_of is None:
                return
            record = self.record(record.alias_of)
            yield record

    def end_of_aliases(self, record: PageRecord) -> PageRecord:
        return list(self.aliases_from(record))[-1]


def _read_record(url: str, stored: str | None) -> PageRecord:
    if stored:
        with suppress(msgspec.DecodeError):  # a damaged record costs its page one more conversion
            return _decode_record(stored)
    return PageRecord(url)


class SqliteLedger(Ledger):
    def __init__(self, path: Path | None) -> None:
        """Open the ledger at `path`, or in memory if there is no path."""
        self._path = path or ":memory:"
        self._recent: dict[str, PageRecord] = {}
        """A page's record is read about ten times on its way, and nobody else writes to this ledger."""
        if not self._open_and_check() and path:
            self.close()
            path.replace(path.with_suffix(".damaged"))  # the task then recovers from its files
            self._open()

    def _open_and_check(self) -> bool:
        """Open the database, and return whether it is undamaged."""
        try:
            self._open()
            return self._execute("PRAGMA quick_check(1)") == [("ok",)]
        except StorageError as error:
            if getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                return False
            raise

    def _open(self) -> None:
        # Whole-task outputs are written in a thread, while nothing else uses the ledger.
        self._database = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        self._database.text_factory = lambda stored: stored.decode(errors="replace")  # it may be damaged
        self._execute("PRAGMA locking_mode = EXCLUSIVE")  # the task is locked anyway, and this saves system calls
        self._execute("PRAGMA journal_mode = WAL")
        self._execute("PRAGMA synchronous = NORMAL")
        for table in TABLES:
            self._execute(f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, value TEXT NOT NULL)")

    def record(self, url: str) -> PageRecord:
        return self._recent.get(url) or self._remember(super().record(url))

    def records(self) -> Iterator[PageRecord]:
        """The end of a run goes through the records several times, and those of a small site are all at hand."""
        if self._execute(f"SELECT 1 FROM pages LIMIT 1 OFFSET {_RECENT_RECORDS}"):
            return super().records()
        return (self.record(url) for (url,) in self._execute("SELECT key FROM pages WHERE key > '' ORDER BY key"))

    def save(self, record: PageRecord) -> None:
        super().save(record)
        self._remember(record)

    def _remember(self, record: PageRecord) -> PageRecord:
        if len(self._recent) >= _RECENT_RECORDS and record.url not in self._recent:
            del self._recent[next(iter(self._recent))]
        self._recent[record.url] = record
        return record

    @contextmanager
    def together(self) -> Iterator[None]:
        self._execute("BEGIN")
        try:
            yield
        finally:
            if self._database.in_transaction:  # a full disk ends it
                self._execute("COMMIT")

    def get(self, table: Table, key: str) -> str | None:
        found = self._execute(f"SELECT value FROM {table} WHERE key = ?", key)
        return found[0][0] if found else None

    def put(self, table: Table, key: str, value: str) -> None:
        self._recent.pop(key, None)
        self._execute(
            f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value", key, value
        )

    def put_first(self, table: Table, key: str, value: str) -> str:
        if (present := self.get(table, key)) is not None:
            return present
        self.put(table, key, value)
        return value

    def delete(self, table: Table, key: str) -> None:
        self._recent.pop(key, None)
        self._execute(f"DELETE FROM {table} WHERE key = ?", key)

    def clear(self) -> None:
        self._recent.clear()
        for table in TABLES:
            self._execute(f"DELETE FROM {table}")

    def close(self) -> None:
        self._database.close()

    def pages_after(self, url: str) -> list[tuple[str, str]]:
        return self._execute(f"SELECT key, value FROM pages WHERE key > ? ORDER BY key LIMIT {BATCH}", url)

    def _execute(self, statement: str, *values: str) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StorageError(f"the ledger {self._path} cannot be used: {error}") from error
