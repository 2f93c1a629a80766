"""`Store`: it opens a task, takes pages and states, and ends with a report."""

import asyncio
import time
from collections.abc import Callable, Container, Iterator
from enum import Enum, auto
from itertools import filterfalse
from typing import Any

from msgspec.structs import replace

from ripperoni_scrapy.classify.addresses import index_aliases
from ripperoni_scrapy.classify.editions import other_editions
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.rules import Rule
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store import files, jobs, recovery
from ripperoni_scrapy.store.events import events_of_run
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.history import Event, History
from ripperoni_scrapy.store.jobs import Job
from ripperoni_scrapy.store.layout import HELD, SOURCE_SUFFIXES, draft_of, held_path, replay_path, sibling
from ripperoni_scrapy.store.ledger import Ledger, Records
from ripperoni_scrapy.store.manifest import write_manifest
from ripperoni_scrapy.store.migration import migrate
from ripperoni_scrapy.store.names import Names
from ripperoni_scrapy.store.outages import note_logins
from ripperoni_scrapy.store.outputs import Export, Outputs
from ripperoni_scrapy.store.quarantine import Quarantine
from ripperoni_scrapy.store.record import Cached, PageRecord
from ripperoni_scrapy.store.removals import Removals, delete_files, prune
from ripperoni_scrapy.store.report import Report
from ripperoni_scrapy.store.runs import RunLog
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.snapshot import Snapshot
from ripperoni_scrapy.store.states import (
    CHANGES,
    GONE_STATUSES,
    NOT_VISITED,
    SCAN,
    WAITING,
    Duplicate,
    Failed,
    Gone,
    LeftOut,
    Omitted,
    Reason,
    Redirected,
    Saved,
    State,
    Waiting,
    is_judged,
)
from ripperoni_scrapy.store.task_state import Move
from ripperoni_scrapy.store.writer import PageWriter

_SHORTEST_LOADED_PAGE = 150


class Ending(Enum):
    COMPLETE = auto()
    """Every page that the site has was asked for."""
    PARTIAL = auto()
    """The run is over, but says nothing about the pages that it did not visit."""
    START_FAILED = auto()
    """The run is over without having seen the site."""
    CUT_SHORT = auto()
    """It stopped in good order, and the next run goes on with it."""
    BROKEN = auto()
    """It was interrupted, or could not go on. The next run does."""


class Store:
    """`start` tells apart the crawls that share a task. An offline run converts again what they have fetched."""

    def __init__(
        self,
        folder: Folder,
        ledger: Ledger,
        options: Options,
        signature: Signature,
        *,
        start: str = "",
        is_offline: bool = False,
        resume: bool = False,
        is_under_way: bool = False,
    ) -> None:
        self._folder = folder
        self._ledger = ledger
        self._options = options
        self._signature = signature
        self._is_offline = is_offline
        self._history = History(folder)
        self._opened = time.monotonic()
        self._replaced: dict[str, str | None] = {}
        """This has the digests of the copies that this run has changed."""
        self._events: list[Event] = []
        self._spared: list[str] = []
        self._observers: list[Callable[[PageRecord], None]] = []
        self.is_accepted = False

        migrate(ledger, folder)
        recovery.reconcile(folder, ledger)
        self.pages: Records = ledger
        self.state = ledger.state
        self.run = RunLog(self.state, start, resume=resume, is_under_way=is_under_way)
        is_joining = is_under_way and self.run.is_resumed
        if not is_joining:
            recovery.sign(folder, ledger)
        self._names = Names(folder, ledger, self.run.number)
        self.quarantine = Quarantine(folder, ledger, self._names, self.run.number, self._save, is_forced=options.force)

    @property
    def location(self) -> str:
        return self._folder.location

    def on_outcome(self, observer: Callable[[PageRecord], None]) -> None:
        """Have the observer called with each record whose files and state are in place.

        A page's outcome may be settled by an item pipeline, long after the call that began it has returned.
        """
        self._observers.append(observer)

    async def without_blocking[Result](self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call something that reads or writes the task's files: at once if they are local, else in a thread."""
        if self._folder.is_remote:
            return await asyncio.to_thread(function, *arguments)
        return function(*arguments)

    # What is there.

    def visited(self) -> Iterator[PageRecord]:
        """Yield the records to which this run has given a state."""
        return filter(self.run.has_visited, self._ledger.records())

    def read_fields(self, record: PageRecord) -> dict[str, Any]:
        """Return a saved page as a feed has it."""
        assert record.path
        return files.read_fields(self._folder, record.path)

    def read_source(self, record: PageRecord) -> bytes | None:
        """Return the source that RIPPERONI_RAW_HTML has kept of a saved page."""
        assert record.path and record.copy
        for suffix in SOURCE_SUFFIXES:
            if suffix not in record.copy.spared and (body := self._folder.read(sibling(record.path, suffix))):
                return body
        return None

    def is_current(self, record: PageRecord) -> bool:
        """Return whether what is saved is what converting the same response again would give."""
        if record.cached.signature != str(self._signature):
            return False
        if record.state == SCAN:
            return True
        if isinstance(record.state, Duplicate) and record.state.rule is Rule.DUPLICATE:
            return self._is_still_duplicate(record, self._ledger.record(record.state.original))
        if isinstance(record.state, Duplicate | Omitted | Waiting):
            return is_judged(record.state)  # each run's review judges it anew by its facts
        if not (record.path and record.copy):
            return False
        if record.copy.is_retired or None in record.copy.images.values():
            return False
        if not all(self._folder.exists(sibling(record.path, suffix)) for suffix in record.copy.spared):
            return False  # the user has made room for our own file
        paths = [sibling(record.path, suffix) for suffix in record.copy.suffixes]
        if self._options.keeps_drafts and ".md" in record.copy.suffixes:
            paths.append(draft_of(record.path))
        return all(map(self._folder.exists, [*paths, *record.copy.saved_images.values()]))

    def _is_still_duplicate(self, record: PageRecord, original: PageRecord) -> bool:
        has_same_text = original.cached.facts.says_the_same(record.cached.facts)
        return has_same_text and original.is_listed and not isinstance(original.state, Gone | Redirected)

    def refusal(self, source: Source, page: Page) -> LeftOut | Failed | None:
        """Return why the page must not be saved, least of all over a good copy, or None if it may be."""
        if page.placeholder == "challenge":
            return Failed(Reason.CHALLENGE)
        if page.placeholder == "blank shell" and source.rendered:
            return Failed(Reason.NOTHING_RENDERED)
        if page.placeholder in ("blank shell", "shell") and not source.rendered:
            return Failed(Reason.NOT_RENDERED)
        is_stub = source.is_incomplete and len(page.markdown) < _SHORTEST_LOADED_PAGE and not self._options.force
        if is_stub and not self._ledger.record(source.url).is_listed:  # one that would replace a copy is held back
            return Failed(Reason.NOT_LOADED)
        if page.markdown and not page.is_placeholder:
            return None
        copy = self._ledger.record(source.url).copy
        if copy is None and "missing_pages" in page.extraction:
            return SCAN
        if copy is None:
            return None if page.markdown else LeftOut(Reason.EMPTY)
        # A page that was a login form, or hollow, from the start is just that.
        was_placeholder = copy.is_placeholder or copy.digest == files.digest_of(page)
        if page.markdown and was_placeholder:
            return None
        return Failed(Reason.LOGIN_FORM if page.placeholder == "login" else Reason.EMPTIED)

    # The task's starts.

    def job_of(self, start: str) -> Job | None:
        return jobs.read_jobs(self._folder).get(start)

    def remember(self, job: Job) -> None:
        jobs.remember(self._folder, job)

    def set_first_host(self, url: str) -> None:
        """Put the pages of this URL's host at the top of the folder, unless those of another host are there."""
        self._names.set_first_host(url)

    def note_move(self, start: str, move: Move) -> None:
        self.state.add_move(start, move)
        if move.start == start and not self.run.other_starts():
            self._names.move_first_host(move.prefix, move.target)

    def prefixes_of_others(self, but: Container[str] = ()) -> list[str]:
        """Return the scopes of the task's other starts."""
        prefixes = (self.state.start(start).get().prefix for start in self.run.other_starts() if start not in but)
        return list(filter(None, prefixes))

    def drop_start(self, start: str, successor: str | None = None) -> None:
        """Take a start out of the task. Its pages stay as they are, and are the successor's if it has one."""
        self.run.drop_start(start, successor)
        self.state.start(start).delete()
        self.state.sitemap_dates(start).delete()
        jobs.forget(self._folder, start)

    # Files other than a page's own.

    def write_image(self, path: str, content: bytes) -> None:
        self._folder.write(path, content)

    def write_replay(self, url: str, content: bytes) -> None:
        self._folder.write(replay_path(url), content)

    def read_replay(self, url: str) -> bytes | None:
        return self._folder.read(replay_path(url))

    # Taking pages and states.

    def save(self, source: Source, page: Page) -> None:
        """Begin, write and commit a page in one go."""
        if writer := self.begin(source, page):
            writer.write_markdown(page)
            writer.write_json(page)
            self.commit(writer, page)

    def begin(self, source: Source, page: Page) -> PageWriter | None:
        """Claim a path for the page, or settle it if it is not to be written."""
        if refusal := self.refusal(source, page):
            self.settle(source, refusal, page if refusal == SCAN else None)
            return None
        record = self._ledger.record(source.url)
        original = self._original_of(record, page.facts) if record.path is None else None
        if original:
            self.settle(source, Duplicate(original), page)
            return None
        with self._ledger.together():
            if not record.path:
                record = self._names.claim(record)
            # Without its signature, a crash from here on means doing the page again. The passages are for a
            # duplicate that arrives in the meantime.
            facts = PageFacts(title=page.facts.title, passages=page.facts.passages)
            self._ledger.save(replace(record, cached=Cached(facts=facts)))
        return PageWriter(self._folder, self._options, self._history, source, record)

    def snapshot(self, url: str) -> Snapshot | None:
        """Return a snapshot of the page, if this run has saved it."""
        record = self._ledger.record(url)
        if self.run.has_visited(record) and isinstance(record.state, Saved) and record.cached.signature:
            return Snapshot(self._folder, self._ledger, record)
        return None

    def _original_of(self, record: PageRecord, facts: PageFacts) -> str | None:
        """Return a URL that has the same content and wants the same name, as `/a/` does for `/a/index.html`."""
        urls = dict.fromkeys((*index_aliases(record.url), self._names.owner_of_name(record.url) or record.url))
        for other in map(self._ledger.record, urls):
            is_retired = other.copy is not None and other.copy.is_retired
            if other.path is None or is_retired or isinstance(other.state, Gone | Redirected | Duplicate | Omitted):
                continue
            has_changed = not record.cached.facts.says_the_same(facts)
            will_change_too = has_changed and record.alias_of == other.url and other.run != self.run.number
            if will_change_too or other.cached.facts.says_the_same(facts):
                return other.url
        return None

    def commit(self, writer: PageWriter, page: Page) -> None:
        """Record a page as saved, once its files are in place."""
        copy, change = writer.describe(page)
        source = writer.source
        record = self._ledger.record(source.url)
        if source.url in self._replaced and self._replaced[source.url] == copy.digest:
            # Of several pages for one URL, the last has put back what was there before the run.
            record = replace(record, state=NOT_VISITED)
            change = "unchanged"
        elif (
            change == "changed" and record.copy and record.copy.digest != copy.digest and record.run != self.run.number
        ):
            self._replaced[source.url] = record.copy.digest
        self._put(record, source, Saved(change), copy=copy, cached=self._cached(source, page, writer.earlier_signature))

    def confirm(self, source: Source, record: PageRecord) -> None:
        """Record that the source is as it was when converted. A redeployed site may have new validators for it."""
        cached = replace(record.cached, validators=source.validators) if source.validators.body_hash else record.cached
        is_left_out = isinstance(record.state, Duplicate | Omitted | Waiting) or record.state == SCAN
        state = record.state if is_left_out else Saved("unchanged")
        copy = replace(record.copy, is_missed=False, quarantined=None) if record.copy else None
        self._put(record, source, state, cached=cached, copy=copy)

    def settle(self, source: Source, state: State, page: Page | None = None) -> None:
        """Give a URL that is not saved its state. Any earlier copy stays as it is."""
        record = self._ledger.record(source.url)
        is_worth_caching = isinstance(state, Duplicate) or state == SCAN
        if is_worth_caching and page:
            record = replace(record, cached=self._cached(source, page))
        elif isinstance(state, LeftOut) and page:
            record = replace(record, cached=Cached(facts=page.facts))  # a resumed run goes on from its links
        elif isinstance(state, Failed) and source.status in GONE_STATUSES:
            if record.copy:
                state = Gone(state.reason, state.detail, self._is_loss_news(record))
        elif isinstance(state, Failed):
            state = replace(state, alias_of=record.alias_of)
        self._put(record, source, state)

    def _is_loss_news(self, record: PageRecord) -> bool:
        if record.is_listed:
            return True
        return isinstance(record.state, Gone) and record.state.is_news and self.run.is_unreported(record)

    def wait(self, source: Source, page: Page, response: bytes) -> None:
        """Put the page aside until the others have arrived. `response` is kept, so it need not be fetched again."""
        self._folder.write(held_path(source.url), response)
        record = replace(self._ledger.record(source.url), state=WAITING, cached=self._cached(source, page))
        self._ledger.save(record.visited(self.run.number, source))

    def release(self, record: PageRecord) -> None:
        """Clear the state of a page that is to be saved after all."""
        self.distrust(replace(record, state=NOT_VISITED))

    def demote(self, record: PageRecord, state: Duplicate | Omitted) -> None:
        """Leave out a page that has arrived. If this run has saved it and nobody has been told of it, its files go."""
        if record.state == Saved("new"):
            delete_files(record, self._folder, self._names)
        self.settle(Source(record.url, status=record.status, depth=record.depth), state)

    def count_unrecorded(self, url: str, count: int) -> None:
        """Note with a URL that was never requested how many more of its family have no record."""
        record = self._ledger.record(url)
        if isinstance(record.state, Omitted):
            self._ledger.save(replace(record, state=replace(record.state, more=count)))

    def distrust(self, record: PageRecord) -> None:
        """Have the URL fetched and converted afresh."""
        self._ledger.save(replace(record, cached=Cached(facts=record.cached.facts)))

    def _cached(self, source: Source, page: Page, earlier_signature: str = "") -> Cached:
        signature = self._signature
        if self._is_offline:
            signature = signature._replace(fetching=Signature.parse(earlier_signature).fetching)
        return Cached(str(signature), source.validators, page.facts)

    def _put(self, record: PageRecord, source: Source, state: State, **changes: object) -> None:
        if isinstance(state, Saved) and isinstance(record.state, Saved) and self.run.is_unreported(record):
            state = Saved(min(state.change, record.state.change, key=CHANGES.index))
        self._save(replace(record.visited(self.run.number, source), state=state, **changes))

    def _save(self, record: PageRecord) -> None:
        self._ledger.save(record)
        for observer in self._observers:
            observer(record)

    # The end.

    def finish(self, ending: Ending, export: Export) -> Report:
        """Bring the whole task up to date with its records. `export` writes the outputs that depend on all of them."""
        if not self._ledger.is_whole():
            raise StorageError("part of the ledger was lost during the run; the next run rebuilds it from the files")
        is_over = ending not in (Ending.CUT_SHORT, Ending.BROKEN)
        if ending is not Ending.BROKEN:
            removals = Removals(self._ledger, self.run.number)
            outage = self.quarantine.judge(removals).outage
            self.is_accepted = outage is None and ending is not Ending.START_FAILED
            if self.is_accepted:
                self._accept(removals, ending, export)
            elif is_over:
                self.quarantine.reject(removals, outage)
        latest_runs = self.run.claim_start(is_offline=self._is_offline, has_failed=ending is Ending.START_FAILED)
        write_manifest(self._folder, self._ledger, latest_runs)
        if is_over:
            self._folder.delete_tree(HELD)
            self._folder.sweep()
            self.run.mark_finished(is_accepted=self.is_accepted)
        elif ending is Ending.CUT_SHORT:
            self.run.mark_cut_short()
        return self.report()

    def _accept(self, removals: Removals, ending: Ending, export: Export) -> None:
        if self.quarantine.quarantine_new_pages(removals):
            removals = Removals(self._ledger, self.run.number)
        note_logins(removals, self._ledger)
        unwanted = removals.retire(self._history)
        unwanted += [url for url in removals.retired_earlier if not self._belongs_to_another_start(url)]
        events = events_of_run(removals, self._ledger, self._history)
        if ending is Ending.COMPLETE:
            for url in filterfalse(self._belongs_to_another_start, removals.forgotten):
                self._ledger.delete("pages", url)
            if self._options.prune:
                prune(unwanted, removals, self._folder, self._ledger, self._names)
        outputs = Outputs(self._folder, self._ledger, self._history, self.run.number)
        export(outputs, self._options)
        self._spared = outputs.spared
        if ending is not Ending.CUT_SHORT:
            told = {event.path for event in events}
            relinked = [event for event in outputs.relinked if event.path not in told]
            self._history.record(events + relinked, self._options.chunk_size)
            self._events = events if removals.copies else []  # all of a first run is news

    def _belongs_to_another_start(self, url: str) -> bool:
        return self.run.belongs_to_another_start(self._ledger.record(url))

    def report(self) -> Report:
        report = Report(self._folder.location, faults=self.quarantine.faults(), events=self._events)
        report.spared += self._spared
        editions = []
        for record in self._ledger.records():
            if record.run == self.run.number:
                report.add(record)
                if record.is_listed:
                    editions.append(record.edition)
        report.of_other_editions = sorted(other_editions(editions, jobs.read_jobs(self._folder)))
        report.faults += report.faults_of_spared_files()
        report.seconds = time.monotonic() - self._opened
        return report
