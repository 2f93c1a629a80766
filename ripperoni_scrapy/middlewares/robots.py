"""Obey robots.txt as RFC 9309 has it: a group is ours by our name alone, and an unreadable file allows nothing."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.robotstxt import ProtegoRobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.python import to_unicode

from ripperoni_scrapy import meta
from ripperoni_scrapy.responses import ForbiddenByRobots, PageFailedError, is_binary, state_after
from ripperoni_scrapy.store.states import explain

_MOST_REDIRECTS = 10
_GROUP_NAME = re.compile(rb"(?<![^\r\n])((?:\xef\xbb\xbf)?[ \t]*+user[- ]?agent[ \t:]++[\w-]++)[^\r\n]*", re.IGNORECASE)
_COMPATIBLE = re.compile(r"\bcompatible; *(?!MSIE)([\w-]+)")
_COMMENT = re.compile(r"\([^()]*\)")
_PRODUCT = re.compile(r"(?<!\S)[\w-]+")
_BROWSER_NAMES = ("mozilla", "applewebkit", "gecko", "chrome", "firefox", "safari", "version", "mobile", "edg")


class RobotsParser(ProtegoRobotParser):
    """Protego takes a group for ours if its name begins any word of the user agent. A slash makes it match whole."""

    def __init__(self, robotstxt_body: bytes, spider: Spider | None) -> None:
        super().__init__(_GROUP_NAME.sub(rb"\1/", robotstxt_body), spider)

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        return super().allowed(url, f"{_product_token(user_agent)}/")

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        return super().crawl_delay(f"{_product_token(user_agent)}/")


@lru_cache(maxsize=16)
def _product_token(user_agent: str | bytes) -> str:
    """Return the crawler's name, which may stand behind those of browsers."""
    text = to_unicode(user_agent)
    names: list[str] = _COMPATIBLE.findall(text) + _PRODUCT.findall(_COMMENT.sub(" ", text))
    own = [name for name in names if name.lower() not in _BROWSER_NAMES]
    return next(iter(own + names), "")


class RobotsMiddleware(RobotsTxtMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._faults: dict[str, str] = {}
        crawler.signals.connect(self._check_answer, signals.robots_parsed)

    async def process_request(self, request: Request) -> Response | None:  # type: ignore[override]
        if request.meta.get("is_robotstxt_request"):
            request.meta.setdefault(meta.SITE, request.url)  # so that its redirects are kept from private addresses
            is_endless = request.meta.get("redirect_times", 0) > _MOST_REDIRECTS
            return Response(request.url, status=404) if is_endless else None
        if request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return None
        parser = await self.robot_parser(request)
        fault = self._faults.get(urlparse_cached(request).netloc)
        if fault is None and not parser:
            fault = "its answer is damaged"
        if fault:
            raise PageFailedError(f"robots.txt could not be read ({fault}), so nothing is allowed")
        try:
            await super().process_request(request)
        except IgnoreRequest as refusal:
            raise ForbiddenByRobots(*refusal.args) from None
        return None

    async def process_exception(self, request: Request, exception: Exception) -> None:  # type: ignore[override]
        if request.meta.get("is_robotstxt_request"):
            self._faults[urlsplit(request.meta[meta.SITE]).netloc] = str(explain(state_after(exception)))
            raise IgnoreRequest  # for any other, Scrapy logs a traceback
        await super().process_exception(request, exception)

    def _check_answer(self, request: Request, response: Response) -> None:
        host = urlparse_cached(request).netloc
        if response.status >= 500 or response.status == 429:
            self._faults[host] = f"HTTP {response.status}"
        elif response.status == 200 and is_binary(response):
            self._faults[host] = "it is not text"
