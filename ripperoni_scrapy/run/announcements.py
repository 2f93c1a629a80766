"""Tell Scrapy's stats and the user's signal handlers of each URL's outcome."""

from scrapy.crawler import Crawler

from ripperoni_scrapy.signals import page_settled
from ripperoni_scrapy.store.ledger import Records
from ripperoni_scrapy.store.manifest import entry_for
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Gone


class Announcements:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._removals: list[str] = []

    def note_outcome(self, record: PageRecord) -> None:
        if isinstance(record.state, Gone):
            self._removals.append(record.url)  # a handler may act on one, so it waits until the run has been judged
        else:
            self._announce(record)

    def announce_removals(self, pages: Records) -> None:
        for url in self._removals:
            self._announce(pages.record(url))

    def _announce(self, record: PageRecord) -> None:
        entry = entry_for(record)
        self._crawler.stats.inc_value(f"ripperoni/pages/{entry.outcome}")
        self._crawler.signals.send_catch_log(
            page_settled,
            url=entry.url,
            outcome=entry.outcome,
            reason=entry.reason,
            status=entry.status,
            path=entry.path,
        )
