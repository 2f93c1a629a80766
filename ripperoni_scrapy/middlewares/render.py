"""Render the responses that go to a callback of the user's own. A walk renders its pages itself."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.responses import PageFailedError, is_html, is_redirect, page_visit_of, redirect_target, source_of
from ripperoni_scrapy.run.converter import Converter
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.rendering import Rendering, mode_of, needs_browser


class RenderMiddleware:
    def __init__(self, rendering: Rendering, converter: Converter, default_mode: str, max_redirects: int) -> None:
        self._rendering = rendering
        self._converter = converter
        self._default_mode = default_mode
        self._max_redirects = max_redirects

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        default_mode = run.options.js if run.bundled else "never"
        return cls(run.rendering, run.converter, default_mode, crawler.settings.getint("REDIRECT_MAX_TIMES"))

    async def process_response(self, request: Request, response: Response) -> Response | Request:
        if page_visit_of(request) or request.meta.get("is_robotstxt_request"):
            return response
        mode = mode_of(request, response, self._default_mode)
        if mode == "never" or not is_html(response):
            return response
        page = None
        if mode == "auto":
            try:
                page = await self._converter.convert(source_of(response, response.url))
            except PageError:
                return response
            if not needs_browser(page):
                return response
        rendered = await self._rendering.render(request, response, page)
        target = redirect_target(rendered) if is_redirect(rendered) else None
        return self._redirect(request, target) if target else rendered

    def _redirect(self, request: Request, target: str) -> Request:
        hops = request.meta.get("redirect_times", 0) + 1
        if hops > self._max_redirects:
            raise PageFailedError("too many redirects")
        own = request.meta | {"redirect_times": hops, meta.SITE: request.url}
        return Request(target, request.callback, errback=request.errback, cb_kwargs=request.cb_kwargs, meta=own)
