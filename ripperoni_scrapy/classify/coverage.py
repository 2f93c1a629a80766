"""Test whether saved pages hold all that a page says. That finds duplicates, views and listings on any software."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from ripperoni_scrapy.classify.addresses import Address, address_of, words_in
from ripperoni_scrapy.classify.attachments import PAGE_ENDINGS, is_twin, stem_behind
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.passages import Remark, similarity
from ripperoni_scrapy.classify.rules import Rule
lazy from ripperoni_scrapy.classify.counters import without_dates, without_page_numbers

_MOSTLY = 0.5
SHORTEST_EXCERPT = 20


class Home(NamedTuple):
    """This holds the start page's signals. A signal that every page of a site gives says nothing about any one."""

    url: str = ""
    title: str = ""
    noindex: bool = False
    platform: str = ""
    offers_log_out: bool = False


class Seen(NamedTuple):
    url: str
    facts: PageFacts

    @property
    def address(self) -> Address:
        return address_of(self.url)


class Verdict(NamedTuple):
    rule: Rule
    covered_by: str | None = None


class Keys(NamedTuple):
    """These hashes look up the pages that are worth comparing with a given one."""

    duplicates: int
    views: int
    passages: int


class Kept(Protocol):
    """This gives access to the pages that stay in the mirror, as far as that has been decided."""

    home: Home

    def at(self, url: str) -> Seen | None:
        """Return the page that is kept for this URL, wherever its redirects and duplicates lead."""

    def with_key(self, key: int) -> list[Seen]:
        """Return some of the kept pages that have this key among their `keys_of`."""

    def was_met(self, url: str) -> bool:
        """Return whether the crawl has seen what is at this URL."""

    def lists(self) -> list[Seen]:
        """Return the start page and some of the lists, whose bylines other lists repeat."""


def keys_of(page: Seen) -> Keys:
    facts = page.facts
    title = "" if facts.is_document else facts.title  # a document's may be its file's name
    return Keys(
        duplicates=hash((facts.passages.digest, title)),
        views=hash((page.address.stem, _plain_title(page))),
        passages=hash(facts.passages.said),
    )


def is_disowned(page: Seen, home: Home) -> bool:
    """Return whether the site itself says that this is no page of its own."""
    if page.facts.noindex and not home.noindex:
        return True
    return page.address.has_view_word and page.facts.canonical not in (None, page.url)


def may_be_covered(page: Seen, home: Home) -> bool:
    """Return whether the page alone suggests that others cover it. It then waits for them before it is saved."""
    facts, address = page.facts, page.address
    if facts.is_platform_view or facts.is_form or facts.says_not_found or is_disowned(page, home):
        return True
    if facts.is_list:
        return bool(facts.teasers or address.parameters) or address.is_later_page or address.is_archive
    names_another = facts.canonical not in (None, page.url) and address_of(facts.canonical or "").stem == address.stem
    if names_another or address.view_parameters:
        return True
    return facts.is_document and bool(stem_behind(page.url))


def judge(page: Seen, kept: Kept) -> Verdict | None:
    """Return why the page is left out, or None if it is saved."""
    for rule in _RULES:
        if verdict := rule(page, kept):
            return verdict
    return None


def _platform_view(page: Seen, kept: Kept) -> Verdict | None:
    return Verdict(Rule.PLATFORM) if page.facts.is_platform_view else None


def _duplicate(page: Seen, kept: Kept) -> Verdict | None:
    originals = kept.with_key(keys_of(page).duplicates)
    return Verdict(Rule.DUPLICATE, originals[0].url) if originals else None


def _source(page: Seen, kept: Kept) -> Verdict | None:
    """Find the web page whose source or Markdown edition this document is."""
    stem = stem_behind(page.url) if page.facts.is_document else None
    if not stem:
        return None
    for ending in PAGE_ENDINGS:
        other = kept.at(f"{stem}{ending}")
        if other and not other.facts.is_document and is_twin(page.url, other.url):
            return Verdict(Rule.SOURCE, other.url)
    return None


def _view(page: Seen, kept: Kept) -> Verdict | None:
    """Find a related page with this one's title, where that or some other page has all of this one's passages."""
    passages = page.facts.passages
    for other in _relatives(page, kept):
        if not _has_title_of(page, other, kept.home):
            continue
        if page.facts.says_the_same(other.facts):
            return Verdict(Rule.DUPLICATE, other.url)
        if not passages.said:
            continue
        if similarity(passages, other.facts.passages) == 1 or _is_stock_answer(page, kept):
            return Verdict(Rule.VIEW, other.url)
    return None


def _is_stock_answer(page: Seen, kept: Kept) -> bool:
    """Return whether the page is a view that says the same as a kept page.

    Each filter that finds nothing says "No products found", and one of them is enough.
    """
    return bool(page.address.view_parameters and kept.with_key(keys_of(page).passages))


def _disowned(page: Seen, kept: Kept) -> Verdict | None:
    """Find the page that this is an old revision of, or the like."""
    if not is_disowned(page, kept.home) or page.address.is_later_page or not page.facts.passages.said:
        return None
    for other in _relatives(page, kept):
        shares_title = page.facts.title == other.facts.title or _quotes_title(page, other, kept.home)
        if shares_title and similarity(page.facts.passages, other.facts.passages) > _MOSTLY:
            return Verdict(Rule.DISOWNED, other.url)
    return None


def _listing(page: Seen, kept: Kept) -> Verdict | None:
    """Test whether the pages that a list points to, and other lists, have all that it says between its links."""
    facts = page.facts
    if not facts.is_list:
        return None
    met = [url for url in facts.entries if kept.was_met(url) or address_of(url).has_view_word]
    if len(met) < _MOSTLY * len(facts.teasers or facts.entries):
        return None
    entries = [entry for entry in map(kept.at, dict.fromkeys(facts.teasers + facts.entries)) if entry]
    relatives = [other for other in _relatives(page, kept) if other.facts.is_list]
    # An excerpt never stands in for its own page.
    holders = [other for other in entries + relatives + kept.lists() if page.url not in other.facts.teasers]
    listed = {entry.url for entry in entries}
    excerpted: dict[str, None] = {}
    for remark in sorted(facts.passages.remarks, key=lambda remark: -len(remark.text)):
        holder = next((other for other in holders if _holds(other, remark)), None)
        if holder is None:
            return None
        if len(remark.text) >= SHORTEST_EXCERPT and holder.url in listed and not _lies_above(holder, page, kept.home):
            excerpted[holder.url] = None
    for other in relatives:
        if _has_title_of(page, other, kept.home):
            rule = Rule.LISTING if page.address.is_later_page else Rule.VIEW
            return Verdict(rule, other.url)
    # A list of bare links under a title of its own is a table of contents, which somebody wrote.
    is_made_of_excerpts = bool(facts.teasers) or len(excerpted) >= _MOSTLY * len(facts.entries)
    has_excerpts = bool(excerpted) and is_made_of_excerpts
    if has_excerpts or is_disowned(page, kept.home):
        covering = list(excerpted) or met
        return Verdict(Rule.LISTING, covering[0])
    return None


def _form(page: Seen, kept: Kept) -> Verdict | None:
    if page.facts.is_form and not page.facts.is_list:
        return Verdict(Rule.FORM)
    return None


_RULES: list[Callable[[Seen, Kept], Verdict | None]] = [
    _platform_view,
    _duplicate,
    _source,
    _view,
    _listing,
    _disowned,
    _form,
]


def _relatives(page: Seen, kept: Kept) -> Iterator[Seen]:
    """Yield the pages that this one may be a view of. Another version or translation of a page is none of them."""
    urls = [url for url in (page.facts.canonical, *page.address.relatives()) if url]
    named = [other for other in map(kept.at, urls) if other]
    others = {other.url: other for other in named}
    for relative in (page, *named):  # and the later pages of each
        others |= {other.url: other for other in kept.with_key(keys_of(relative).views) if other.url not in others}
    for other in others.values():
        if other.url != page.url and other.address.edition == page.address.edition:
            yield other


def _holds(holder: Seen, remark: Remark) -> bool:
    passages = holder.facts.passages
    if passages.has(remark.passage) or remark.text in passages.remark_texts:
        return True
    # A figure is short enough to turn up in any text by chance.
    return not remark.text.isdigit() and remark.text in passages.opening


def _lies_above(other: Seen, page: Seen, home: Home) -> bool:
    """Return whether `other` is the start page, or is in a folder above `page`.

    Such a page may quote the introduction of `page`, which does not make `page` a list of excerpts.
    """
    if other.url == home.url:
        return True
    folders = tuple(other.address.segments)
    stem = page.address.stem
    return len(folders) < len(stem) and stem[: len(folders)] == folders


def _plain_title(page: Seen) -> str:
    """Return the title without what a view adds to it: a page number, or a word of its URL such as "print"."""
    title = page.facts.title
    if page.address.is_later_page or page.facts.is_list:
        title = without_dates(without_page_numbers(title))
    return " ".join(word for word in words_in(title) if word not in page.address.view_segments)


def _has_title_of(page: Seen, other: Seen, home: Home) -> bool:
    if _plain_title(page) == _plain_title(other):
        return True
    is_marked = page.address.has_view_word or page.address.is_later_page or is_disowned(page, home)
    return is_marked and _quotes_title(page, other, home)


def _quotes_title(page: Seen, other: Seen, home: Home) -> bool:
    """Test for a title such as "Goblin: revision 3". Some sites have the start page's title in every other."""
    return other.facts.title not in ("", home.title) and other.facts.title in page.facts.title
