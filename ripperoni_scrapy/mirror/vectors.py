"""Keep a vector for each chunk of a task, and find the chunks that are nearest to a query.

A vector is filed under the hash of its text, so it outlasts a new index, and a chunk that has not changed keeps it.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import batched
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.mirror.encoder import DEFAULT_MODEL, NEEDS_EXTRA, Encoder, fetch_model, has_extra
from ripperoni_scrapy.mirror.filters import Filters

type Progress = Callable[[list[int]], Iterable[int]]

_BATCH = 64
_MOST_EMBEDDED_BY_A_SEARCH = 200
_SECONDS_TO_WAIT = 60
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS model (name TEXT, folder TEXT)",
    "CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, vector BLOB)",
)


class Vectors:
    """`index` is always a connection to the task's search index."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._encoders: dict[str, Encoder] = {}
        self._loaded: tuple[object, list[int], NDArray[np.float32]] | None = None

    def embed(self, index: sqlite3.Connection, model: str | None, progress: Progress) -> int:
        """Embed the chunks that have no vector, and return how many they were. Each batch is saved as it is done."""
        if not has_extra():
            raise SetupError(NEEDS_EXTRA)
        with self._opened() as database:
            earlier = database.execute("SELECT name, folder FROM model").fetchone()
            name = model or (earlier[0] if earlier else DEFAULT_MODEL)
            is_same = earlier is not None and earlier[0] == name
            folder = earlier[1] if is_same and Path(earlier[1]).is_dir() else str(fetch_model(name))
            encoder = self._encoder(folder)
            with database:
                if not is_same:
                    database.execute("DELETE FROM vectors")
                database.execute("DELETE FROM model")
                database.execute("INSERT INTO model VALUES (?, ?)", (name, folder))
                unused = _digests_in(database, "vectors") - _digests_in(index, "chunks")
                database.executemany("DELETE FROM vectors WHERE digest = ?", ([digest] for digest in unused))
            missing = _without_vectors(index, database)
            _add(index, database, encoder, progress(missing))
        return len(missing)

    def nearest(self, index: sqlite3.Connection, query: str, count: int, filters: Filters) -> list[int]:
        """Return the ids of the nearest chunks, or none if the model cannot be used."""
        if not has_extra():
            self._warn(f"Searching by words alone: {NEEDS_EXTRA}")
            return []
        with self._opened() as database:
            chosen = database.execute("SELECT folder FROM model").fetchone()
            if chosen is None:
                return []
            try:
                encoder = self._encoder(chosen[0])
            except SetupError as error:
                self._warn(f"Searching by words alone, until `ripperoni embed` has run again: {error}")
                return []
            ids, matrix = self._matrix(index, database, encoder, filters)
        if not ids:
            return []
        closeness = matrix @ encoder.encode(query)
        return [ids[place] for place in np.argsort(-closeness, kind="stable")[:count]]

    def _matrix(
        self, index: sqlite3.Connection, database: sqlite3.Connection, encoder: Encoder, filters: Filters
    ) -> tuple[list[int], NDArray[np.float32]]:
        def state() -> object:
            return index.execute("SELECT value FROM facts").fetchone(), self._path.stat().st_mtime_ns, filters

        if self._loaded is None or self._loaded[0] != state():
            missing = _without_vectors(index, database)
            if len(missing) <= _MOST_EMBEDDED_BY_A_SEARCH:
                _add(index, database, encoder, missing)
            else:
                self._warn(f"{len(missing)} chunks are found by their words alone, until `ripperoni embed` has run")
            vectors = dict(database.execute("SELECT digest, vector FROM vectors"))
            condition, values = filters.as_sql()
            rows = index.execute(f"SELECT id, digest FROM chunks JOIN pages USING (path) WHERE {condition}", values)
            found = {number: vectors[digest] for number, digest in rows if digest in vectors}
            flat = np.frombuffer(b"".join(found.values()), np.float16).astype(np.float32)
            self._loaded = state(), list(found), flat.reshape(len(found), -1) if found else flat
        return self._loaded[1:]

    def _encoder(self, folder: str) -> Encoder:
        if folder not in self._encoders:
            self._encoders[folder] = Encoder(Path(folder))
        return self._encoders[folder]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT)) as database:
            for statement in _SCHEMA:
                database.execute(statement)
            yield database


def _digests_in(database: sqlite3.Connection, table: str) -> set[str]:
    return {digest for (digest,) in database.execute(f"SELECT digest FROM {table}")}


def _without_vectors(index: sqlite3.Connection, database: sqlite3.Connection) -> list[int]:
    known = _digests_in(database, "vectors")
    chunks = dict(index.execute("SELECT digest, id FROM chunks"))
    return [number for digest, number in chunks.items() if digest not in known]


def _add(index: sqlite3.Connection, database: sqlite3.Connection, encoder: Encoder, ids: Iterable[int]) -> None:
    statement = "SELECT digest, title, headings, text FROM chunks WHERE id = ?"
    with ThreadPoolExecutor(os.process_cpu_count()) as threads:  # the runtime lets go of the interpreter's lock
        for batch in batched(ids, _BATCH, strict=False):
            rows = [index.execute(statement, [number]).fetchone() for number in batch]
            rows = list(filter(None, rows))  # a run may have changed the page meanwhile
            vectors = threads.map(encoder.encode, (_text_of(*row[1:]) for row in rows))
            values = [(row[0], vector.astype(np.float16).tobytes()) for row, vector in zip(rows, vectors, strict=True)]
            with database:
                database.executemany("REPLACE INTO vectors VALUES (?, ?)", values)


def _text_of(title: str | None, headings: bytes, markdown: str) -> str:
    *above, _own = dict.fromkeys(("", title or "", *msgspec.json.decode(headings)))
    return f"{' '.join(above)} {plain_text(markdown)}"
