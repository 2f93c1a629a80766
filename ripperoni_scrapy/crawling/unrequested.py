"""Put the URLs that a run never requested on record, so that nothing is dropped silently."""

from collections import Counter
from zlib import crc32

from ripperoni_scrapy.classify.addresses import address_of, without_numbers
from ripperoni_scrapy.classify.novelty import Bitmap
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.states import Omitted
from ripperoni_scrapy.store.store import Store

MOST_OF_A_FAMILY = 100


class Unrequested:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._counts: Counter[str] = Counter()
        self._last: dict[str, str] = {}
        self._counted: Bitmap | None = None

    def add(self, url: str, depth: int, state: Omitted, family: str = "") -> None:
        """Record the URL, unless the run has come to it some other way. A large family's rest is only counted."""
        record = self._store.pages.record(url)
        if self._store.run.has_visited(record):
            return
        family = f"{state.rule} {family or _family_of(url)}"
        has_room = self._counts[family] < MOST_OF_A_FAMILY
        if has_room or record.copy:
            self._store.settle(Source(url, depth=depth), state)
            if has_room:
                self._counts[family] += 1
            self._last[family] = url
            return
        self._counted = self._counted or Bitmap()
        self._counts[family] += self._counted.count_new([crc32(url.encode())])

    def close(self) -> None:
        """Give the last record of each large family the count of the rest."""
        for family, count in self._counts.items():
            if count > MOST_OF_A_FAMILY:
                self._store.count_unrecorded(self._last[family], count - MOST_OF_A_FAMILY)


def _family_of(url: str) -> str:
    address = address_of(url)
    folder = "/".join(map(without_numbers, address.segments[:-1]))
    return f"{folder}?{'&'.join(sorted(address.parameters.values()))}"
