"""Hand a page to the browser when it needs one."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, get_args

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.browser.finding import NoBrowserError, check_browser_options
from ripperoni_scrapy.component import Component
from ripperoni_scrapy.crawl.responses import PageFailedError, redirect_target
from ripperoni_scrapy.document.shells import Shell
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.items import is_html

if TYPE_CHECKING:
    from ripperoni_scrapy.browser.renderer import Renderer

_MODES = {True: "always", False: "never"}


class RenderMiddleware(Component):
    """The browser starts from the response that Scrapy fetched, so no page is fetched twice, and robots.txt,
    retries, logins and size limits work the same with and without it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        check_browser_options(self.options)
        self._renderer: Renderer | None = None
        crawler.signals.connect(self._close, signals.spider_closed)

    async def process_response(self, request: Request, response: Response) -> Response | Request:
        default = self.options.js if self.run.walk and meta.SITEMAP not in request.meta else "never"
        mode = _MODES.get(asked := request.meta.get(meta.JS, default), asked)
        if mode == "never" or response.status != 200 or not response.body or not is_html(response):
            return response
        if request.meta.get("is_robotstxt_request") or (
            mode == "auto" and not (need := await self._need_of(request, response))
        ):
            return response
        if self._renderer is None:
            from ripperoni_scrapy.browser.renderer import Renderer

            self._renderer = Renderer(self.run)
        try:
            rendered = await self._renderer.render(request, response)
        except NoBrowserError:
            if mode == "auto" and need == "partial":
                return response
            raise
        if meta.URL in request.meta or not (target := redirect_target(rendered)):
            return rendered
        # The walk follows its own redirects. Other spiders expect it done.
        hops = request.meta.get("redirect_times", 0) + 1
        if hops > self.crawler.settings.getint("REDIRECT_MAX_TIMES"):
            raise PageFailedError("too many redirects")
        return Request(
            target,
            request.callback,
            errback=request.errback,
            cb_kwargs=request.cb_kwargs,
            meta=request.meta | {"redirect_times": hops, meta.SITE: request.url},
        )

    async def _need_of(self, request: Request, response: Response) -> str | None:
        with suppress(PageError):
            conversion = await self.run.converter.read(response, request.meta.get(meta.URL, response.url))
            if conversion.stand_in in get_args(Shell) and not conversion.refresh:
                return conversion.stand_in
        return None

    async def _close(self) -> None:
        if self._renderer:
            await self._renderer.close()
