"""Judge a run against the last good one. The evidence is in hashes and counts, so it holds in any language."""

import re
from collections import defaultdict

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.passages import Passages, longest_passage, similarity, without_targets
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.retirement import Departures
from ripperoni_scrapy.store.states import Held, Saved
from ripperoni_scrapy.urls import path_and_query

_LONGEST_NOTICE = 1500
_LONGEST_APOLOGY = 300
# A time or an id, but not a count or a price: pages that differ in those are still different pages.
_SERIAL = re.compile(r"\d+:\d\d(?::\d\d)?(?:\.\d+)?|(?<![\w-])(?=[\w-]*\d)[\w-]{8,}")
_ALIKE = 0.7
_FEWEST_ALIKE = 3
_MANY, _SHARE_WITH_MANY = 10, 0.25


def is_drastic(before: PageFacts, now: PageFacts) -> bool:
    """Whether most of what a page said is gone. That is a rewrite or a notice, and only the whole run tells which."""
    return not before.passages.digest or similarity(before.passages, now.passages) < 0.5


def has_dwindled(before: PageFacts, now: PageFacts) -> bool:
    """Whether it is now a few words, or less than half of what it was."""
    return now.passages.size < max(_LONGEST_APOLOGY, before.passages.size / 2)


def find_suspicion(departures: Departures, ledger: Ledger) -> str | None:
    """What the run saw that looks like a fault of the site, in words for people."""
    records = list(map(ledger.record, departures.urls))
    held = [(record, record.state) for record in records if isinstance(record.state, Held)]
    lost = [record.url for record in records if departures.is_newly_lost(record)]
    if incomplete := [record.url for record, state in held if state.is_incomplete]:
        return f"{_count(incomplete)} would lose their content because the site's own requests failed"
    if (lost or held) and any(_has_lost_login(ledger.record(url), ledger) for url in departures.start_pages):
        at_risk = lost + [record.url for record, _ in held]
        return f"the site no longer offers to log out, and {_count(at_risk)} would be lost"
    alike = _largest_group_alike(held)
    if len(alike) >= _FEWEST_ALIKE or (len(alike) > 1 and 2 * len(alike) >= departures.copies):
        return f"{_count(alike)} that differed now say the same"
    # A site that has been rebuilt has new pages in place of the old ones.
    loss = len(lost) - len(departures.added)
    if (loss > 1 and 2 * loss > departures.copies) or (loss >= _MANY and loss > _SHARE_WITH_MANY * departures.copies):
        return f"{_count(lost)} of the {departures.copies} saved are gone at once"
    return None


def note_logins(departures: Departures, ledger: Ledger) -> None:
    """After a good run: which start pages showed it to be logged in."""
    for record in map(ledger.record, departures.start_pages):
        if _offers_log_out(record):
            ledger.set_fact(f"logged in {record.url}", "yes")
        elif isinstance(record.state, Saved) and ledger.fact(f"logged in {record.url}"):
            ledger.delete("facts", f"logged in {record.url}")


def _offers_log_out(record: PageRecord) -> bool:
    facts = record.state.facts if isinstance(record.state, Held) else record.cached.facts
    return facts.offers_log_out


def _has_lost_login(record: PageRecord, ledger: Ledger) -> bool:
    return bool(ledger.fact(f"logged in {record.url}")) and not _offers_log_out(record)


def _largest_group_alike(held: list[tuple[PageRecord, Held]]) -> list[str]:
    """A notice may name the page or the time. Then its longest line is the same, or else all of its words."""
    groups: defaultdict[object, dict[str, str]] = defaultdict(dict)
    first: dict[int, Passages] = {}
    for record, state in held:
        now, before = state.facts.passages, record.cached.facts.passages.digest or record.url
        groups[state.facts.title, state.wording][before] = record.url
        longest = longest_passage(now)
        if now.said and similarity(now, first.setdefault(longest, now)) >= _ALIKE:
            groups[longest][before] = record.url
    return list(max(groups.values(), key=len, default={}).values())


def _count(urls: list[str]) -> str:
    return f"1 page ({urls[0]})" if len(urls) == 1 else f"{len(urls)} pages (such as {urls[0]})"


def wording_of(markdown: str, url: str) -> str:
    """A hash that is the same for notices which differ in a time, a request's id or the page's own address."""
    path = path_and_query(url)
    text = without_targets(markdown).replace("\\", "").replace(url, "")
    if len(text) > _LONGEST_NOTICE or "|" in text or "![" in text:  # figures in a table are content
        return short_hash(markdown)
    return short_hash(_SERIAL.sub("", text.replace(path, "") if len(path) > 1 else text))
