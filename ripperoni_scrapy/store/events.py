"""What a run added, edited, moved and removed, as its records and the kept versions show."""

from ripperoni_scrapy.store.files import parse_saved
from ripperoni_scrapy.store.history import Event, History
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.removals import Removals
from ripperoni_scrapy.store.states import Saved


def events_of_run(removals: Removals, ledger: Ledger, history: History) -> list[Event]:
    """Return the run's events. Call this after the unwanted copies have been retired, and before they are pruned."""
    events = {record.url: _arrival(record, history) for record in map(ledger.record, removals.changed)}
    events |= {url: Event("added", url, path, title) for url, path, title in removals.added}
    for record in map(ledger.record, removals.urls):
        if not (record.path and record.copy) or record.is_listed:
            continue
        before = history.before(history.next_number, record.path)
        if before is None or not before.markdown:  # an earlier run has told of it, or nobody ever knew of it
            continue
        successor = events.get(ledger.end_of_aliases(record).url)
        if successor and successor.kind == "added" and removals.has_moved(record):
            events[successor.url] = Event(
                "moved", successor.url, successor.path, successor.title, record.url, record.path
            )
        else:
            events[record.url] = Event("removed", record.url, record.path, record.copy.title)
    return [events[url] for url in sorted(events)]


def _arrival(record: PageRecord, history: History) -> Event:
    assert record.path and record.copy and record.state == Saved("changed")
    before = history.before(history.next_number, record.path)
    if before and not before.markdown:  # it had been removed, and is back
        return Event("added", record.url, record.path, record.copy.title)
    earlier = parse_saved(before.json) if before else None
    if earlier and earlier.url != record.url:  # it has taken over the files, as after a move to https
        return Event("moved", record.url, record.path, record.copy.title, earlier.url, record.path)
    return Event("edited", record.url, record.path, record.copy.title)
