"""At the end of a run: retire the copies that are no longer wanted, and delete them if asked to."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.history import History
from ripperoni_scrapy.store.layout import draft_of, is_saved_image, replay_path, sibling
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.names import Names
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Duplicate, Failed, Gone, LeftOut, Omitted, Reason, Redirected, Saved

_MOST_WITH_ONE_TITLE = 2
"""A title shows a move only if no more pages have it than the old one and the new one."""


class Removals:
    """This finds the pages with a copy that a run visited and did not save, and those that it added or changed."""

    def __init__(self, ledger: Ledger, run: int) -> None:
        self._ledger = ledger
        self._run = run
        self.copies = 0
        """This many of the visited pages were listed before the run."""
        self.added: list[tuple[str, str, str | None]] = []
        """This has the URL, path and title of each new page."""
        self.changed: list[str] = []
        self.start_pages: list[str] = []
        self.urls: list[str] = []
        """The run visited these pages, which have a copy, and did not save them."""
        self.forgotten: list[str] = []
        """These are old broken links and the like, which the run did not meet."""
        self.retired_earlier: list[str] = []
        """These retired pages still have their files, and were not due to be checked."""
        self.inherited: set[str] = set()
        """These are the originals of duplicates. If one is gone, its duplicate takes the files over in the next run."""
        self._titles: Counter[int] = Counter()
        for record in ledger.records():
            self._note(record)

    def _note(self, record: PageRecord) -> None:
        if record.run != self._run:
            if not record.copy and not record.alias_of:
                self.forgotten.append(record.url)
            elif record.copy and record.copy.is_retired and _has_left(record):
                self.retired_earlier.append(record.url)
            return
        if isinstance(record.state, Duplicate):
            self.inherited.add(record.state.original)
        if record.copy and record.path:
            is_new = record.state == Saved("new")
            if is_new:
                self.added.append((record.url, record.path, record.copy.title))
            elif record.state == Saved("changed"):
                self.changed.append(record.url)
            if record.is_listed and not is_new:
                self.copies += 1
            if record.depth == 0:
                self.start_pages.append(record.url)
            self._titles[hash(record.copy.title)] += 1
            if not isinstance(record.state, Saved):
                self.urls.append(record.url)

    def is_newly_lost(self, record: PageRecord) -> bool:
        """Return whether the site had the page in the last good run, and now has it nowhere."""
        if not record.copy or record.copy.is_retired or record.copy.is_missed:
            return False
        if isinstance(record.state, Duplicate | Omitted):
            return not self.is_covered(record)
        if isinstance(record.state, LeftOut):
            return record.state.reason is Reason.NOT_HTML
        return isinstance(record.state, Gone | Redirected) and not self.has_moved(record)

    def unreached_from(self, records: Iterable[PageRecord]) -> int:
        """Count the saved pages that these used to lead to, by any number of links, and that the run did not visit."""
        unreached: set[str] = set()
        links = [url for record in records for url in record.cached.facts.links]
        while links:
            url = links.pop()
            if url in unreached:
                continue
            record = self._ledger.record(url)
            if record.is_listed and record.run != self._run:
                unreached.add(url)
                links += record.cached.facts.links
        return len(unreached)

    def is_covered(self, record: PageRecord) -> bool:
        """Return whether pages that stay hold the text of this one."""
        if isinstance(record.state, Duplicate):
            original = self._ledger.end_of_aliases(record)
            return record.state.rule.meaning.proves_coverage and original.url != record.url and original.is_listed
        return isinstance(record.state, Omitted) and record.state.rule.meaning.proves_coverage

    def may_be_deleted(self, record: PageRecord) -> bool:
        """Return whether the files of a retired page may go. A verdict on a page is no reason to lose its text."""
        if isinstance(record.state, Duplicate | Omitted):
            return self.is_covered(record)
        # The duplicate of a page that is gone takes its files over in the next run.
        return not (record.url in self.inherited and isinstance(record.state, Gone))

    def is_unwanted(self, record: PageRecord) -> bool:
        hops = list(self._ledger.aliases_from(record))
        if record.url in (hop.url for hop in hops[1:]):
            return False  # aliases in a circle leave no other copy
        match record.state:
            case Gone() | Omitted():
                return True
            case LeftOut():
                return record.state.is_unwanted
            case Duplicate():
                return hops[-1].is_listed
            case Redirected():
                return self.has_moved(record) or self._has_left_for_good(hops)
        return False

    def _has_left_for_good(self, hops: list[PageRecord]) -> bool:
        """Return whether a page redirects for good. A temporary redirect, as to a notice, says nothing about it."""
        redirects = [hop.state for hop in hops if isinstance(hop.state, Redirected)]
        if not all(redirect.is_permanent for redirect in redirects):
            return False
        if redirects[-1].leaves_scope:
            return True
        end = hops[-1]
        return end.run == self._run and not isinstance(end.state, Failed)

    def has_moved(self, record: PageRecord) -> bool:
        """Return whether the same page is saved at the address that this one leads to."""
        successor = self._ledger.end_of_aliases(record)
        if successor.url == record.url:
            return False
        if not (record.copy and successor.copy and successor.is_listed):
            return False
        title = record.copy.title
        if title and title == successor.copy.title and self._titles[hash(title)] <= _MOST_WITH_ONE_TITLE:
            return True
        return record.cached.facts.says_the_same(successor.cached.facts)

    def retire(self, history: History) -> list[str]:
        """Retire the unwanted copies, mark the lost ones as missed, and return the URLs of all the unwanted ones."""
        records = list(map(self._ledger.record, self.urls))
        verdicts = [(self.is_unwanted(record), self.is_newly_lost(record)) for record in records]
        for record, (is_unwanted, is_lost) in zip(records, verdicts, strict=True):
            if is_unwanted and record.is_listed and record.path:
                history.keep(record.path)
            if record.copy and (is_unwanted or is_lost):
                copy = replace(record.copy, is_retired=is_unwanted or record.copy.is_retired, is_missed=True)
                if is_unwanted and record.is_listed:
                    copy = replace(copy, retired_in=self._run)
                self._ledger.save(replace(record, copy=copy))
        return [record.url for record, (is_unwanted, _) in zip(records, verdicts, strict=True) if is_unwanted]


def _has_left(record: PageRecord) -> bool:
    return isinstance(record.state, Gone | Redirected) or record.state == LeftOut(Reason.FORGOTTEN)


def prune(urls: list[str], removals: Removals, folder: Folder, ledger: Ledger, names: Names) -> None:
    for record in map(ledger.record, urls):
        if removals.may_be_deleted(record):
            delete_files(record, folder, names)
    in_use = {path for record in ledger.records() if record.copy for path in record.copy.images.values()}
    for path in list(filter(is_saved_image, folder.walk())):
        if path not in in_use:
            folder.delete(path)


def delete_files(record: PageRecord, folder: Folder, names: Names) -> None:
    assert record.path and record.copy
    files = [sibling(record.path, suffix) for suffix in record.copy.suffixes]
    for path in (draft_of(record.path), replay_path(record.url), *files):
        folder.delete(path)
    names.free(record)
