"""Fetch the files that a page is made from besides its own: what a shell would show, and a specification's parts."""

import asyncio
from http import HTTPStatus

from msgspec.structs import replace
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import media_types, meta, responses
from ripperoni_scrapy.classify.actions import acts_by_url
from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.html.markup import MAX_PAGE_SIZE, decode
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.urls import is_same_site, resolve
lazy from ripperoni_scrapy.html.stand_ins import specification_named_in

MAX_FILES = 2000


class Companions:
    """They come from the page's own site alone, through the same middlewares as any request."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    async def stand_in(self, url: str, shell_url: str) -> Response | None:
        """Return the specification or the Markdown that a shell names, if it can be had."""
        response = await self._fetch(url, shell_url)
        if response and url.partition("?")[0].endswith(".js"):
            named = specification_named_in(responses.text_of(response))
            response = await self._fetch(resolve(shell_url, named) or "", shell_url) if named else None
        is_readable = response and responses.document_type(response) in (media_types.OPENAPI, media_types.MARKDOWN)
        return response if is_readable else None

    async def with_files(self, source: Source, urls: list[str]) -> Source:
        """Return the source with these files too. One that cannot be had is empty, so it is not asked for again."""
        if len(source.files) + len(urls) > MAX_FILES:
            raise DocumentError(f"the document is in more than the limit of {MAX_FILES:,} files")
        files = dict(source.files)
        is_incomplete = source.is_incomplete
        for url, response in zip(
            urls, await asyncio.gather(*(self._fetch(url, source.url) for url in urls)), strict=True
        ):
            files[url] = decode(response.body, "utf-8")[1] if response and not responses.is_html(response) else ""
            is_incomplete |= response is None and is_same_site(source.url, url)
        if sum(map(len, files.values())) > MAX_PAGE_SIZE:
            raise DocumentError(f"the document's files are larger than the limit of {MAX_PAGE_SIZE >> 20} MiB")
        return replace(source, files=files, validators=Validators(), is_incomplete=is_incomplete)

    async def _fetch(self, url: str, page_url: str) -> Response | None:
        if not is_same_site(page_url, url) or acts_by_url(url):
            return None
        own = {meta.SITE: page_url, meta.JS: False, "dont_redirect": True}
        try:
            response = await self._crawler.engine.download_async(Request(url, meta=own))
        except Exception:  # any middleware may refuse it, and the page then does without
            return None
        return response if response.status == HTTPStatus.OK else None
