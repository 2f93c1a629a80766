"""Which of a site's pages are real: not views, listings or duplicates, and each under its best URL."""

import re
from collections.abc import Callable, Iterator

from ripperoni_scrapy.convert.attachments import stem_behind
from ripperoni_scrapy.crawling.likeness import Home, Seen, is_noindex, likeness
from ripperoni_scrapy.crawling.views import (
    LearntViews,
    is_known_view,
    suspect_folder,
    suspect_parameters,
    token_parameters,
)
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Duplicate, Failed, LeftOut, Reason, Saved
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import (
    index_aliases,
    origin_of,
    page_number,
    page_url,
    parameters_of,
    without_page_number,
    without_parameters,
)

_ARCHIVE = re.compile(
    r"/(?:tags?|tagged|categor(?:y|ies)|authors?|archives?|labels?)/[^/?]|/(?:19|20)\d\d/(?:\d\d/){1,2}(?:index\.html)?$"
    r"|[?&](?:tag|cat|category|author)=",
    re.IGNORECASE,
)
_MANUAL = re.compile(r"/(?:docs?|manual|reference)/")
_INDEX = re.compile(rf"{_MANUAL.pattern}|(?:index|contents|toc)(?:\.html|/)?$")
_MOST_PARAMETERS = 6
_KINDS = {"view": Reason.VIEW, "listing": Reason.LISTING, "missing": Reason.NOT_FOUND}


def is_archive_url(url: str) -> bool:
    return _ARCHIVE.search(url) is not None and not _MANUAL.search(url)


def is_listing(page: Seen) -> bool:
    if page.traits.kind == "listing":
        return True
    return page.traits.is_link_list and (is_archive_url(page.url) or page_number(page.url) > 1)


class Selection:
    """A page is judged when it arrives, by what has arrived before. `review` makes the order of arrival not matter."""

    def __init__(self, store: Store, home: Callable[[], Home]) -> None:
        self._store, self._ledger, self._run, self._home = store, store.ledger, store.run.number, home
        self.learnt = LearntViews()
        self._saved: dict[int, str] = {}
        """The URL of a saved page, by each of the keys that a page like it would have."""
        self._later_pages: dict[tuple[str, str], str] = {}
        store.listeners.append(self._note)

    def judge(self, page: Seen, will_visit: Callable[[str], bool]) -> LeftOut | Duplicate | None:
        """None for a real page."""
        if reason := self._reason_against(page):
            return LeftOut(reason)
        record = self._ledger.record(page.url)
        if duplicate := self._duplicate(page, record, self._saved):
            return duplicate
        # A page that is probably another waits for that one. If it is not, the review asks for it again.
        if record.run != self._run and record.copy is None:
            for url in self._likely_originals(page, record):
                if url != page.url and will_visit(url) and self._ledger.record(url).run != self._run:
                    return Duplicate(url)
        if self._is_bare_view(page):
            return LeftOut(Reason.VIEW)
        return None

    def _reason_against(self, page: Seen) -> Reason | None:
        if page.traits.kind:
            return _KINDS[page.traits.kind]
        if is_known_view(page.url, page.traits.platform):
            return Reason.VIEW
        if is_listing(page):
            return Reason.LISTING
        if page_number(page.url) > 1 and not page.traits.is_document:
            shape = without_page_number(page.url), page.traits.fingerprint.shape
            if self._later_pages.setdefault(shape, page.url) != page.url:
                return Reason.LISTING  # "No results", again
        return None

    def _is_bare_view(self, page: Seen) -> bool:
        """One that is no other page's, such as search results."""
        is_suspect = bool(suspect_parameters(page.url) or suspect_folder(page.url))
        if is_noindex(page, self._home()):
            return is_suspect or (page.traits.is_link_list and not _INDEX.search(page.path))
        return bool(suspect_parameters(page.url)) and page.traits.is_link_list

    def _likely_originals(self, page: Seen, record: PageRecord) -> Iterator[str]:
        if isinstance(record.state, Duplicate):
            yield record.state.original
        if page.traits.canonical:
            yield page.traits.canonical
        if tokens := token_parameters(page.url):
            yield without_parameters(page.url, tokens)

    def _duplicate(self, page: Seen, record: PageRecord, saved: dict[int, str]) -> Duplicate | None:
        home = self._home()
        for url in dict.fromkeys((*_relatives_of(page), *filter(None, map(saved.get, _keys_of(page))))):
            if url == page.url:
                continue
            other = self._ledger.end_of_aliases(self._ledger.record(url))
            if other.url == page.url or other.run != self._run or not isinstance(other.state, Saved):
                continue
            seen = Seen(other.url, other.cached.traits)
            found = likeness(page, seen, home)
            is_mutual = found is not None and likeness(seen, page, home) is not None
            if found and (not is_mutual or self._rank(seen, other) < self._rank(page, record)):
                return found
        return None

    def _rank(self, page: Seen, record: PageRecord) -> tuple[bool, int, bool, int, int, str]:
        """The best URL has the least. A page that readers know under one keeps it, unless the site names another."""
        is_known = record.is_listed and record.state != Saved("new")
        disowned = {page.url: 0, None: 1}.get(page.traits.canonical, 2)
        parameters = len(parameters_of(page.url))
        return page.url != self._home().url, disowned, not is_known, parameters, len(page.url), page.url

    def _note(self, record: PageRecord) -> None:
        state = record.state
        if isinstance(state, Saved):
            self.learnt.note_page(record.url)
            for key in _keys_of(Seen(record.url, record.cached.traits)):
                self._saved.setdefault(key, record.url)
        elif isinstance(state, Duplicate) and self._holds(record):
            self.learnt.note_view(record.url, state.original)
        elif state == LeftOut(Reason.VIEW) and record.status:
            self.learnt.note_view(record.url, None)

    def _holds(self, duplicate: PageRecord) -> bool:
        original = self._ledger.end_of_aliases(duplicate)
        if original.url == duplicate.url or not (original.is_listed and isinstance(original.state, Saved | Failed)):
            return False
        page, other = Seen(duplicate.url, duplicate.cached.traits), Seen(original.url, original.cached.traits)
        is_alias = other.url in index_aliases(page.url) and page.traits.fingerprint.says_the_same(
            other.traits.fingerprint
        )
        return is_alias or likeness(page, other, self._home()) is not None

    def review(self) -> list[PageRecord]:
        """When all has arrived: demote the pages that were saved too soon, and give those wrongly taken for others."""
        best: dict[int, str] = {}
        doubtful: dict[str, None] = {}
        for record in self._records():
            page = Seen(record.url, record.cached.traits)
            if isinstance(record.state, Duplicate) or _relatives_of(page):
                doubtful[record.url] = None
            for key in _keys_of(page) if isinstance(record.state, Saved) else ():
                if key in best:
                    doubtful |= dict.fromkeys((record.url, best[key]))
                    rival = self._ledger.record(best[key])
                    if self._rank(Seen(rival.url, rival.cached.traits), rival) < self._rank(page, record):
                        continue
                best[key] = record.url
        for record in map(self._ledger.record, doubtful):
            if not isinstance(record.state, Saved) or record.url == self._home().url:
                continue
            if duplicate := self._duplicate(Seen(record.url, record.cached.traits), record, best):
                self._store.demote(record, duplicate)
        duplicates = (record for record in map(self._ledger.record, doubtful) if isinstance(record.state, Duplicate))
        return [record for record in duplicates if not self._holds(record)]

    def _records(self) -> Iterator[PageRecord]:
        return (record for record in self._ledger.records() if record.run == self._run)


def _keys_of(page: Seen) -> tuple[int, ...]:
    """Pages with a key in common are worth comparing."""
    traits = page.traits
    content = traits.fingerprint.exact, "" if traits.is_document else traits.title  # its title may be its file's name
    return hash(content), hash((page.path, traits.title)), hash(traits.title)


def _relatives_of(page: Seen) -> list[str]:
    """The URLs whose pages this one may repeat, as far as it shows by itself."""
    urls = [page.traits.canonical] if page.traits.canonical not in (None, page.url) else []
    if page.traits.is_document and (stem := stem_behind(page.url)):
        urls += [page_url(stem + ending) or "" for ending in ("", "/", ".html", "/index.html")]
    if parameters := parameters_of(page.url):
        urls += [without_parameters(page.url, suspect_parameters(page.url)), page.path]
        urls += [without_parameters(page.url, [name]) for name, _ in parameters[:_MOST_PARAMETERS]]
    if page.traits.noindex or suspect_folder(page.url):
        parent = page.path.rstrip("/").rpartition("/")[0]
        for folder in (parent, parent.rpartition("/")[0]):
            urls += [folder, f"{folder}/"] if folder.startswith(origin_of(page.url)) else []
    return [url for url in urls if url and url != page.url]
