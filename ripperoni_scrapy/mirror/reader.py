"""Provide `Mirror`, the way into this package."""

import os
from collections.abc import Iterator

from ripperoni_scrapy.exports.chunks import Chunk, chunks_of
from ripperoni_scrapy.mirror.changes import Change, read_changes
from ripperoni_scrapy.mirror.filters import Filters
from ripperoni_scrapy.mirror.index import Index
from ripperoni_scrapy.mirror.pages import PageData, list_pages, page_data
from ripperoni_scrapy.mirror.search import Hit
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.files import fields_in, read_files
from ripperoni_scrapy.store.history import History
from ripperoni_scrapy.store.opening import existing_task
lazy from ripperoni_scrapy.mirror.vectors import Progress


class Mirror:
    """A mirror reads a task folder, local or on S3.

    It changes no page and takes no lock, so a run may write meanwhile.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = existing_task(os.fspath(folder))
        self._index = Index(self._folder)
        self.location = self._folder.location

    def __repr__(self) -> str:
        return f"Mirror({self.location!r})"

    def pages(self) -> Iterator[PageData]:
        """Yield the pages in the order of their paths.

        Those that the site has removed are left out, though their files may stay.
        """
        for path, url in self._listed():
            files = read_files(self._folder, path)
            if files.markdown:  # or it has just been pruned
                yield page_data(fields_in(files, path) | {"url": url})

    def chunks(self) -> Iterator[Chunk]:
        """Yield the chunks as chunks.jsonl has them, whether or not the task has that file."""
        size = self._chunk_size()
        for path, url in self._listed():
            yield from chunks_of(read_files(self._folder, path), url, path, size)

    def search(
        self, query: str, limit: int = 5, *, under: str = "", language: str = "", edition: str = ""
    ) -> list[Hit]:
        """Return the chunks that match, best first. The index is built on first use, and then follows the task.

        Hits are of the start page's language and version, unless one of these names another, or "all".
        """
        return self._index.search(query, limit, Filters(under, language, edition))

    def embed(self, model: str | None = None, progress: Progress = iter) -> int:
        """Give a vector to each chunk that has none, and return how many they were. Searches then go by meaning too.

        `model` is a name on the Hugging Face hub, or a folder. `progress` may wrap the list of chunks, as `tqdm` does.
        """
        return self._index.embed(model, progress)

    def changes(self, *, since: int | None = None, last: int | None = None) -> list[Change]:
        """Return the changes after the run `since`, or those of the `last` few runs, oldest first."""
        return list(read_changes(self._folder, since, last))

    def _listed(self) -> Iterator[tuple[str, str]]:
        return list_pages(self._folder, dict(self._folder.stamps()))

    def _chunk_size(self) -> int:
        runs = History(self._folder).runs
        return runs[-1].chunk_size if runs else Options().chunk_size
