"""Keep an external spider's held pages until the run is judged. No walk can request them a second time."""

import os
import pickle
import tempfile
from functools import cached_property
from typing import IO

import msgspec
from msgspec.structs import replace

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.files import encode_json


class HeldPages:
    """The pages lie in a file that only this process can reach, since an outage holds back every page of a site."""

    def __init__(self) -> None:
        self._offsets: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self._offsets)

    @cached_property
    def _file(self) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def put(self, source: Source, page: Page) -> None:
        # An item's own fields may hold any object, and are written as JSON in the end.
        metadata, data = msgspec.json.decode(encode_json([page.metadata, page.data]))
        self._offsets[source.url] = self._file.seek(0, os.SEEK_END)
        pickle.dump((source, replace(page, metadata=metadata, data=data)), self._file)

    def get(self, url: str) -> tuple[Source, Page]:
        self._file.seek(self._offsets[url])
        source, page = pickle.load(self._file)
        return source, page

    def close(self) -> None:
        if self._offsets:
            self._file.close()
