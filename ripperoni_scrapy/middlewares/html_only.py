"""Stop downloading a page as soon as its headers say that it is not HTML."""

from __future__ import annotations

import re
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.converters import CONVERTERS
from ripperoni_scrapy.responses import media_type

_LIST_OF_URLS = re.compile(r"xml|gzip|text/plain|octet-stream")


class HtmlOnlyMiddleware:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware._check_headers, signals.headers_received)
        return middleware

    def _check_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        declared = media_type(headers.get("Content-Type"))
        if meta.MAY_BE_SITEMAP in request.meta and _LIST_OF_URLS.search(declared):
            return
        if meta.URL in request.meta and declared and declared not in CONVERTERS and body_length != 0:
            raise StopDownload(fail=False)
