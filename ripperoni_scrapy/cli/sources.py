"""Read a command's pages from a file, standard input, or a folder."""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote
lazy import asyncio

from msgspec.structs import replace

from ripperoni_scrapy import media_types
from ripperoni_scrapy.classify.attachments import stem_behind, stem_of
from ripperoni_scrapy.convert.converters import time_allowed
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import HTML, XHTML, Source
from ripperoni_scrapy.store.layout import TASK_ID
lazy from ripperoni_scrapy.convert.pool import Pool

_TAG = re.compile(rb"</\w+>|<(?:p|br|html|body|!doctype)\b|\0", re.IGNORECASE)
_CLUTTER = re.compile(r"(?:^|/)(?:\.|~\$|robots\.txt$)")
_SUFFIXES = (".html", ".htm", ".xhtml", ".xht", ".shtml")
_PENDING_PER_WORKER = 8


def read_file(name: str, url: str | None) -> Source:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            content = file.read(media_types.MAX_DOCUMENT_SIZE + 1)
    except OSError as error:
        raise PageError(f"{name} cannot be read: {error.strerror}") from None
    markup_type = XHTML if name.lower().endswith((".xhtml", ".xht")) else HTML
    declared = "" if name == "-" or _TAG.search(content) else media_types.TEXT  # a LICENSE has no extension
    return Source(url or "", content, media_types.document_type(content, declared, name) or markup_type)


def call_on[Result](source: Source, options: Options, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call `function(source, options, *arguments)`. The readers of documents are native code, and get a worker."""
    if not source.is_document:
        return function(source, options, *arguments)
    ((_, _, result),) = map_sources([(None, source)], replace(options, workers=1), function, *arguments)
    if isinstance(result, PageError):
        raise result
    return result


def map_sources[Label, Result](
    sources: Iterable[tuple[Label, Source | PageError]],
    options: Options,
    function: Callable[..., Result],
    *arguments: Any,
) -> Iterator[tuple[Label, Source, Result | PageError]]:
    """Call `function(source, options, *arguments)` for each source in workers, and yield the results in order."""

    async def call(label: Label, source: Source | PageError) -> tuple[Label, Source, Result | PageError]:
        if isinstance(source, PageError):
            return label, Source(""), source
        try:
            result = await pool.call(function, source, options, *arguments, seconds=time_allowed(source, options))
        except PageError as error:
            return label, source, error
        return label, source, result

    with asyncio.Runner() as runner, closing(Pool(options.workers)) as pool:
        pool.warm_up(pool.size)
        loop = runner.get_loop()
        pending: deque[asyncio.Task[Any]] = deque()
        try:
            for labelled in sources:
                pending.append(loop.create_task(call(*labelled)))
                if len(pending) > _PENDING_PER_WORKER * pool.size:
                    yield loop.run_until_complete(pending.popleft())
            while pending:
                yield loop.run_until_complete(pending.popleft())
        finally:
            for task in pending:
                task.cancel()  # also if it has failed, which asyncio would otherwise report


def files_in(folder: Path, url: str | None, options: Options) -> Iterator[tuple[str, Source | PageError]]:
    """Yield the path of each readable file in the folder, with its source or with the error of reading it."""
    names = _readable_in(folder, with_documents=options.documents)
    if not names:
        wanted = "HTML files or documents" if options.documents else "HTML files"
        raise PageError(f"{folder} holds no {wanted}")
    for name in names:
        try:
            yield name, read_file(str(folder / name), address_of(name, url))
        except PageError as error:
            yield name, error


def address_of(name: str, url: str | None) -> str | None:
    """Return the URL of a file in a folder that came from `url`, if that is known."""
    if not url:
        return url
    return f"{url.rstrip('/')}/{quote(name, errors='replace')}"


def _readable_in(folder: Path, *, with_documents: bool) -> list[str]:
    """Return the paths of the pages, and of the documents that are not hidden, a page's source or a task's output."""
    names = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*")) if not path.is_dir()]
    pages = {name for name in names if name.lower().endswith(_SUFFIXES)}
    stems = set(map(stem_of, pages))
    tasks = tuple(name.removesuffix(TASK_ID) for name in names if name.endswith(TASK_ID))

    def is_document(name: str) -> bool:
        is_own = not name.startswith(tasks) and not _CLUTTER.search(name) and stem_behind(name) not in stems
        return is_own and media_types.extension_of(name) in media_types.BY_EXTENSION

    if not with_documents:
        return [name for name in names if name in pages]
    return [name for name in names if name in pages or is_document(name)]
