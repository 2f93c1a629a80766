"""Sort what has come back for a visit into one typed answer. Nothing after this looks at the response again."""

from functools import partial
from http import HTTPStatus

from msgspec.structs import replace
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.statscollectors import StatsCollector

from ripperoni_scrapy import meta, responses
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.sitemaps import is_text_sitemap, is_xml_sitemap
from ripperoni_scrapy.crawling.visits import Answer, NoPage, PageAnswer, Redirect, SitemapAnswer, Unchanged, Visit
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.run.converter import Converter
from ripperoni_scrapy.run.packing import pack
from ripperoni_scrapy.run.rendering import Rendering, mode_of, needs_browser
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.spiders.companions import Companions
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason


def sort_error(error: BaseException) -> Answer:
    """Return the answer for a request that has ended in an exception."""
    if isinstance(error, responses.AnsweredFromStore):
        return error.answer
    if isinstance(error, HttpError):
        return _http_error(error.response.status)
    return NoPage(responses.state_after(error))


class ResponseSorter:
    """A page is converted here, since only that tells whether it is a shell, a redirect or a page."""

    def __init__(
        self,
        converter: Converter,
        rendering: Rendering,
        companions: Companions,
        options: Options,
        stats: StatsCollector,
    ) -> None:
        self._converter = converter
        self._rendering = rendering
        self._companions = companions
        self._options = options
        self._stats = stats

    async def sort(self, visit: Visit, response: Response) -> tuple[Answer, Response]:
        """Return the answer, and the response that it stands for, which is a new one if the page was rendered."""
        if visit.is_sitemap:
            return SitemapAnswer(response.url, response.body), response
        if meta.UNCHANGED in response.flags:
            validators = responses.validators_of(response) if response.status == HTTPStatus.OK else Validators()
            return Unchanged(response.status, validators), response
        if not _is_whole(response) or _is_sitemap(visit, response):
            return _without_page(visit, response), response
        try:
            if responses.document_type(response):
                if self._options.documents:
                    return await self._convert(visit, response), response
            elif _has_web_page(response) and not visit.address:
                return await self._sort_web_page(visit, response)
        except PageError as error:
            return NoPage(responses.state_after(error), response.status), response
        return _without_page(visit, response), response

    async def _sort_web_page(self, visit: Visit, response: Response) -> tuple[Answer, Response]:
        """Convert the page, and render it if it needs that. A script may turn it into a redirect or an error."""
        assert response.request
        mode = "never" if meta.RENDERED in response.flags else mode_of(response.request, response, self._options.js)
        unrendered = None
        if mode != "always":
            unrendered = await self._convert(visit, response)
            url = unrendered.page.stand_in if self._options.documents else None
            if stand_in := await self._companions.stand_in(url, visit.url) if url else None:
                return await self._by_stand_in(unrendered, stand_in), stand_in.replace(request=response.request)
            if mode != "auto" or not needs_browser(unrendered.page):
                return unrendered, response
        with self._converter.in_backlog():
            rendered = await self._rendering.render(response.request, response, unrendered.page if unrendered else None)
        if unrendered and rendered is response:  # there is no browser, and the page has some content of its own
            return unrendered, response
        if not _has_web_page(rendered):
            return _without_page(visit, rendered), rendered
        return await self._convert(visit, rendered), rendered

    async def _by_stand_in(self, shell: PageAnswer, stand_in: Response) -> PageAnswer:
        source = responses.source_of(stand_in, shell.source.url, shell.source.depth)
        # The file may change while the shell does not, so there is nothing to revalidate the page by.
        source, page = await self._page_of(replace(source, origin=stand_in.url, validators=Validators()))
        # The shell may have a menu, and it is a web page for all that.
        links = list(dict.fromkeys(shell.page.facts.links + page.facts.links))
        facts = replace(page.facts, links=links, is_document=False)
        return shell._replace(source=source, page=replace(page, facts=facts))

    async def _convert(self, visit: Visit, response: Response) -> PageAnswer:
        source, page = await self._page_of(responses.source_of(response, visit.url, visit.depth))
        return PageAnswer(source, page, partial(pack, response), response.url if source.rendered else None)

    async def _page_of(self, source: Source) -> tuple[Source, Page]:
        try:
            page = await self._converter.convert(source)
            while page.wanted_files:
                source = await self._companions.with_files(source, page.wanted_files)
                page = await self._converter.convert(source)
        except PageError:
            self._stats.inc_value("ripperoni/convert/error")
            raise
        return source, page


def _without_page(visit: Visit, response: Response) -> Answer:
    if responses.is_redirect(response):
        return Redirect(response.status, responses.redirect_target(response), "Set-Cookie" in response.headers)
    if visit.address:  # it was no detour after all
        return Redirect(HTTPStatus.FOUND.value, visit.address)
    if _is_sitemap(visit, response):
        return SitemapAnswer(response.url, response.body)
    if not _is_success(response):
        return _http_error(response.status)
    kind = responses.media_type(response.headers.get("Content-Type")) or "no type"
    return NoPage(LeftOut(Reason.NOT_HTML, kind), response.status)


def _http_error(status: int) -> NoPage:
    return NoPage(Failed(Reason.HTTP_STATUS, str(status)), status)


def _is_success(response: Response) -> bool:
    return response.status < HTTPStatus.MULTIPLE_CHOICES and response.status != HTTPStatus.PARTIAL_CONTENT


def _is_whole(response: Response) -> bool:
    return _is_success(response) and "download_stopped" not in response.flags


def _has_web_page(response: Response) -> bool:
    if not _is_whole(response):
        return False
    return not response.body or responses.is_html(response)


def _is_sitemap(visit: Visit, response: Response) -> bool:
    if not visit.may_be_sitemap or response.status != HTTPStatus.OK:
        return False
    if is_xml_sitemap(response.body):
        return True
    return not responses.is_html(response) and is_text_sitemap(response.url, response.body)
