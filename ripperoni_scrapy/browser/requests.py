"""Track what became of the requests that a page made, and tell whether it lacks data because one failed."""

import re
from collections import Counter
from urllib.parse import urlsplit

from playwright.async_api import Request, Response

from ripperoni_scrapy.crawling.networks import split_domain

_BRING_DATA = ("script", "xhr", "fetch")
_POLL_AFTER = 3
"""An address counts as polled once it has been requested more often than this."""
_LONGEST_NOTICE = 300
_DENIED = (401, 403, 429)
_ABORTED = "net::ERR_ABORTED"
_IN_THE_BACKGROUND = re.compile(
    r"(?<![a-z])(?:analytics|track(?:er|ing)?|collect|beacon|telemetry|metrics|pixel|gtm|gtag|rum|ads?"
    r"|ping|heartbeat|keep-?alive|(?:long)?poll(?:ing)?|socket|sockjs)(?![a-z])",
    re.IGNORECASE,
)


class RequestLog:
    def __init__(self, url: str) -> None:
        self._site = _site_of(url)
        self._asked: Counter[str] = Counter()
        self._made: dict[str, Request] = {}
        self._answered: set[str] = set()
        """This holds the keys of requests rather than the requests, so that a retry makes up for a failure."""
        self._withdrawn: set[Request] = set()
        self._responses: dict[Request, Response] = {}

    def is_polled(self, request: Request) -> bool:
        return self._asked[_address_of(request)] > _POLL_AFTER

    def begin(self, request: Request) -> None:
        self._asked[_address_of(request)] += 1
        if request.resource_type in _BRING_DATA:
            self._made[_key_of(request)] = request

    def respond(self, response: Response) -> None:
        self._responses[response.request] = response
        if response.headers.get("content-type", "").startswith("text/event-stream"):  # it never ends
            self.end(response.request)

    def end(self, request: Request) -> None:
        response = self._responses.pop(request, None)
        if response is None:
            if request.failure == _ABORTED:
                self._withdrawn.add(request)
        elif response.status < 500 and response.status not in _DENIED and request.failure in (None, _ABORTED):
            self._answered.add(_key_of(request))  # a body that nobody reads is aborted

    def lacks_data(self, text_length: int) -> bool:
        missing = (request for key, request in self._made.items() if key not in self._answered)
        return any(self._is_needed(request, text_length) for request in missing)

    def _is_needed(self, request: Request, text_length: int) -> bool:
        """Return whether the page lacks something without the answer to this request.

        What may be a tracker, a poll or a change of mind counts only on a page that has little to show.
        """
        if _IN_THE_BACKGROUND.search(request.url.partition("?")[0]):
            return False
        is_bare = text_length < _LONGEST_NOTICE
        is_withdrawn = request in self._withdrawn
        if _site_of(request.url) != self._site:
            return is_bare and not is_withdrawn
        if is_bare:
            return True
        return not is_withdrawn and not self.is_polled(request)


def _address_of(request: Request) -> str:
    return re.sub(r"(?<==)[\d.]{10,}", "", request.url)  # polls add the time to defeat caches


def _key_of(request: Request) -> str:
    """Identify a request by its address and its body, since one address may answer many queries."""
    return f"{_address_of(request)} {hash(request.post_data_buffer)}"


def _site_of(url: str) -> str:
    host = urlsplit(url).hostname or ""
    return split_domain(host).top_domain_under_public_suffix or host
