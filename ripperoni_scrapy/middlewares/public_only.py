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
        site = request.meta.get(meta.SITE)
        if not site:
            return
        site_host = urlsplit(site).hostname
        target_host = urlparse_cached(request).hostname
        if target_host == site_host:
            return
        if await self._addresses.is_private(target_host) and not await self._addresses.is_private(site_host):
            raise IgnoreRequest("a public site points to a private address")
