"""Find a site's sitemaps and feeds, and the pages that they list."""

from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus

from ripperoni_scrapy.classify.actions import acts_by_url
from ripperoni_scrapy.classify.attachments import PAGE_ENDINGS, is_twin, stem_behind
from ripperoni_scrapy.classify.coverage import Seen
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.crawling.boundary import Boundary, Site
from ripperoni_scrapy.crawling.sitemap_dates import SitemapDates
from ripperoni_scrapy.crawling.sitemaps import read_sitemap
from ripperoni_scrapy.crawling.visits import NoPage, SitemapAnswer, Visit
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.store.states import Failed, explain
from ripperoni_scrapy.urls import is_same_site, origin_of, page_url, resolve

_CLIENT_ERRORS = range(400, 500)


class Discovery:
    def __init__(self, site: Site, boundary: Boundary, dates: SitemapDates) -> None:
        self._site = site
        self._boundary = boundary
        self._dates = dates
        self._named_by_robots: dict[str, list[str]] = {}
        self._markdown_editions: list[str] = []

    def note_robots(self, url: str, body: bytes) -> None:
        self._named_by_robots[origin_of(url)] = read_sitemap(body).sitemaps

    def sitemaps_for(self, home: Seen) -> list[Visit]:
        """Return the sitemaps to try, now that the start page has come."""
        scope = self._boundary.scope() or self._boundary.draw(home.url, home.facts)
        wants_sitemaps = self._site.seeks_orphans and not home.facts.is_document
        if not wants_sitemaps and self._site.sitemap != "only":
            return []
        return _visits_to(self._candidates(scope.prefix, home.facts), scope.prefix)

    def _candidates(self, prefix: str, home: PageFacts) -> list[str]:
        named = self._named_by_robots.get(origin_of(prefix))
        references = [*(named or ()), "/sitemap.xml", "sitemap.xml"]
        if named is None:
            references.append("/robots.txt")  # it has not been fetched for its rules, so it is read as an index
        if not named:
            references.append("/sitemap_index.xml")
        references += [url for url in home.sitemaps if is_same_site(prefix, url)]
        if self._site.sitemap != "only" and not home.indexes:
            references.append("/llms.txt")
        if not named and not home.indexes:
            references.append("/sitemap-index.xml")
            references += [url for url in home.feeds if is_same_site(prefix, url)]
        return references

    def entries_of(self, answer: SitemapAnswer) -> Iterator[Visit]:
        """Yield the further sitemaps that this one names, and its pages that lie in scope."""
        boundary = self._boundary
        sitemap = read_sitemap(answer.body, answer.url)
        pages = _urls_of(sitemap.pages, answer.url)
        if boundary.scope() is not None and answer.url.endswith("/llms.txt"):
            self._markdown_editions += filter(stem_behind, pages)
            pages = [url for url in pages if not stem_behind(url) and not is_twin(url, answer.url)]
        if boundary.scope() is None:  # the crawl starts here
            folder = answer.url.partition("?")[0].rpartition("/")[0] + "/"
            is_local = sitemap.is_feed or any(page.startswith(folder) for page in pages)
            boundary.draw(folder if is_local else origin_of(folder) + "/", PageFacts())
            boundary.admit(pages)
        for reference, date in sitemap.dates.items():
            for url in _urls_of([reference], answer.url):
                self._dates.note(boundary.normalize(url), date)
        yield from _visits_to(sitemap.sitemaps, answer.url)
        for url in boundary.in_scope(pages):
            is_view = sitemap.is_feed and boundary.is_platform_view(url)  # a feed of activity lists commits and diffs
            if not (is_view or boundary.is_action(url)):
                yield Visit(url, 1)

    def pages_only_in_markdown(self, is_known: Callable[[str], bool]) -> Iterator[Visit]:
        """Yield those of llms.txt's Markdown files whose web pages the crawl has not met. The others are copies."""
        for url in self._boundary.in_scope(self._markdown_editions if self._site.documents else ()):
            stem = stem_behind(url)
            if not any(is_known(f"{stem}{ending}") for ending in PAGE_ENDINGS) and not self._boundary.is_action(url):
                yield Visit(url, 1)

    def note_failure(self, url: str, failure: NoPage) -> None:
        if failure.status == HTTPStatus.NOT_FOUND:
            return  # most of the addresses are guesses
        if failure.status in _CLIENT_ERRORS and self._site.sitemap != "only":
            return
        if isinstance(failure.state, Failed):
            logger.warning("The sitemap %s could not be read: %s", url, explain(failure.state))


def _urls_of(references: Iterable[str], base: str) -> list[str]:
    urls = (page_url(resolve(base, reference) or "") for reference in references)
    return list(filter(None, urls))


def _visits_to(sitemaps: Iterable[str], base: str) -> list[Visit]:
    return [Visit(url, 0, is_sitemap=True) for url in _urls_of(sitemaps, base) if not acts_by_url(url)]
