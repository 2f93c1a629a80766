"""The pages that a command reads: a file, standard input, or a folder."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from ripperoni_scrapy.convert.source import HTML, XHTML, Source
from ripperoni_scrapy.document.markup import MAX_PAGE_SIZE
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.options import Options

Result = TypeVar("Result")

_SUFFIXES = (".html", ".htm", ".xhtml", ".xht", ".shtml")


class SavedFile(NamedTuple):
    name: str
    """Its path, within the folder if it came from one."""
    content: bytes
    url: str | None

    @property
    def source(self) -> Source:
        return Source(self.url or "", self.content, XHTML if self.name.lower().endswith((".xhtml", ".xht")) else HTML)


def read_file(source: str, url: str | None) -> SavedFile:
    if source.startswith(("http://", "https://")):
        raise SetupError(f"{source} is a URL, not a file; use `ripperoni crawl {source} --max-pages 1`")
    try:
        with sys.stdin.buffer if source == "-" else Path(source).open("rb") as file:
            return SavedFile(source, file.read(MAX_PAGE_SIZE + 1), url)
    except OSError as error:
        raise PageError(f"{source} cannot be read: {error.strerror}") from None


def map_folder(
    folder: Path, url: str | None, options: Options, function: Callable[..., Result], *arguments: Any
) -> Iterator[tuple[SavedFile, Result | PageError]]:
    """Call `function(page, options, *arguments)` for each page in workers, and give the results in order."""
    from ripperoni_scrapy.convert.pool import Pool

    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES and not path.is_dir())
    if not paths:
        raise PageError(f"{folder} holds no HTML files")
    pending: deque[tuple[SavedFile, Future[Result]]] = deque()
    with closing(Pool(options.workers, options.convert_timeout)) as pool:
        for path in paths:
            name = path.relative_to(folder).as_posix()
            page = SavedFile(name, b"", url and f"{url.rstrip('/')}/{quote(name, errors='replace')}")
            try:
                page = page._replace(content=read_file(str(path), None).content)
                pending.append((page, pool.submit(function, page, options, *arguments)))
            except PageError as error:
                pending.append((page, Future()))
                pending[-1][1].set_exception(error)
            if len(pending) > 8 * pool.size:
                yield _outcome(*pending.popleft())
        while pending:
            yield _outcome(*pending.popleft())


def _outcome(page: SavedFile, future: Future[Result]) -> tuple[SavedFile, Result | PageError]:
    try:
        return page, future.result()
    except PageError as error:
        return page, error
