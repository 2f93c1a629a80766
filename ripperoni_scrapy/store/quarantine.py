"""Hold drastic replacements back until the run has been judged, then quarantine the odd ones, or undo an outage."""

from collections.abc import Callable

from msgspec.structs import replace

from ripperoni_scrapy.classify.passages import Passages, longest_passage, similarity
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.files import digest_of
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import held_path
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.names import Names
from ripperoni_scrapy.store.outages import ALIKE, Judgement, has_dwindled, is_drastic, judge_run, wording_of
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.removals import Removals, delete_files
from ripperoni_scrapy.store.states import NOT_VISITED, Failed, Held, LeftOut, Reason, Saved, explain
from ripperoni_scrapy.store.task_state import Rejection


class Quarantine:
    """`save` stores a record that has its outcome, and tells those who listen for that."""

    def __init__(
        self,
        folder: Folder,
        ledger: Ledger,
        names: Names,
        run: int,
        save: Callable[[PageRecord], None],
        *,
        is_forced: bool,
    ) -> None:
        self._save = save
        self._folder = folder
        self._ledger = ledger
        self._names = names
        self._run = run
        self._is_forced = is_forced

    def is_wary_of(self, source: Source, page: Page) -> bool:
        """Return whether the page differs so much from its copy that it must be held back."""
        record = self._ledger.record(source.url)
        if not (record.copy and record.is_listed):
            return False
        if self._is_forced and not page.facts.says_not_found:
            return False
        return is_drastic(record.cached.facts, page.facts) and record.copy.digest != digest_of(page)

    def hold(self, source: Source, page: Page, response: bytes | None = None) -> None:
        """Hold a page back, leaving its copy and validators. `response` is kept, so it need not be fetched again."""
        if response is not None:
            self._folder.write(held_path(source.url), response)
        record = self._ledger.record(source.url)
        # Some sites fail a request on every page, such as one for the reader's account.
        lacks_content = source.is_incomplete and has_dwindled(record.cached.facts, page.facts)
        state = Held(page.facts, wording_of(page.markdown, source.url), lacks_content)
        self._ledger.save(replace(record.visited(self._run, source), state=state))

    def judge(self, removals: Removals) -> Judgement:
        return Judgement() if self._is_forced else judge_run(removals, self._ledger)

    def release(self) -> list[PageRecord] | None:
        """Quarantine the odd pages, and return the other held ones, to be saved after all. Return None in an outage."""
        removals = Removals(self._ledger, self._run)
        judgement = self.judge(removals)
        if judgement.outage:
            return None
        released = []
        for record in map(self._ledger.record, removals.urls):
            if not (record.copy and isinstance(record.state, Held)):
                continue
            if reason := judgement.odd_pages.get(record.url):
                copy = replace(record.copy, quarantined=Passages(said=record.state.facts.passages.said))
                self._save(replace(record, state=Failed(reason), copy=copy))
            else:
                self._ledger.save(replace(record, state=NOT_VISITED))
                released.append(record)
        return released

    def quarantine_new_pages(self, removals: Removals) -> bool:
        """Take back the new pages that say the same as quarantined ones, and return whether there were any."""
        notices: dict[int, Passages] = {}
        for record in map(self._ledger.record, removals.urls):
            notice = record.copy.quarantined if record.copy else None
            if notice and notice.said and isinstance(record.state, Failed) and record.state.is_quarantine:
                notices[longest_passage(notice)] = notice
        if not notices:
            return False
        count = 0
        for url, _, _ in removals.added:
            record = self._ledger.record(url)
            passages = record.cached.facts.passages
            notice = notices.get(longest_passage(passages))
            if notice and similarity(passages, notice) >= ALIKE:
                delete_files(replace(record, state=Failed(Reason.GROWN_ALIKE)), self._folder, self._names)
                count += 1
        return count > 0

    def take_response(self, url: str) -> bytes | None:
        response = self._folder.read(held_path(url))
        self._folder.delete(held_path(url))
        return response

    def reject(self, removals: Removals, outage: str | None) -> None:
        """Undo the run, so that no page is lost or replaced. New pages go too, since they may well be notices."""
        records = list(map(self._ledger.record, removals.urls))
        at_risk = [record for record in records if isinstance(record.state, Held) or removals.is_newly_lost(record)]
        for record in at_risk:
            cause = "" if isinstance(record.state, Held) else f": {explain(record.state)}"
            self._ledger.save(replace(record, state=Failed(Reason.HELD_BACK, cause)))
        if removals.added:
            for record in self._ledger.records():
                if record.run == self._run and record.state == Saved("new"):
                    delete_files(replace(record, state=LeftOut(Reason.HELD_BACK)), self._folder, self._names)
        if outage:
            fault = f"The mirror was left as it was: {outage}. If that is right, run again with --force."
            self._ledger.state.rejection.set(Rejection(self._run, fault))

    def faults(self) -> list[str]:
        """Return why the run was rejected. That is in the ledger, so that each of a shared run's workers reports it."""
        rejection = self._ledger.state.rejection.get()
        return [rejection.message] if rejection.run == self._run else []
