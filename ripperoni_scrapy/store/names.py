"""Which URL owns which path. A page keeps its name for as long as it has files."""

from itertools import count

from msgspec.structs import replace

from ripperoni_scrapy.classify.addresses import index_aliases
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.files import read_saved_url
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import PAGE_SUFFIXES, collision_key, stem_for
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Gone
from ripperoni_scrapy.urls import host_of


class Names:
    def __init__(self, folder: Folder, ledger: Ledger, run: int) -> None:
        self._folder = folder
        self._ledger = ledger
        self._run = run
        self._first_host: str | None = None

    def set_first_host(self, url: str) -> str:
        """Set the first host unless there is one, and return it. Its pages are at the top, and others in subfolders."""
        if self._first_host is None:
            self._first_host = self._ledger.state.first_host.set_once(host_of(url))
        return self._first_host

    def move_first_host(self, old_url: str, new_url: str) -> None:
        """Let the pages of a site's new host take over the files of its old one, if those are at the top."""
        if host_of(old_url) != host_of(new_url) and self._ledger.state.first_host.get() == host_of(old_url):
            self._ledger.state.former_host.set(host_of(old_url))
            self._ledger.state.first_host.set(host_of(new_url))
            self._first_host = None

    def claim(self, record: PageRecord) -> PageRecord:
        """Return the record with a path of its own, and with the copy that is there if that is the same page's."""
        wanted = stem_for(record.url, self.set_first_host(record.url))
        # A Markdown file gets its own name if that is free, unless it was once saved under the longer one.
        prefers_own_name = wanted.endswith(".md") and not self._folder.exists(f"{wanted}.md")
        if prefers_own_name and (claimed := self._take(wanted.removesuffix(".md"), record)):
            return claimed
        for attempt in count():
            stem = f"{wanted}-{short_hash(f'{record.url} {attempt}', 6)}" if attempt else wanted
            if claimed := self._take(stem, record):
                return claimed
        raise AssertionError("the attempts never run out")

    def owner_of_name(self, url: str) -> str | None:
        """Return the URL that has the name which this one would get."""
        return self._ledger.get("paths", collision_key(stem_for(url, self.set_first_host(url)) + ".md"))

    def free(self, record: PageRecord) -> None:
        """Free the name of a page whose files have been deleted."""
        assert record.path
        self._ledger.save(replace(record, path=None, copy=None))
        self._ledger.delete("paths", collision_key(record.path))

    def _take(self, stem: str, record: PageRecord) -> PageRecord | None:
        path = f"{stem}.md"
        key = collision_key(path)
        has_files = any(self._folder.exists(stem + suffix) for suffix in PAGE_SUFFIXES)
        if has_files and not self._ledger.get("paths", key) and read_saved_url(self._folder, path) != record.url:
            return None  # somebody else's file
        owner_url = self._ledger.put_first("paths", key, record.url)
        if owner_url == record.url:
            return replace(record, path=path)
        owner = self._ledger.record(owner_url)
        if owner.path != path or not self._is_successor(record, owner):
            return None
        self._ledger.save(replace(owner, path=None, copy=None))
        self._ledger.put("paths", key, record.url)
        inherited = replace(owner.copy, is_inherited=True) if owner.copy else None
        return replace(record, path=path, copy=inherited)

    def _is_successor(self, record: PageRecord, owner: PageRecord) -> bool:
        """Return whether the record is the owner's page at a new address, as after a move to https."""
        if owner.alias_of == record.url:
            return True
        if isinstance(owner.state, Gone):
            was_alias = record.alias_of == owner.url or owner.url in index_aliases(record.url)
            if was_alias or record.cached.facts.says_the_same(owner.cached.facts):
                return True
        is_same_host = host_of(owner.url) in (host_of(record.url), self._ledger.state.former_host.get())
        is_same_address = is_same_host and _path_of(owner.url) == _path_of(record.url)
        return is_same_address and owner.run != self._run


def _path_of(url: str) -> str:
    return url.split("/", 3)[-1]
