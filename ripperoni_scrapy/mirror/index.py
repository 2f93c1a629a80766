"""Keep a task's search index in SQLite's FTS5. It is only a cache: it follows the files, page by page."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from ripperoni_scrapy import __version__
from ripperoni_scrapy.classify.editions import Edition, other_editions, primary_language
from ripperoni_scrapy.classify.reading import content_links
from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.exports.chunks import chunks_of
from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.mirror.filters import Filters
from ripperoni_scrapy.mirror.pages import list_pages
from ripperoni_scrapy.mirror.search import Hit, search
from ripperoni_scrapy.mirror.words import searchable
from ripperoni_scrapy.store.files import read_files
from ripperoni_scrapy.store.folder import ReadableFolder
from ripperoni_scrapy.store.history import HISTORY
from ripperoni_scrapy.store.jobs import read_jobs
from ripperoni_scrapy.store.layout import LEDGER_ID, MANIFEST, sibling
from ripperoni_scrapy.urls import origin_of
lazy from ripperoni_scrapy.mirror.vectors import Progress, Vectors

_CHUNK_SIZE = 2000
_VECTORS = "vectors.sqlite"
_NEAREST = 100
_SECONDS_TO_WAIT = 3600  # for another reader, who may be indexing a large task
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT)",
    """CREATE TABLE IF NOT EXISTS pages (path TEXT PRIMARY KEY, url TEXT, title TEXT, stamp TEXT, version TEXT,
       language TEXT, is_other_version INTEGER DEFAULT 0, is_other_language INTEGER DEFAULT 0)""",
    "CREATE INDEX IF NOT EXISTS pages_by_url ON pages (url)",
    "CREATE INDEX IF NOT EXISTS other_editions ON pages (path) WHERE is_other_version OR is_other_language",
    "CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, path, url, line, title, headings, text, digest)",
    "CREATE INDEX IF NOT EXISTS chunks_by_path ON chunks (path)",
    "CREATE TABLE IF NOT EXISTS links (target TEXT, path TEXT, PRIMARY KEY (target, path)) WITHOUT ROWID",
    """CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(name, context, body, content='',
       tokenize="porter unicode61 remove_diacritics 2 categories 'L* N* M*'")""",
)


class Index:
    def __init__(self, folder: ReadableFolder) -> None:
        self._folder = folder
        self._path: Path | None = None

    def search(self, query: str, limit: int, filters: Filters) -> list[Hit]:
        with self.current() as database:
            is_embedded = self._vectors_path.exists() and query.strip()
            near = self._vectors.nearest(database, query, max(_NEAREST, limit), filters) if is_embedded else []
            return search(database, query, limit, filters, near)

    def embed(self, model: str | None, progress: Progress) -> int:
        with self.current() as database:
            database.execute("COMMIT")  # it takes minutes, in which others must be able to update the index
            return self._vectors.embed(database, model, progress)

    @cached_property
    def _vectors_path(self) -> Path:
        return self._folder.cache_dir() / _VECTORS

    @cached_property
    def _vectors(self) -> Vectors:
        return Vectors(self._vectors_path, warn=cache(logger.warning))  # each thing is said once

    @contextmanager
    def current(self) -> Iterator[sqlite3.Connection]:
        """Bring the index up to date, and yield a connection of the caller's own."""
        try:
            with closing(self._connect()) as database:
                database.execute("BEGIN")  # so that the caller sees one state of it
                yield database
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"the search index of {self._folder.location} cannot be used: {error}") from error

    def _connect(self) -> sqlite3.Connection:
        if self._path is None:
            self._path = self._folder.cache_dir() / f"search-{__version__}.sqlite"
            for outdated in set(self._path.parent.glob("search-*.sqlite")) - {self._path}:
                outdated.unlink(missing_ok=True)
        try:
            return self._open_and_update(self._path)
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_CANTOPEN")):
                raise
        self._path.unlink(missing_ok=True)
        return self._open_and_update(self._folder.cache_dir() / self._path.name)

    def _open_and_update(self, path: Path) -> sqlite3.Connection:
        database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None)
        try:
            for statement in _SCHEMA:
                database.execute(statement)
            # Each run changes one of these as it begins, and one as it ends.
            stamps = [self._folder.stamp(name) for name in (MANIFEST, LEDGER_ID, HISTORY)]
            has_manifest = bool(stamps[0])
            if not has_manifest or database.execute("SELECT value FROM facts").fetchone() != (repr(stamps),):
                database.execute("BEGIN IMMEDIATE")
                self._follow_files(database)
                database.execute("REPLACE INTO facts VALUES ('stamps', ?)", [repr(stamps)])
                database.execute("COMMIT")
        except BaseException:
            database.close()
            raise
        return database

    def _follow_files(self, database: sqlite3.Connection) -> None:
        stamps = dict(self._folder.stamps())
        indexed = dict(database.execute("SELECT path, stamp FROM pages"))
        for path, url in list_pages(self._folder, stamps):
            stamp = f"{stamps[path]} {stamps.get(sibling(path, '.json'))}"
            if indexed.pop(path, None) != stamp:
                _remove(database, path)
                self._add(database, path, url, stamp)
        for path in indexed:
            _remove(database, path)
        self._mark_other_editions(database)

    def _mark_other_editions(self, database: sqlite3.Connection) -> None:
        pages = [Edition(*row) for row in database.execute("SELECT url, version, language FROM pages")]
        starts = list(read_jobs(self._folder))
        by_column = {
            "is_other_version": [page._replace(language="") for page in pages],
            "is_other_language": [page._replace(version="") for page in pages],
        }
        for column, editions in by_column.items():
            database.execute(f"UPDATE pages SET {column} = 0 WHERE {column}")
            others = [(url,) for url in other_editions(editions, starts)]
            database.executemany(f"UPDATE pages SET {column} = 1 WHERE url = ?", others)

    def _add(self, database: sqlite3.Connection, path: str, url: str, stamp: str) -> None:
        title = None
        metadata: dict[str, Any] = {}
        targets: set[str] = set()
        for chunk in chunks_of(read_files(self._folder, path), url, path, _CHUNK_SIZE):
            title, metadata = chunk.title, chunk.metadata
            targets |= _targets_in(chunk.text, chunk.url)
            headings = msgspec.json.encode(chunk.headings)
            values = (
                path,
                chunk.url,
                chunk.line,
                title,
                headings,
                chunk.text,
                short_hash(f"{title}{chunk.headings}{chunk.plain}"),
            )
            number = database.execute("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
            columns = _columns(title, chunk.headings, chunk.plain)
            database.execute("INSERT INTO words (rowid, name, context, body) VALUES (?, ?, ?, ?)", (number, *columns))
        database.executemany("INSERT INTO links VALUES (?, ?)", ((target, path) for target in targets - {url}))
        edition = str(metadata.get("version", "")), primary_language(str(metadata.get("language", "")))
        database.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, 0, 0)", (path, url, title, stamp, *edition))


def _remove(database: sqlite3.Connection, path: str) -> None:
    """Remove a page from the index. The table of words keeps no text, so it has to be told what it once was given."""
    rows = database.execute("SELECT id, url, title, headings, text FROM chunks WHERE path = ?", [path]).fetchall()
    for number, url, title, headings, text in rows:
        database.executemany(
            "DELETE FROM links WHERE target = ? AND path = ?", ((to, path) for to in _targets_in(text, url))
        )
        columns = _columns(title, msgspec.json.decode(headings), plain_text(text))
        database.execute(
            "INSERT INTO words (words, rowid, name, context, body) VALUES ('delete', ?, ?, ?, ?)", (number, *columns)
        )
    database.execute("DELETE FROM chunks WHERE path = ?", [path])
    database.execute("DELETE FROM pages WHERE path = ?", [path])


def _targets_in(markdown: str, url: str) -> set[str]:
    """Return the pages of the same site that a chunk links to. Links that were made local count for nothing."""
    origin = origin_of(url)
    return {link for link in content_links(markdown) if link.startswith(origin)}


def _columns(title: str | None, headings: list[str], plain: str) -> list[str]:
    """Return what is indexed of a chunk: its own heading, the title and the headings above, and its text."""
    *context, name = dict.fromkeys((title or "", *headings))
    return [searchable(text) for text in (name, "\n".join(context), plain)]
