"""The writing of one page's files, between the claim of its path and the commit of its record."""

import time
from functools import cached_property

from msgspec.structs import replace

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.hashes import full_hash
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store import files
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.history import History
from ripperoni_scrapy.store.layout import SOURCE_SUFFIXES, draft_of, sibling
from ripperoni_scrapy.store.record import Copy, PageRecord
from ripperoni_scrapy.store.states import Change
lazy from ripperoni_scrapy.classify.counters import differ_only_in_counters


class PageWriter:
    """The `write` methods touch only the folder, so they may run in a thread. They raise OSError."""

    def __init__(self, folder: Folder, options: Options, history: History, source: Source, record: PageRecord) -> None:
        assert record.path
        self.source = source
        self.path = record.path
        self.earlier_signature = record.cached.signature
        self._folder = folder
        self._options = options
        self._history = history
        self._before = record.copy
        self._suffixes: set[str] = set()
        self._spared: set[str] = set()
        self._has_new_markdown = False

    def write_markdown(self, page: Page) -> None:
        page = self._steadied(page)
        content = (self._front_matter(page) + page.markdown).encode(errors="replace")
        folder = self._folder
        draft = draft_of(self.path)
        if self._is_users_file(".md", content):
            self._spared.add(".md")
            return
        if self._before and not self._is_same_as(self._before, content):
            self._history.keep(self.path, is_listed=not self._before.is_retired)
        if not self._options.keeps_drafts:
            if self._before:
                folder.delete(draft)  # or it would bring back the old text one day
            self._has_new_markdown = folder.write(self.path, content)
        elif not folder.exists(self.path) or folder.read(draft) != content:
            # Absolute links never dangle, so the file is good to use until the end of the run gives it local ones.
            folder.write(self.path, content)
            folder.write(draft, content)
            self._has_new_markdown = True
        self._suffixes.add(".md")

    def _steadied(self, page: Page) -> Page:
        """Return the page with its earlier Markdown, if no more than a relative time or a view counter has moved."""
        earlier = self._earlier_markdown
        if earlier is None or earlier == page.markdown or not differ_only_in_counters(earlier, page.markdown):
            return page
        return replace(page, markdown=earlier)

    @cached_property
    def _earlier_markdown(self) -> str | None:
        if self._before is None or ".md" not in self._before.suffixes:
            return None
        content = self._folder.read(draft_of(self.path) if self._options.keeps_drafts else self.path)
        return files.split_front_matter(content.decode(errors="replace"))[1] if content else None

    def _is_same_as(self, before: Copy, content: bytes) -> bool:
        present = self._folder.read(draft_of(self.path) if self._options.keeps_drafts else self.path)
        return present == content and not (before.is_retired or before.is_inherited)

    def write_json(self, page: Page) -> None:
        page = self._steadied(page)
        source_hash = None
        if self._options.raw_html:
            kept = files.source_bytes(self.source)
            for_page, for_document = SOURCE_SUFFIXES
            suffix = for_document if self.source.is_document else for_page
            if self._write(suffix, kept):
                source_hash = full_hash(kept)
        self._write(".json", files.json_bytes(self.source, page, self._front_matter(page).count("\n"), source_hash))

    def _write(self, suffix: str, content: bytes) -> bool:
        """Write one of the page's files, or return False if a user's file is in the way."""
        if self._is_users_file(suffix, content):
            self._spared.add(suffix)
            return False
        self._folder.write(sibling(self.path, suffix), content)
        self._suffixes.add(suffix)
        return True

    def _is_users_file(self, suffix: str, content: bytes) -> bool:
        """Return whether a file has that name, and neither the ledger nor the page's JSON shows it to be ours."""
        if self._before is None or suffix in self._before.suffixes:
            return False  # a new page is given a name that no file has
        present = self._folder.read(sibling(self.path, suffix))
        if not present or present == content:
            return False
        saved = files.read_saved(self._folder, sibling(self.path, ".json"))
        if saved is None:
            return True
        return suffix != ".json" and saved.source_hash != full_hash(present)

    def discard(self) -> None:
        """Delete the files of a new page that is not wanted after all."""
        if self._before is not None:
            return  # an earlier copy has a record, by which it is pruned
        for suffix in self._suffixes:
            self._folder.delete(sibling(self.path, suffix))

    def describe(self, page: Page) -> tuple[Copy, Change]:
        """Return what has been written, and how it differs from the copy that was there."""
        page = self._steadied(page)
        before = self._before
        unwritten = set(before.suffixes) - self._suffixes if before else set()
        if self._has_new_markdown:
            for suffix in unwritten.intersection(SOURCE_SUFFIXES):
                self._folder.delete(sibling(self.path, suffix))  # it is no longer this page's source
        left_over = {suffix for suffix in unwritten if self._folder.exists(sibling(self.path, suffix))}
        earlier_images = before.images if before else {}
        copy = Copy(
            suffixes=tuple(sorted(self._suffixes | left_over)),
            digest=files.digest_of(page),
            written=time.time_ns(),
            title=page.title,
            description=page.metadata.get("description"),
            site_name=page.site_name,
            anchors=page.anchors,
            images={url: path or earlier_images.get(url) for url, path in page.images.items()},
            matched_fields=[name for name in self._options.fields if page.data.get(name) not in (None, [])],
            matched_selectors=page.matched_selectors,
            spared=tuple(sorted(self._spared)),
            is_doubtful=page.is_doubtful,
            lacks_panels="absent_panels" in page.extraction,
            is_placeholder=page.is_placeholder,
        )
        if before is None:
            return copy, "new"
        is_same = before.digest in (None, copy.digest) and before.saved_images == copy.saved_images
        is_news = self._has_new_markdown or before.is_retired or before.is_inherited
        return copy, "unchanged" if is_same and not is_news else "changed"

    def _front_matter(self, page: Page) -> str:
        return files.front_matter(self.source.url, page) if self._options.front_matter else ""
