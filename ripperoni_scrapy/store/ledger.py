"""The ledger: a row for each URL, the owner of each path, and facts about the task."""

from __future__ import annotations

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec

from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.store.row import Row

Table = Literal["pages", "paths", "facts"]
TABLES: tuple[Table, ...] = ("pages", "paths", "facts")
BATCH = 500

_decode_row = msgspec.json.Decoder(Row).decode


class Ledger(ABC):
    """Three tables of text by key. Each call is committed when it returns, or raises StorageError."""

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
    def pages_after(self, url: str) -> list[str]:
        """The next `BATCH` rows, in URL order."""

    def row(self, url: str) -> Row | None:
        stored = self.get("pages", url)
        return _decode_row(stored) if stored else None

    def save(self, row: Row) -> None:
        self.put("pages", row.url, msgspec.json.encode(row).decode())

    def rows(self) -> Iterator[Row]:
        url = ""
        while batch := self.pages_after(url):
            for stored in batch:
                url = (row := _decode_row(stored)).url
                yield row


class SqliteLedger(Ledger):
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._open()
        except StorageError as error:
            if getattr(error.__cause__, "sqlite_errorname", "") not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                raise
            self.close()
            path.replace(path.with_suffix(".damaged"))  # the task then recovers from its files
            self._open()

    def _open(self) -> None:
        # Whole-task outputs are written in a thread, while nothing else uses the ledger.
        self._database = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        self._execute("PRAGMA locking_mode = EXCLUSIVE")  # the task is locked anyway, and this saves system calls
        self._execute("PRAGMA journal_mode = WAL")
        self._execute("PRAGMA wal_autocheckpoint = 5000")
        self._execute("PRAGMA synchronous = NORMAL")
        for table in TABLES:
            self._execute(f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, value TEXT NOT NULL)")

    def get(self, table: Table, key: str) -> str | None:
        found = self._execute(f"SELECT value FROM {table} WHERE key = ?", key)
        return found[0][0] if found else None

    def put(self, table: Table, key: str, value: str) -> None:
        self._execute(f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value", key, value)

    def put_first(self, table: Table, key: str, value: str) -> str:
        if (present := self.get(table, key)) is not None:
            return present
        self.put(table, key, value)
        return value

    def delete(self, table: Table, key: str) -> None:
        self._execute(f"DELETE FROM {table} WHERE key = ?", key)

    def clear(self) -> None:
        for table in TABLES:
            self._execute(f"DELETE FROM {table}")

    def close(self) -> None:
        self._database.close()

    def pages_after(self, url: str) -> list[str]:
        return [
            value
            for (value,) in self._execute(f"SELECT value FROM pages WHERE key > ? ORDER BY key LIMIT {BATCH}", url)
        ]

    def _execute(self, statement: str, *values: str) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StorageError(f"the ledger {self._path} cannot be used: {error}") from error
