"""Hold drastic replacements back until the run has been judged, and undo a run that was a bad night at the site."""

from msgspec.structs import replace

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.store.bad_night import find_suspicion, has_dwindled, is_drastic, wording_of
from ripperoni_scrapy.store.files import digest_of
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import held_path
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.names import Names
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.retirement import Departures, delete_files
from ripperoni_scrapy.store.states import NOT_VISITED, Failed, Held, LeftOut, Reason, Saved, explain


class Guard:
    def __init__(self, folder: Folder, ledger: Ledger, names: Names, run: int, *, is_forced: bool) -> None:
        self._folder, self._ledger, self._names, self._run, self._is_forced = folder, ledger, names, run, is_forced

    def is_wary_of(self, source: Source, page: Page) -> bool:
        record = self._ledger.record(source.url)
        if not (record.copy and record.is_listed) or (self._is_forced and not page.facts.says_not_found):
            return False
        return is_drastic(record.cached.facts, page.facts) and record.copy.digest != digest_of(page)

    def hold(self, source: Source, page: Page, response: bytes) -> None:
        """The copy and its validators stay. `response` is kept, so that the page need not be fetched again."""
        self._folder.write(held_path(source.url), response)
        record = self._ledger.record(source.url)
        # Some sites fail a request on every page, such as one for the reader's account.
        lacks_content = source.is_incomplete and has_dwindled(record.cached.facts, page.facts)
        state = Held(page.facts, wording_of(page.markdown, source.url), lacks_content)
        self._ledger.save(replace(record.visited(self._run, source), state=state))

    def suspicion(self, departures: Departures) -> str | None:
        return None if self._is_forced else find_suspicion(departures, self._ledger)

    def release(self) -> list[PageRecord] | None:
        """When all has arrived: the held pages, to be saved after all. None if the run looks like a bad night."""
        departures = Departures(self._ledger, self._run)
        if self.suspicion(departures):
            return None
        held = [record for record in map(self._ledger.record, departures.urls) if isinstance(record.state, Held)]
        for record in held:
            self._ledger.save(replace(record, state=NOT_VISITED))
        return held

    def take_response(self, url: str) -> bytes | None:
        response = self._folder.read(held_path(url))
        self._folder.delete(held_path(url))
        return response

    def reject(self, departures: Departures, suspicion: str | None) -> None:
        """No page is lost or replaced, and what is new may well be a notice."""
        records = list(map(self._ledger.record, departures.urls))
        for record in [
            record for record in records if isinstance(record.state, Held) or departures.is_newly_lost(record)
        ]:
            cause = "" if isinstance(record.state, Held) else f": {explain(record.state)}"
            self._ledger.save(replace(record, state=Failed(Reason.HELD_BACK, cause)))
        for record in self._ledger.records() if departures.added else ():
            if record.run == self._run and record.state == Saved("new"):
                delete_files(replace(record, state=LeftOut(Reason.HELD_BACK)), self._folder, self._names)
        if suspicion:
            fault = f"The mirror was left as it was: {suspicion}. If that is right, run again with --force."
            self._ledger.set_fact("rejected", f"{self._run} {fault}")

    def faults(self) -> list[str]:
        """From the ledger, so that each of a shared run's workers reports it."""
        run, _, fault = (self._ledger.fact("rejected") or "").partition(" ")
        return [fault] if run == str(self._run) else []
