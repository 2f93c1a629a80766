"""Tell whether a page has brought the crawl anything new."""

import mmap
from collections.abc import Callable, Iterable
from zlib import crc32

from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.coverage import SHORTEST_EXCERPT, Home, Seen, is_disowned
from ripperoni_scrapy.classify.passages import unpack

SLOT_BITS = 27
"""A slot is one bit, so that a crawl of any size needs 16 MB. At 100,000 pages about one in fifteen is taken."""

type CountNew = Callable[[Iterable[int]], int]
"""Such a function remembers hashes of 32 bits, and returns how many of them it had not met."""


class Bitmap:
    def __init__(self) -> None:
        self._bits = mmap.mmap(-1, 2**SLOT_BITS // 8)  # unlike a bytearray, it takes no time or memory until used

    def count_new(self, hashes: Iterable[int]) -> int:
        bits = self._bits
        count = 0
        for value in hashes:
            slot = value >> (32 - SLOT_BITS)
            byte = slot // 8
            bit = 1 << (slot % 8)
            if not bits[byte] & bit:
                bits[byte] |= bit
                count += 1
        return count


def is_fresh(page: Seen, home: Home, count_new: CountNew, *, has_new_entry: bool) -> bool:
    """Note the page's passages, and return whether one is new. Each version or translation counts by itself."""
    passages = page.facts.passages
    address = page.address

    # Counting also records the hashes, so the results are joined with `&=`, which never skips a count.
    def count(hashes: Iterable[int], namespace: str) -> int:
        salt = crc32(f"{namespace} {address.edition}".encode(errors="replace"))
        return count_new([value ^ salt for value in hashes])

    if page.facts.is_list:
        has_new_results = count(_results_of(page), address.pager) > 0
        has_new_words = count(unpack(passages.gist), "list") > 0
        if address.options and not has_new_entry:  # sorting or filtering a list brings new labels and counts
            has_new_words &= count(_long_remarks(page), "said") > 0
        return has_new_results or has_new_words
    said = [*unpack(passages.said), crc32(page.facts.title.encode(errors="replace"))]
    new = count(said, "said")
    is_new = new > 0
    if address.has_view_word and is_disowned(page, home):
        is_new = 2 * new > len(said)  # an old revision has a sentence of its own
    if passages.wording:
        is_new &= count(unpack(passages.gist), "gist") > 0
        is_reworded = count([passages.wording], "wording") > 0
        repeats_a_folder = len(set(address.segments)) < len(address.segments)
        may_be_loop = repeats_a_folder and not address.is_dated
        if address.has_token or address.is_later_page or may_be_loop:
            is_new &= is_reworded
    return is_new


def _long_remarks(page: Seen) -> list[int]:
    return [passage for passage, text in page.facts.passages.remarks if len(text) >= SHORTEST_EXCERPT]


def _results_of(page: Seen) -> list[int]:
    """Return the entries of a plain pager. It is followed for as long as they change, even if other lists had them."""
    if page.address.options or not page.address.is_later_page:
        return []
    entries = map(address_of, page.facts.entries)
    results = (entry for entry in entries if entry.pager != page.address.pager and not entry.options)
    return [crc32(entry.url.encode()) for entry in results if not entry.has_token and not entry.is_archive]
