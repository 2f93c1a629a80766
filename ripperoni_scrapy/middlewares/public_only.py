"""A public site's redirects, sitemaps and images cannot point the crawler at a private network."""

from __future__ import annotations

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.httpobj import urlparse_cached

from ripperoni_scrapy import meta
from ripperoni_scrapy.component import Component


class PublicOnlyMiddleware(Component):
    async def process_request(self, request: Request) -> None:
        if site := request.meta.get(meta.SITE):
            ours, theirs, addresses = urlsplit(site).hostname, urlparse_cached(request).hostname, self.run.addresses
            if ours != theirs and await addresses.is_private(theirs) and not await addresses.is_private(ours):
                raise IgnoreRequest("a public site points to a private address")
