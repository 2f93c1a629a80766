"""Judge a run against the last good one. The evidence is in hashes and counts, so it holds in any language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.passages import Passages, longest_passage, similarity, union_of, without_targets
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.removals import Removals
from ripperoni_scrapy.store.states import Held, Reason, Saved
from ripperoni_scrapy.urls import path_and_query

ALIKE = 0.7
_LONGEST_NOTICE = 1500
_LONGEST_APOLOGY = 300
# A time or an id, but not a count or a price: pages that differ in those are still different pages.
_SERIAL = re.compile(r"\d+:\d\d(?::\d\d)?(?:\.\d+)?|(?<![\w-])(?=[\w-]*\d)[\w-]{8,}")
_CONVERGENCE = 0.2
_FEWEST_ALIKE = 2
_MANY = 10
_SHARE_WITH_MANY = 0.25
_DRASTIC_BELOW = 0.5


class Judgement(NamedTuple):
    outage: str | None = None
    """This says, in words for people, what the run saw that looks like trouble across the site."""
    odd_pages: Mapping[str, Reason] = frozendict()
    """These held pages are to be quarantined, while the rest of the run is accepted."""


class _Replacement(NamedTuple):
    record: PageRecord
    held: Held

    @property
    def before(self) -> Passages:
        return self.record.cached.facts.passages

    @property
    def now(self) -> Passages:
        return self.held.facts.passages

    def is_dead_end(self) -> bool:
        before, now = self.record.cached.facts, self.held.facts
        return has_dwindled(before, now) and 2 * len(now.links) < len(before.links)

    def is_confirmed(self) -> bool:
        """Return whether it still says what it said when a healthy run quarantined it."""
        earlier = self.record.copy.quarantined if self.record.copy else None
        return earlier is not None and similarity(self.now, earlier) >= ALIKE


@dataclass
class _Group:
    """These pages now say the same."""

    first: _Replacement
    urls: list[str] = field(default_factory=list)
    earlier_texts: set[str] = field(default_factory=set)

    def add(self, page: _Replacement, *, has_differed: bool) -> None:
        self.urls.append(page.record.url)
        if has_differed or page is self.first:
            self.earlier_texts.add(page.before.digest or page.record.url)


def is_drastic(before: PageFacts, now: PageFacts) -> bool:
    """Return whether most of what a page said is gone. Only the whole run tells a rewrite from a notice."""
    return not before.passages.digest or similarity(before.passages, now.passages) < _DRASTIC_BELOW


def has_dwindled(before: PageFacts, now: PageFacts) -> bool:
    """Return whether a page is now a few words, or less than half of what it was."""
    return now.passages.size < max(_LONGEST_APOLOGY, before.passages.size / 2)


def judge_run(removals: Removals, ledger: Ledger) -> Judgement:
    records = list(map(ledger.record, removals.urls))
    held = [_Replacement(record, record.state) for record in records if isinstance(record.state, Held)]
    lost = [record.url for record in records if removals.is_newly_lost(record)]
    at_risk = lost + [page.record.url for page in held]
    if at_risk and any(_has_lost_login(ledger.record(url), ledger) for url in removals.start_pages):
        return Judgement(f"the site no longer offers to log out, and {_count(at_risk)} would be lost")

    incomplete = [page.record.url for page in held if page.held.is_incomplete]
    if _is_across_the_site(len(incomplete), removals.copies):
        return Judgement(f"{_count(incomplete)} would lose their content because the site's own requests failed")

    alike = _pages_grown_alike([page for page in held if not page.is_confirmed()])
    is_half_of_site = bool(alike) and 2 * len(alike) >= removals.copies
    if is_half_of_site or _is_across_the_site(len(alike), removals.copies):
        return Judgement(f"{_count(alike)} that differed now say the same")

    # An external spider that meets a notice gets no further, and so never sees that other pages have it too.
    dead_ends = [page for page in held if page.is_dead_end()]
    cut_off = removals.unreached_from(page.record for page in dead_ends)
    if cut_off and _is_across_the_site(len(dead_ends) + cut_off - len(removals.added), removals.copies + cut_off):
        urls = [page.record.url for page in dead_ends]
        return Judgement(f"{_count(urls)} lost both text and links, so that {cut_off} more were not reached")

    # A site that has been rebuilt has new pages in place of the old ones.
    if _is_across_the_site(len(lost) - len(removals.added), removals.copies):
        lost = _without_merged_pages(lost, held, removals, ledger)
    if _is_across_the_site(len(lost) - len(removals.added), removals.copies):
        return Judgement(f"{_count(lost)} of the {removals.copies} saved are gone at once")
    return Judgement(odd_pages=dict.fromkeys(alike, Reason.GROWN_ALIKE) | dict.fromkeys(incomplete, Reason.DWINDLED))


def _is_across_the_site(count: int, copies: int) -> bool:
    if count >= _MANY:
        return count > _SHARE_WITH_MANY * copies
    return count > 1 and 2 * count > copies


def _pages_grown_alike(held: list[_Replacement]) -> list[str]:
    groups = (group for group in _groups_of(held) if len(group.earlier_texts) >= _FEWEST_ALIKE)
    return sorted({url for group in groups for url in group.urls})


def _groups_of(held: list[_Replacement]) -> Iterator[_Group]:
    """Group pages by their wording, and again by their longest line, since a notice may name the page or the time."""
    by_wording: dict[tuple[str, str], _Group] = {}
    by_longest: dict[int, _Group] = {}
    for page in held:
        by_wording.setdefault((page.held.facts.title, page.held.wording), _Group(page)).add(page, has_differed=True)
        group = by_longest.setdefault(longest_passage(page.now), _Group(page))
        alike_now = similarity(page.now, group.first.now)
        if page.now.said and alike_now >= ALIKE:
            # Products that share most of their text stay as alike as they were when that text is edited.
            alike_before = similarity(page.before, group.first.before) if page.before.said else 0
            group.add(page, has_differed=alike_now - alike_before > _CONVERGENCE)
    yield from by_wording.values()
    yield from by_longest.values()


def _without_merged_pages(lost: list[str], held: list[_Replacement], removals: Removals, ledger: Ledger) -> list[str]:
    """Return the lost pages, less those whose text has gone to their redirect's target, or to new and edited pages."""
    successors = map(ledger.end_of_aliases, map(ledger.record, lost))
    urls = {record.url for record in successors if isinstance(record.state, Saved)}
    urls.update(removals.changed, (url for url, _, _ in removals.added))

    def passages_at(url: str) -> Passages:
        return ledger.record(url).cached.facts.passages

    gained = union_of([*map(passages_at, urls), *(page.now for page in held)])
    return [url for url in lost if not passages_at(url).said or similarity(passages_at(url), gained) < ALIKE]


def note_logins(removals: Removals, ledger: Ledger) -> None:
    """Note which start pages showed a good run to be logged in."""
    for record in map(ledger.record, removals.start_pages):
        mark = ledger.state.login_mark(record.url)
        if record.latest_facts.offers_log_out:
            mark.set("yes")
        elif isinstance(record.state, Saved) and mark.get():
            mark.delete()


def _has_lost_login(record: PageRecord, ledger: Ledger) -> bool:
    return bool(ledger.state.login_mark(record.url).get()) and not record.latest_facts.offers_log_out


def _count(urls: list[str]) -> str:
    return f"1 page ({urls[0]})" if len(urls) == 1 else f"{len(urls)} pages (such as {urls[0]})"


def wording_of(markdown: str, url: str) -> str:
    """Return a hash that is the same for notices which differ in a time, a request's id or the page's own address."""
    path = path_and_query(url)
    text = without_targets(markdown).replace("\\", "").replace(url, "")
    if len(text) > _LONGEST_NOTICE or "|" in text or "![" in text:  # figures in a table are content
        return short_hash(markdown)
    if len(path) > 1:
        text = text.replace(path, "")
    return short_hash(_SERIAL.sub("", text))
