"""At the end of a run: retire the copies that are no longer wanted, and delete them if asked to."""

from __future__ import annotations

from dataclasses import dataclass, field

from msgspec.structs import replace

from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import draft_of, is_saved_image, sibling
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.names import Names
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Duplicate, Failed, Gone, LeftOut, Redirected


@dataclass
class Retirement:
    """Of the pages that this run visited. Other scopes may share the task."""

    copies: int = 0
    unwanted: list[str] = field(default_factory=list)
    lost: int = 0
    """Those of the unwanted that the site no longer has anywhere."""
    inherited: set[str] = field(default_factory=set)
    """Gone, but with a duplicate that takes the files over in the next run."""


def retire(ledger: Ledger, run: int, *, is_complete: bool) -> Retirement:
    """After a complete run, it also forgets old broken links and the like."""
    found = Retirement()
    for record in ledger.records():
        if record.run != run:
            if is_complete and not record.copy and not record.alias_of:
                ledger.delete("pages", record.url)
            continue
        if isinstance(record.state, Duplicate):
            found.inherited.add(record.state.original)
        if record.copy is None:
            continue
        found.copies += 1
        successor = ledger.end_of_aliases(record)
        if _is_unwanted(record, successor, is_complete=is_complete):
            found.unwanted.append(record.url)
            found.lost += isinstance(record.state, Gone | Redirected) and not _has_moved(record, successor)
            if not record.copy.is_retired:
                ledger.save(replace(record, copy=replace(record.copy, is_retired=True)))
    return found


def _is_unwanted(record: PageRecord, successor: PageRecord, *, is_complete: bool) -> bool:
    match record.state:
        case Gone():
            return True
        case LeftOut():
            return record.state.is_unwanted
        case Duplicate():
            return successor.is_listed and successor.url != record.url
        case Redirected(is_permanent=is_permanent):
            if _has_moved(record, successor):
                return True
            # A temporary redirect to some other page, such as a notice, says nothing about this one.
            is_out_of_reach = isinstance(successor.state, Failed) or not (is_complete or successor.is_listed)
            return is_permanent and not is_out_of_reach
    return False


def _has_moved(record: PageRecord, successor: PageRecord) -> bool:
    """Whether the same page is saved at the address that this one leads to."""
    if successor.url == record.url or not (record.copy and successor.copy and successor.is_listed):
        return False
    if record.copy.title and record.copy.title == successor.copy.title:
        return True
    return record.cached.traits.fingerprint.says_the_same(successor.cached.traits.fingerprint)


def prune(found: Retirement, folder: Folder, ledger: Ledger, names: Names) -> str | None:
    """Returns why it refused, if it did."""
    if found.lost * 2 > found.copies:
        return f"{found.lost} of {found.copies} pages are gone, which looks like a fault of the site"
    for record in map(ledger.record, found.unwanted):
        if record.url in found.inherited and isinstance(record.state, Gone):
            continue
        delete_files(record, folder, names)
    in_use = {path for record in ledger.records() if record.copy for path in record.copy.images.values()}
    for path in list(filter(is_saved_image, folder.walk())):
        if path not in in_use:
            folder.delete(path)
    return None


def delete_files(record: PageRecord, folder: Folder, names: Names) -> None:
    assert record.path and record.copy
    for path in (draft_of(record.path), *(sibling(record.path, suffix) for suffix in record.copy.suffixes)):
        folder.delete(path)
    names.release(record)
