"""An item's way through the pipelines: its page is converted, written and committed, or else gets another outcome."""

import asyncio
import errno
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal

from msgspec.structs import replace

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.run import item_fields
from ripperoni_scrapy.run.converter import Converter
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.held_pages import HeldPages
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.folder import call_without_blocking
from ripperoni_scrapy.store.states import Failed, Held, LeftOut, Reason, Saved, failure_of
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.store.writer import PageWriter

type Result = Literal["success", "skipped", "error"]
type Write = Callable[[PageWriter, Page], None]

_DISK_IS_UNUSABLE = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


@dataclass(eq=False)
class _Parcel:
    """What travels with an item. It is kept beside the item, since another project's item class has no room for it."""

    item: Any
    source: Source
    page: Page | None
    writer: PageWriter | None = None
    is_held: bool = False
    is_superseded: bool = False
    markdown_is_own: bool = False

    @property
    def is_converted(self) -> bool:
        return self.writer is not None or self.is_held


class ItemSaver:
    """Of several items for one URL, the last one that gets to a writer is saved, however long each takes."""

    def __init__(
        self,
        open_store: Callable[[], Store],
        converter: Converter,
        faults: Faults,
        *,
        takes_any_item: bool,
        takes_documents: bool,
        held: HeldPages | None,
    ) -> None:
        self._held = held
        self._takes_any_item, self._takes_documents = takes_any_item, takes_documents
        self._attached: set[int] = set()
        self.shared_urls: dict[str, None] = {}
        """Those for which there were several pages."""
        self._open_store, self._converter, self._faults = open_store, converter, faults
        self._writes: list[Write] = []
        self._parcels: dict[str, list[_Parcel]] = {}
        self._by_item: dict[int, _Parcel] = {}
        self._writing: dict[str, asyncio.Lock] = {}

    @property
    def has_pages_under_way(self) -> bool:
        return bool(self._parcels)

    def takes(self, item: Any) -> bool:
        """Whether the pipelines act on this item."""
        if id(item) in self._by_item:
            return True
        if not self._takes_documents and item_fields.is_document(item):
            return False
        return (self._takes_any_item or item_fields.is_page_item(item)) and item_fields.looks_like_page(item)

    def add_write(self, write: Write) -> None:
        """Each enabled writer adds its own, in order. A page is committed after the last."""
        self._writes.append(write)

    def attach(self, item: Any, source: Source, page: Page | None = None) -> _Parcel:
        """Say where an item's HTML came from, and what it gave if it has been converted."""
        parcel = _Parcel(item, source, page)
        if (key := hash(source.url)) in self._attached:
            self.shared_urls[source.url] = None
        self._attached.add(key)
        self._by_item[id(item)] = parcel
        self._parcels.setdefault(source.url, []).append(parcel)
        return parcel

    async def convert(self, item: Any) -> Result:
        """Fill the item in, and claim the path that it will be written to."""
        store = self._open_store()
        parcel = self._parcel_of(item, is_converted=False)
        if parcel and parcel.source.url != item_fields.name_of(item):
            self._give_up(parcel, LeftOut(Reason.NO_ITEM))  # a pipeline has given the page another URL
            parcel = None
        parcel = parcel or self.attach(item, item_fields.source_of(item))
        source = replace(parcel.source, body=item_fields.body_of(item))
        if source.status and source.status >= HTTPStatus.BAD_REQUEST:  # the project lets error pages through
            self._give_up(parcel, Failed(Reason.HTTP_STATUS, str(source.status)))
            return "skipped"
        if parcel.page is None or source.body != parcel.source.body:
            try:
                page = await self._converter.convert(source)
            except PageError as error:
                self._give_up(parcel, failure_of(error))
                return "error"
            # The walk has gone on from the page as it was fetched, and must do the same after a 304.
            parcel.page = replace(page, facts=parcel.page.facts) if parcel.page else page
        parcel.source = source
        parcel.is_held = self._is_to_be_held(source, parcel.page)
        if not (parcel.is_superseded or parcel.is_held):
            parcel.writer = store.begin(source, parcel.page)
            if parcel.writer is None:
                self._remove(parcel)
                return "skipped"
        path = parcel.writer.path if parcel.writer else store.ledger.record(source.url).path
        parcel.markdown_is_own = item_fields.has_own_markdown(item)
        item_fields.fill_in(item, source, parcel.page, path)
        return "success"

    def _is_to_be_held(self, source: Source, page: Page) -> bool:
        """A walk has done this for its own pages before they became items."""
        if self._held is None or not self._writes:
            return False
        store = self._open_store()
        record = store.ledger.record(source.url)
        if record.run == store.run.number and isinstance(record.state, Saved):
            return False  # it would only replace an earlier item of this run
        return store.guard.is_wary_of(source, page) and store.refusal(source, page) is None

    def save_held_pages(self) -> None:
        """Write those that the judgement of the run lets through."""
        if not self._held:
            return
        store = self._open_store()
        for record in store.guard.release() or ():
            source, page = self._held.get(record.url)
            if writer := store.begin(source, page):
                for write in self._writes:
                    write(writer, page)
                store.commit(writer, page)

    def page_of(self, item: Any) -> Page | None:
        """As the pipelines so far have left it, if it is on its way to being written."""
        parcel = self._parcel_of(item, is_converted=True)
        if not (parcel and parcel.page and parcel.is_converted):
            return None
        return item_fields.edited(parcel.page, item, markdown_is_own=parcel.markdown_is_own)

    def set_images(self, item: Any, images: dict[str, str | None]) -> None:
        parcel = self._parcel_of(item, is_converted=True)
        if parcel and parcel.page:
            parcel.page = replace(parcel.page, images=images)

    async def write(self, item: Any, write: Write) -> Result:
        parcel, page = self._parcel_of(item, is_converted=True), self.page_of(item)
        if parcel is None or page is None:
            return "skipped"
        store, siblings = self._open_store(), self._parcels[parcel.source.url]
        for earlier in siblings[: siblings.index(parcel)]:
            earlier.is_superseded = True
        try:
            async with self._writing.setdefault(parcel.source.url, asyncio.Lock()):
                if parcel.is_superseded:
                    return "skipped"
                if parcel.writer:
                    await call_without_blocking(store.folder, write, parcel.writer, page)
                if write is self._writes[-1]:
                    self._finish(parcel, page)
        except OSError as error:
            self._write_failed(parcel, error)
            return "error"
        return "success"

    def _finish(self, parcel: _Parcel, page: Page) -> None:
        store = self._open_store()
        if parcel.writer:
            store.commit(parcel.writer, page)
        elif self._held is not None:
            self._held.put(parcel.source, page)
            store.guard.hold(parcel.source, page)
        self._remove(parcel)

    def _write_failed(self, parcel: _Parcel, error: OSError) -> None:
        cause = str(error.strerror or error)
        fault = f"writing to {self._open_store().folder.location} failed: {cause}"
        self._faults.add(fault)
        self._give_up(parcel, Failed(Reason.WRITE_FAILED, cause))
        if error.errno in _DISK_IS_UNUSABLE:
            self._faults.abort(fault)

    def leave(self, item: Any, state: LeftOut | Failed) -> None:
        """The item is out of the pipelines. The state applies unless its page has one already."""
        parcel = self._by_item.get(id(item))
        if parcel is None and not self._writes and self.takes(item):
            parcel = self._parcel_of(item, is_converted=True)
        if parcel is None:
            if isinstance(state, Failed) and self.takes(item):
                self._offer_again(item_fields.name_of(item))
            return
        page = self.page_of(item)
        if not self._writes and parcel.writer and page and state.reason is Reason.NOT_WRITTEN:
            self._finish(parcel, page)  # both writers are off, as for a feed alone
        else:
            self._give_up(parcel, state)

    def _offer_again(self, url: str) -> None:
        """A pipeline behind the writers has failed, so the next run must not take the page for unchanged."""
        if hash(url) in self._attached and not self._faults.is_stopping:
            store = self._open_store()
            store.distrust(store.ledger.record(url))

    def _give_up(self, parcel: _Parcel, state: LeftOut | Failed) -> None:
        """Dropping a second item for a URL, as a filter for duplicates does, takes nothing from the first."""
        self._remove(parcel)
        if self._faults.is_stopping:
            return
        store, url = self._open_store(), parcel.source.url
        record = store.ledger.record(url)
        is_saved = record.run == store.run.number and isinstance(record.state, Saved | Held) and record.cached.signature
        if not (parcel.is_superseded or url in self._parcels or is_saved):
            if parcel.writer:
                parcel.writer.discard()
            store.settle(parcel.source, state)

    def _parcel_of(self, item: Any, *, is_converted: bool) -> _Parcel | None:
        """A pipeline may hand on a copy of its item, which is then known by its URL."""
        if parcel := self._by_item.get(id(item)):
            return parcel
        siblings = self._parcels.get(item_fields.name_of(item), ())
        return next((parcel for parcel in siblings if parcel.is_converted == is_converted), None)

    def _remove(self, parcel: _Parcel) -> None:
        url = parcel.source.url
        self._by_item.pop(id(parcel.item), None)
        self._parcels[url].remove(parcel)
        if not self._parcels[url]:
            del self._parcels[url]
            self._writing.pop(url, None)
