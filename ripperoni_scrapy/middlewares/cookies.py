"""Check cookies against the installed public suffix list. Scrapy would download one from third parties."""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from ripperoni_scrapy.crawling.networks import split_domain


class OfflineCookiesMiddleware(CookiesMiddleware):
    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        """Fill the jar. This overrides a private method, since Scrapy has no public way to choose the list."""
        host = urlparse_cached(request).hostname
        if not host:
            return
        for cookie in cookies:
            domain = cookie.domain.removeprefix(".")
            is_public_suffix = bool(domain) and not split_domain(domain).domain
            if is_public_suffix and domain == host:
                cookie.domain = domain
            if not is_public_suffix or domain == host:
                jar.set_cookie_if_ok(cookie, request)
