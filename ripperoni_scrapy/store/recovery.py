"""Bring a ledger into line with its task's files, when it is new, damaged, or was not the last to write them."""

import re
import secrets
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.passages import passages_of
from ripperoni_scrapy.hashes import full_hash
from ripperoni_scrapy.store.files import read_saved
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import (
    LEDGER_ID,
    MANIFEST,
    SAVED_IMAGE,
    collision_key,
    draft_of,
    may_be_path_of,
    sibling,
    stem_for,
)
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.manifest import read_manifest
from ripperoni_scrapy.store.record import Cached, Copy, PageRecord
from ripperoni_scrapy.urls import host_of

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n+", re.DOTALL)


class FoundPage(NamedTuple):
    url: str
    path: str
    copy: Copy


def reconcile(folder: Folder, ledger: Ledger) -> None:
    """Correct the ledger by the files. What it knows beyond them, such as validators, stays where the two agree."""
    # A cache or a backup brings the state folder back as a whole, so one witness has to lie outside it.
    manifest_hash = full_hash(folder.read(MANIFEST) or b"")
    was_last_writer = ledger.state.ledger_id.get().encode() == folder.read(LEDGER_ID)
    if was_last_writer and ledger.state.manifest_hash.get() == manifest_hash:
        return
    found = set()
    for page in pages_in(folder):
        if page.path not in found:
            found.add(page.path)
            _register(page, folder, ledger)
    for record in ledger.records():
        if record.path and record.copy and record.path not in found and not folder.exists(record.path):
            ledger.save(replace(record, copy=None, cached=Cached()))
    _retire_as_in_manifest(folder, ledger)
    ledger.state.manifest_hash.set(manifest_hash)


def _retire_as_in_manifest(folder: Folder, ledger: Ledger) -> None:
    """Retire the copies that the manifest marks so. In a clone, their loss must not be news again, or an outage."""
    for entry in read_manifest(folder):
        record = ledger.record(entry.url)
        if entry.retired and record.copy and record.is_listed and record.path == entry.path:
            ledger.save(replace(record, copy=replace(record.copy, is_retired=True, is_missed=True)))


def sign(folder: Folder, ledger: Ledger) -> None:
    """Note that this ledger, as it is now, is the one that writes to the folder."""
    identifier = secrets.token_hex(8)
    folder.write(LEDGER_ID, identifier.encode())
    ledger.state.ledger_id.set(identifier)


def pages_in(folder: Folder) -> Iterator[FoundPage]:
    """Yield each page that we wrote."""
    markdown_files = set()
    for path in folder.walk():
        if path.endswith(".md"):
            markdown_files.add(path)
        elif path.endswith(".json") and (saved := read_saved(folder, path)):
            copy = Copy(
                (".md", ".json"), saved.digest, title=saved.title, description=saved.metadata.get("description")
            )
            yield FoundPage(saved.url, path.removesuffix(".json") + ".md", copy)
    for entry in read_manifest(folder):  # all there is when the JSON writer is off
        if entry.path and entry.path in markdown_files:
            yield FoundPage(entry.url, entry.path, Copy((".md",)))


def _register(page: FoundPage, folder: Folder, ledger: Ledger) -> None:
    record = ledger.record(page.url)
    if record.path != page.path and not may_be_path_of(page.url, page.path):
        return  # a copy that the user has made
    if record.path not in (None, page.path) and folder.exists(sibling(record.path, ".json")):
        return  # an earlier release could save a page twice
    if record.path != page.path:
        _transfer_path(page, ledger)
        ledger.save(_as_found(record, page, folder))
    elif record.copy and record.copy.digest is None:  # it has just been migrated
        ledger.save(replace(record, copy=replace(record.copy, digest=page.copy.digest)))
    elif record.copy and page.copy.digest not in (None, record.copy.digest):
        folder.delete(draft_of(page.path))  # or it would bring back the old text
        ledger.save(_as_found(record, page, folder))
    if not ledger.state.first_host.get() and page.path.startswith(stem_for(page.url, host_of(page.url))):
        ledger.state.first_host.set(host_of(page.url))


def _as_found(record: PageRecord, page: FoundPage, folder: Folder) -> PageRecord:
    markdown = (folder.read(page.path) or b"").decode(errors="replace")
    known_suffixes = record.copy.suffixes if record.copy else ()
    suffixes = tuple(sorted({*page.copy.suffixes, *known_suffixes}))
    copy = replace(page.copy, suffixes=suffixes, images={path: path for path in SAVED_IMAGE.findall(markdown)})
    record = replace(record, path=page.path, copy=copy)
    return replace(record, cached=Cached(facts=facts_from_files(record, folder)))


def facts_from_files(record: PageRecord, folder: Folder) -> PageFacts:
    """Read what a page's copy says. Where its links lead is known again once it has been fetched."""
    if not (record.path and record.copy):
        return PageFacts()
    content = folder.read(draft_of(record.path)) or folder.read(record.path)
    if content is None:
        return PageFacts()
    markdown = _FRONT_MATTER.sub("", content.decode(errors="replace"))
    title = record.copy.title or ""
    return PageFacts(title=title, passages=passages_of(markdown, record.url, title))


def _transfer_path(page: FoundPage, ledger: Ledger) -> None:
    key = collision_key(page.path)
    owner = ledger.record(ledger.get("paths", key) or page.url)
    if owner.url != page.url and owner.path == page.path:
        ledger.save(replace(owner, path=None, copy=None))
    ledger.put("paths", key, page.url)
