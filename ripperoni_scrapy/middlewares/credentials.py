"""Send the user's login to the site's own origin, and nowhere else."""

from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.credentials import Credentials, cookies_sent_with
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.urls import is_same_site


class CredentialsMiddleware:
    """This middleware decides anew for each request, so a redirect carries nothing along."""

    def __init__(self, credentials: Credentials) -> None:
        self._credentials = credentials

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler).credentials)

    def process_request(self, request: Request) -> None:
        credentials = self._credentials
        site = credentials.site or request.meta.get(meta.SITE)
        if not credentials or site is None:
            return
        if not is_same_site(site, request.url):
            for name in credentials.from_scrapy:
                request.headers.pop(name, None)
            if urlparse_cached(request).hostname == urlsplit(site).hostname:
                request.headers.pop("Cookie", None)  # cookie jars ignore ports
        request.headers.update(credentials.headers_for(request.url))
        if cookies := credentials.cookies_for(request.url):
            cookies |= cookies_sent_with(request)
            request.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())

    def process_response(self, request: Request, response: Response) -> Response:
        self.process_exception(request, None)
        return response

    def process_exception(self, request: Request, exception: Exception | None) -> None:
        """Take the login off again before a redirect or a retry copies the request."""
        if self._credentials:
            for name in self._credentials.headers_for(request.url):
                request.headers.pop(name, None)
