"""A public site's redirects, sitemaps and images cannot point the crawler at a private network."""

from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.httpobj import urlparse_cached

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.networks import Addresses
from ripperoni_scrapy.run.extension import Run


class PublicOnlyMiddleware:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler).addresses)

    async def process_request(self, request: Request) -> None:
        if site := request.meta.get(meta.SITE):
            ours, theirs, addresses = urlsplit(site).hostname, urlparse_cached(request).hostname, self._addresses
            if ours != theirs and await addresses.is_private(theirs) and not await addresses.is_private(ours):
                raise IgnoreRequest("a public site points to a private address")
