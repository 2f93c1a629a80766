"""Decide on every request that a page makes, redirects included."""

import asyncio
import base64
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import CDPSession
from scrapy import Request
from scrapy.http import Headers, Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.networks import Addresses
from ripperoni_scrapy.responses import encoding_of
from ripperoni_scrapy.urls import origin_of

PATTERNS = [
    {"urlPattern": "*"},
    *({"resourceType": kind, "requestStage": "Response"} for kind in ("Script", "Stylesheet")),
]

_BLOCKED_TYPES = ("Image", "Media", "Font", "Ping", "TextTrack", "Manifest", "Prefetch", "CSPViolationReport")
_TRANSFER_HEADERS = ("content-encoding", "content-length", "transfer-encoding")
_CHARSET_LABELS = {
    "big5hkscs": "big5",
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "euc_jp": "euc-jp",
    "iso2022_jp": "iso-2022-jp",
    "mac-cyrillic": "x-mac-cyrillic",
    "mac-roman": "macintosh",
    "utf-16-be": "utf-16be",
    "utf-16-le": "utf-16le",
}
_CACHE_SIZE = 48 * 1024 * 1024
_SECONDS_TO_WAIT_FOR_ANOTHER_TAB = 3

type Event = dict[str, Any]
type _Command = tuple[str, Event]
"""A command is a method of the DevTools protocol's Fetch domain, with its parameters."""


class ScriptCache:
    """This keeps scripts and style sheets for the length of a run, whatever their cache headers say."""

    def __init__(self) -> None:
        self._replies: OrderedDict[str, Event] = OrderedDict()
        self._loading: dict[str, asyncio.Event] = {}
        self._size = 0

    async def get(self, url: str) -> Event | None:
        """Return the cached reply, or None, in which case the caller must load the URL and then call `put`."""
        if loading := self._loading.get(url):
            with suppress(TimeoutError):
                await asyncio.wait_for(loading.wait(), _SECONDS_TO_WAIT_FOR_ANOTHER_TAB)
        if url in self._replies:
            self._replies.move_to_end(url)
            return self._replies[url]
        self._loading.setdefault(url, asyncio.Event())
        return None

    def put(self, url: str, reply: Event | None) -> None:
        if reply and url not in self._replies:
            self._replies[url] = reply
            self._size += len(reply["body"])
            while self._size > _CACHE_SIZE:
                _, oldest = self._replies.popitem(last=False)
                self._size -= len(oldest["body"])
        if loading := self._loading.pop(url, None):
            loading.set()


class Network(NamedTuple):
    """This holds what the traffic of all pages shares."""

    download: Callable[[Request], Awaitable[Response]]
    credentials: Credentials
    addresses: Addresses
    cache: ScriptCache


class Traffic:
    """This decides on the requests of one page. `left_for` gets the address that a script sends the reader to."""

    def __init__(self, network: Network, response: Response, frame: str, *, public_only: bool) -> None:
        self.left_for: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.only_reads = False
        """It is set before we click, so that no click can change anything at the site, or leave the page."""
        self._download = network.download
        self._credentials = network.credentials
        self._addresses = network.addresses
        self._cache = network.cache
        self._frame = frame
        self._public_only = public_only
        self._url = response.url.partition("#")[0]
        headers = response.headers.copy()
        headers["Content-Type"] = f"text/html; charset={_label_of(encoding_of(response))}"  # scripts inherit it
        self._document: Event | None = _reply(200, headers, response.body)

    async def answer(self, session: CDPSession, event: Event) -> None:
        with suppress(Exception):  # the page may be gone by now
            if "responseStatusCode" in event or "responseErrorReason" in event:
                method, parameters = await self._cache_response(session, event)
            else:
                method, parameters = await self._decide(event)
            await session.send(f"Fetch.{method}", {"requestId": event["requestId"], **parameters})

    async def _decide(self, event: Event) -> _Command:
        request = event["request"]
        kind = event["resourceType"]
        url = request["url"]
        refusal = ("failRequest", {"errorReason": "Aborted"})
        is_navigation = kind == "Document" and event["frameId"] == self._frame
        if self.only_reads and (is_navigation or request["method"] not in ("GET", "HEAD")):
            return refusal
        if is_navigation:
            if document := self._document:
                self._document = None
                return "fulfillRequest", document
            if url != self._url:
                if not self.left_for.done():
                    self.left_for.set_result(url + request.get("urlFragment", ""))
                return refusal
        is_foreign_frame = kind == "Document" and origin_of(url) != origin_of(self._url)
        if kind in _BLOCKED_TYPES or is_foreign_frame:
            return refusal
        if self._public_only and await self._addresses.is_private(urlsplit(url).hostname):
            return refusal
        if kind in ("Script", "Stylesheet"):
            reply = await self._cache.get(url)
            if reply:
                return "fulfillRequest", reply
        if self._would_leak_cookies(url):
            return "fulfillRequest", await self._fetch_without_cookies(request)
        login = self._credentials.headers_for(url)
        if not login:
            return "continueRequest", {}
        named = {name.lower(): value for name, value in (login | request["headers"]).items()}
        return "continueRequest", {"headers": [{"name": name, "value": value} for name, value in named.items()]}

    def _would_leak_cookies(self, url: str) -> bool:
        """Return whether the URL is on the login's host, but is not one that the login is for.

        A browser sends a host's cookies to all of its ports, and cannot be told not to.
        """
        credentials = self._credentials
        if not credentials or credentials.are_for(url):
            return False
        return urlsplit(url).hostname == urlsplit(credentials.site or "").hostname

    async def _fetch_without_cookies(self, request: Event) -> Event:
        """Download a request through Scrapy, in the browser's place."""
        own = {meta.JS: False, "handle_httpstatus_all": True, "dont_obey_robotstxt": True, "dont_merge_cookies": True}
        headers = {name: value for name, value in request["headers"].items() if name.lower() != "cookie"}
        plain = Request(
            request["url"], method=request["method"], headers=headers, body=request.get("postData"), meta=own
        )
        response = await self._download(plain)
        self._cache.put(request["url"], None)
        return _reply(response.status, response.headers, response.body)

    async def _cache_response(self, session: CDPSession, event: Event) -> _Command:
        reply = None
        try:
            if event.get("responseStatusCode") == 200:
                content = await session.send("Fetch.getResponseBody", {"requestId": event["requestId"]})
                body = content["body"]
                if not content["base64Encoded"]:
                    body = base64.b64encode(body.encode()).decode()
                headers = [
                    header for header in event["responseHeaders"] if header["name"].lower() not in _TRANSFER_HEADERS
                ]
                reply = {"responseCode": 200, "responseHeaders": headers, "body": body}
        finally:
            self._cache.put(event["request"]["url"], reply)
        return "continueRequest", {}


def _label_of(codec: str) -> str:
    """Return a browser's name for one of Python's codecs."""
    return _CHARSET_LABELS.get(codec, codec.replace("iso8859", "iso-8859"))


def _reply(status: int, headers: Headers, body: bytes) -> Event:
    pairs = ((name.decode("latin-1"), value.decode("latin-1")) for name in headers for value in headers.getlist(name))
    listed = [{"name": name, "value": value} for name, value in pairs if name.lower() not in _TRANSFER_HEADERS]
    return {"responseCode": status, "responseHeaders": listed, "body": base64.b64encode(body).decode()}
