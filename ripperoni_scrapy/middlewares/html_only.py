"""Stop downloading a page as soon as its headers say that it is not HTML."""

from __future__ import annotations

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from ripperoni_scrapy import meta
from ripperoni_scrapy.component import Component
from ripperoni_scrapy.items import HTML_TYPES, media_type


class HtmlOnlyMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._check_headers, signals.headers_received)

    def _check_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        declared = media_type(headers.get("Content-Type"))
        if meta.URL in request.meta and declared and declared not in HTML_TYPES and body_length != 0:
            raise StopDownload(fail=False)
