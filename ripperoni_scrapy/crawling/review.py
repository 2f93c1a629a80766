"""When all has arrived, judge the run's pages in the order of their rank, whichever of them came first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.coverage import Seen, Verdict, judge, keys_of, may_be_covered
from ripperoni_scrapy.classify.rules import Rule
from ripperoni_scrapy.crawling.boundary import Boundary
from ripperoni_scrapy.crawling.probes import Probes
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Failed, Redirected, Saved, is_judged
from ripperoni_scrapy.store.store import Store

_MOST_WITH_ONE_KEY = 20
_MOST_LISTS = 50
_CANONICAL_IS_ITSELF, _NO_CANONICAL, _CANONICAL_IS_ANOTHER = range(3)


class _Rank(NamedTuple):
    """The best URL for a text ranks lowest. A page keeps the URL that readers know, unless the site objects."""

    is_not_start: bool
    is_document: bool
    has_view_word: bool
    is_list: bool
    canonical: int
    is_unknown: bool
    options: int
    folders: int
    is_later_page: bool
    parameters: int
    length: int
    url: str


class Review:
    """This is the `Kept` that the rules of coverage ask."""

    def __init__(self, store: Store, boundary: Boundary, probes: Probes) -> None:
        self.home = boundary.home()
        self._pages = store.pages
        self._run = store.run
        self._boundary = boundary
        self._probes = probes
        self._undecided: set[str] = set()
        self._left_out: dict[str, Verdict] = {}
        self._by_key: defaultdict[int, list[str]] = defaultdict(list)
        self._lists: list[Seen] = []
        self._page_at = lru_cache(maxsize=2000)(self._read_page_at)

    def verdicts(self) -> Iterator[tuple[PageRecord, Verdict | None]]:
        """Yield each page that is in any doubt, with the reason to leave it out if there is one."""
        ranks = self._rank_doubtful_pages()
        self._undecided = {rank.url for rank in ranks}
        for rank in ranks:
            record = self._pages.record(rank.url)
            page = Seen(record.url, record.cached.facts)
            verdict = self._judge(page) if is_judged(record.state) else None
            self._undecided.remove(page.url)
            if verdict:
                self._left_out[page.url] = verdict
            else:
                self._note_kept(page)
            if is_judged(record.state):
                yield record, verdict

    def _judge(self, page: Seen) -> Verdict | None:
        if page.url == self.home.url or self._boundary.is_wanted(page.url):
            return None
        verdict = judge(page, self)
        is_duplicate = verdict is not None and verdict.rule is Rule.DUPLICATE  # a catch-all may repeat the start page
        if not is_duplicate and self._probes.is_missing(page):
            return Verdict(Rule.MISSING)
        return verdict

    def _rank_doubtful_pages(self) -> list[_Rank]:
        """Rank the pages that show a sign of being another's, or share a key or a title with one. Most do neither."""
        pages = []
        counts: Counter[int] = Counter()
        teased: set[str] = set()
        for record in filter(self._has_text, self._pages.records()):
            page = Seen(record.url, record.cached.facts)
            keys = (*keys_of(page), hash(page.facts.title))
            counts.update(keys)
            has_other_canonical = page.facts.canonical not in (None, page.url)
            is_suspect = page.facts.is_list or page.address.has_view_word or has_other_canonical
            is_doubtful = is_suspect or may_be_covered(page, self.home) or not isinstance(record.state, Saved)
            pages.append((self._rank(page, record), keys, is_doubtful))
            teased.update(url for url in page.facts.teasers if address_of(url).has_view_word)
        ranks = [rank for rank, keys, is_doubtful in pages if is_doubtful or any(counts[key] > 1 for key in keys)]
        # A list's heading leads to an article, even one under /history/. It must be judged before that list.
        return sorted(rank._replace(has_view_word=False) if rank.url in teased else rank for rank in ranks)

    def _rank(self, page: Seen, record: PageRecord) -> _Rank:
        facts, address = page.facts, page.address
        return _Rank(
            is_not_start=page.url != self.home.url,
            is_document=facts.is_document,
            is_list=facts.is_list,
            canonical=_canonical_rank(page),
            is_unknown=not record.is_listed or record.state == Saved("new"),
            has_view_word=address.has_view_word,
            options=len(address.options),
            folders=len(address.stem),
            is_later_page=address.is_later_page,
            parameters=len(address.parameters),
            length=len(page.url),
            url=page.url,
        )

    def _has_text(self, record: PageRecord) -> bool:
        """Return whether the run visited the URL and its text is known. A page that failed still has its copy."""
        if not self._run.has_visited(record) or not record.cached.facts.passages.digest:
            return False
        if isinstance(record.state, Failed):
            return record.is_listed
        return is_judged(record.state)

    def _note_kept(self, page: Seen) -> None:
        for key in keys_of(page):
            if len(self._by_key[key]) < _MOST_WITH_ONE_KEY:
                self._by_key[key].append(page.url)
        if page.facts.is_list and len(self._lists) < _MOST_LISTS:
            self._lists.append(page)

    def _read_page_at(self, url: str) -> Seen | None:
        """Return the page that came for a URL, wherever its redirects led."""
        record = self._pages.record(url)
        if not self._run.has_visited(record) and "?" in url:  # it may be a link to one post of a thread
            record = self._pages.record(address_of(url).bare)
        ends = (hop for hop in self._pages.aliases_from(record) if not isinstance(hop.state, Redirected))
        record = next(ends, record)
        return Seen(record.url, record.cached.facts) if self._has_text(record) else None

    # What the rules ask.

    def at(self, url: str) -> Seen | None:
        page = self._page_at(url)
        if page is None:
            return None
        verdict = self._left_out.get(page.url)
        if verdict and verdict.rule is Rule.DUPLICATE and verdict.covered_by:
            return self._page_at(verdict.covered_by)
        if verdict or page.url in self._undecided:
            return None
        return page

    def with_key(self, key: int) -> list[Seen]:
        return list(filter(None, map(self._page_at, self._by_key.get(key, ()))))

    def was_met(self, url: str) -> bool:
        return self._page_at(url) is not None

    def lists(self) -> list[Seen]:
        return self._lists


def _canonical_rank(page: Seen) -> int:
    if page.facts.canonical is None:
        return _NO_CANONICAL
    return _CANONICAL_IS_ITSELF if page.facts.canonical == page.url else _CANONICAL_IS_ANOTHER
