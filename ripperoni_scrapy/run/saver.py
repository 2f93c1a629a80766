"""Follow an item through the pipelines: its page is converted, written and committed, or gets another outcome."""

import asyncio
import errno
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Literal

from msgspec.structs import replace

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.run import item_fields
from ripperoni_scrapy.run.converter import Converter
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.held_pages import HeldPages
from ripperoni_scrapy.run.task import Task
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.snapshot import Snapshot
from ripperoni_scrapy.store.states import Failed, Held, LeftOut, Reason, Saved, failure_of
from ripperoni_scrapy.store.writer import PageWriter

type Result = Literal["success", "skipped", "error"]
type Write = Callable[[PageWriter, Page], None]

_DISK_IS_UNUSABLE = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


@dataclass(eq=False)
class _PendingItem:
    """This holds an item's state in the pipelines, since another project's item class has no room for it."""

    item: Any
    source: Source
    page: Page | None
    writer: PageWriter | None = None
    is_held: bool = False
    is_filled_in: bool = False
    successors: set[_PendingItem] = field(default_factory=set)
    """These later items for the same URL have reached a writer."""
    markdown_is_own: bool = False
    """The item's `markdown` field holds something of its project's own, not the page's Markdown."""

    @property
    def is_converted(self) -> bool:
        return self.writer is not None or self.is_held

    @property
    def is_superseded(self) -> bool:
        return bool(self.successors)


class ItemSaver:
    """Of several items for one URL, the last one that gets to a writer is saved, however long each takes."""

    def __init__(
        self,
        task: Task,
        converter: Converter,
        faults: Faults,
        *,
        takes_any_item: bool,
        takes_documents: bool,
        held: HeldPages | None,
    ) -> None:
        self._held = held
        self._takes_any_item = takes_any_item
        self._takes_documents = takes_documents
        self._attached_url_hashes: set[int] = set()
        self._shared_urls: dict[str, None] = {}
        """Each of these URLs gave several pages."""
        self._task = task
        self._converter = converter
        self._faults = faults
        self._writes: list[Write] = []
        self._pending_by_url: dict[str, list[_PendingItem]] = {}
        self._pending_by_item_id: dict[int, _PendingItem] = {}
        self._write_locks: dict[str, asyncio.Lock] = {}
        self._snapshots: dict[str, Snapshot] = {}

    @property
    def has_pages_under_way(self) -> bool:
        return bool(self._pending_by_url)

    def remarks(self) -> list[str]:
        """Return the saver's lines of the run's summary."""
        if not self._shared_urls:
            return []
        example = next(iter(self._shared_urls))
        return [
            f"  {len(self._shared_urls)} URLs gave several pages, and only the last was saved (such as {example}); "
            'give each a url of its own, as with response.url + "#!/2"'
        ]

    def takes(self, item: Any) -> bool:
        """Return whether the pipelines act on this item."""
        if id(item) in self._pending_by_item_id:
            return True
        if not self._takes_documents and item_fields.is_document(item):
            return False
        if not self._takes_any_item and not item_fields.is_page_item(item):
            return False
        return item_fields.looks_like_page(item)

    def add_write(self, write: Write) -> None:
        """Add the step of an enabled writer. The steps come in order, and a page is committed after the last."""
        self._writes.append(write)

    def attach(self, item: Any, source: Source, page: Page | None = None) -> _PendingItem:
        """Record the source of an item's HTML, and its page if it has been converted already."""
        pending = _PendingItem(item, source, page)
        url_hash = hash(source.url)
        if url_hash in self._attached_url_hashes:
            self._shared_urls[source.url] = None
        self._attached_url_hashes.add(url_hash)
        self._pending_by_item_id[id(item)] = pending
        self._pending_by_url.setdefault(source.url, []).append(pending)
        return pending

    async def convert(self, item: Any) -> Result:
        """Fill the item in, and claim the path that it will be written to."""
        store = self._task.open()
        pending = self._pending_of(item, is_converted=False)
        if pending and pending.source.url != item_fields.name_of(item):
            self._give_up(pending, LeftOut(Reason.NO_ITEM))  # a pipeline has given the page another URL
            pending = None
        if pending is None:
            pending = self.attach(item, item_fields.source_of(item))
        source = replace(pending.source, body=item_fields.body_of(item))
        if source.status and source.status >= HTTPStatus.BAD_REQUEST:  # the project lets error pages through
            self._give_up(pending, Failed(Reason.HTTP_STATUS, str(source.status)))
            return "skipped"
        if pending.page is None or source.body != pending.source.body:
            try:
                page = await self._converter.convert(source)
            except PageError as error:
                self._give_up(pending, failure_of(error))
                return "error"
            # The walk has gone on from the page as it was fetched, and must do the same after a 304.
            pending.page = replace(page, facts=pending.page.facts) if pending.page else page
        pending.source = source
        pending.is_held = self._is_to_be_held(source, pending.page)
        if not (pending.is_superseded or pending.is_held):
            self._protect_earlier_page(source.url)
            pending.writer = store.begin(source, pending.page)
            if pending.writer is None:
                self._remove(pending)
                return "skipped"
        path = pending.writer.path if pending.writer else store.pages.record(source.url).path
        pending.markdown_is_own = item_fields.has_own_markdown(item)
        item_fields.fill_in(item, source, pending.page, path)
        pending.is_filled_in = True
        return "success"

    def _protect_earlier_page(self, url: str) -> None:
        """Keep what an earlier item has saved for this URL, since the item that replaces it may yet be dropped."""
        if url not in self._shared_urls or url in self._snapshots:
            return
        if snapshot := self._task.open().snapshot(url):
            self._snapshots[url] = snapshot

    def _is_to_be_held(self, source: Source, page: Page) -> bool:
        """Return whether to hold back an external spider's page. A walk decides that before it makes an item."""
        if self._held is None or not self._writes:
            return False
        store = self._task.open()
        record = store.pages.record(source.url)
        if store.run.has_visited(record) and isinstance(record.state, Saved):
            return False  # it would only replace an earlier item of this run
        return store.quarantine.is_wary_of(source, page) and store.refusal(source, page) is None

    def save_held_pages(self) -> None:
        """Write the held pages that the judgement of the run lets through."""
        if not self._held:
            return
        store = self._task.open()
        for record in store.quarantine.release() or ():
            source, page = self._held.get(record.url)
            if writer := store.begin(source, page):
                for write in self._writes:
                    write(writer, page)
                store.commit(writer, page)

    def page_of(self, item: Any) -> Page | None:
        """Return the item's page as the pipelines so far have left it, if it is on its way to being written."""
        pending = self._pending_of(item, is_converted=True)
        if not (pending and pending.page and pending.is_converted):
            return None
        return item_fields.edited(pending.page, item, markdown_is_own=pending.markdown_is_own)

    def set_images(self, item: Any, images: dict[str, str | None]) -> None:
        pending = self._pending_of(item, is_converted=True)
        if pending and pending.page:
            pending.page = replace(pending.page, images=images)

    async def write(self, item: Any, write: Write) -> Result:
        pending = self._pending_of(item, is_converted=True)
        page = self.page_of(item)
        if pending is None or page is None:
            return "skipped"
        store = self._task.open()
        siblings = self._pending_by_url[pending.source.url]
        for earlier in siblings[: siblings.index(pending)]:
            earlier.successors.add(pending)
        try:
            async with self._write_locks.setdefault(pending.source.url, asyncio.Lock()):
                if pending.is_superseded:
                    return "skipped"
                if pending.writer:
                    self._protect_earlier_page(pending.source.url)
                    await store.without_blocking(write, pending.writer, page)
                if write is self._writes[-1]:
                    self._finish(pending, page)
        except OSError as error:
            self._write_failed(pending, error)
            return "error"
        return "success"

    def _finish(self, pending: _PendingItem, page: Page) -> None:
        store = self._task.open()
        if pending.writer:
            store.commit(pending.writer, page)
            self._snapshots.pop(pending.source.url, None)
        elif self._held is not None:
            self._held.put(pending.source, page)
            store.quarantine.hold(pending.source, page)
        self._remove(pending)

    def _write_failed(self, pending: _PendingItem, error: OSError) -> None:
        cause = str(error.strerror or error)
        fault = f"writing to {self._task.open().location} failed: {cause}"
        self._faults.add(fault)
        self._give_up(pending, Failed(Reason.WRITE_FAILED, cause))
        if error.errno in _DISK_IS_UNUSABLE:
            self._faults.abort(fault)

    def leave(self, item: Any, state: LeftOut | Failed) -> None:
        """Note that the item has left the pipelines. The state applies unless its page has one already."""
        pending = self._pending_by_item_id.get(id(item))
        if pending is None and not self._writes and self.takes(item):
            pending = self._pending_of(item, is_converted=True)
        if pending is None:
            if isinstance(state, Failed) and self.takes(item):
                self._offer_again(item_fields.name_of(item))
            return
        page = self.page_of(item)
        if not self._writes and pending.writer and page and state.reason is Reason.NOT_WRITTEN:
            self._finish(pending, page)  # both writers are off, as for a feed alone
        else:
            self._give_up(pending, state)

    def _offer_again(self, url: str) -> None:
        """Keep the next run from taking the page for unchanged, since a pipeline behind the writers has failed."""
        if hash(url) in self._attached_url_hashes and not self._faults.is_stopping:
            store = self._task.open()
            store.distrust(store.pages.record(url))

    def _give_up(self, pending: _PendingItem, state: LeftOut | Failed) -> None:
        """Forget a pending item, and give its URL this state unless another item stands for that URL.

        So dropping a second item for a URL, as a filter for duplicates does, takes nothing from the first.
        """
        url = pending.source.url
        snapshot = self._snapshots.get(url)
        self._remove(pending)
        if self._faults.is_stopping:
            return
        if siblings := self._pending_by_url.get(url):
            for sibling in siblings:
                if not sibling.is_filled_in:
                    sibling.successors.discard(pending)
            return
        if snapshot:
            snapshot.restore()
            return
        store = self._task.open()
        record = store.pages.record(url)
        is_saved = store.run.has_visited(record) and isinstance(record.state, Saved | Held) and record.cached.signature
        if pending.is_superseded or is_saved:
            return
        if pending.writer:
            pending.writer.discard()
        store.settle(pending.source, state)

    def _pending_of(self, item: Any, *, is_converted: bool) -> _PendingItem | None:
        """Return what is known of an item. A pipeline may hand on a copy of it, which is then found by its URL."""
        if pending := self._pending_by_item_id.get(id(item)):
            return pending
        siblings = self._pending_by_url.get(item_fields.name_of(item), ())
        return next((sibling for sibling in siblings if sibling.is_converted == is_converted), None)

    def _remove(self, pending: _PendingItem) -> None:
        url = pending.source.url
        self._pending_by_item_id.pop(id(pending.item), None)
        self._pending_by_url[url].remove(pending)
        if not self._pending_by_url[url]:
            del self._pending_by_url[url]
            self._write_locks.pop(url, None)
            self._snapshots.pop(url, None)
