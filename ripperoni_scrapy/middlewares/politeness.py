"""Go at each host's pace, heed Crawl-delay and Retry-After, and back off from a host in trouble."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached

from ripperoni_scrapy.crawling.concurrency import FEW_REQUESTS, MOST_REQUESTS, Allowance, Pace, Stopwatch, Timing
from ripperoni_scrapy.crawling.pacing import Clock, Places
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import PageFailedError
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.job import is_set_by_user

_FIRST_BACKOFF = 0.5
_FIRST_SLOWDOWN = _FIRST_BACKOFF / 2
_SLOWEST_INTERVAL = 2.0
_RECOVERY_FACTOR = 0.8
"""Each answer other than "slow down" shrinks a host's slowdown by this factor."""
_NEGLIGIBLE_SLOWDOWN = 0.02
_LONGEST_SLEEP = 0.5
"""A waiting request checks this often, in seconds, whether the run is stopping."""
_UNLIMITED_PLACES = 1000
_SLOW_DOWN_STATUSES = (429, 503)
_FAILED_AMONG = "ripperoni_failed_among"
"""A request that has failed has here how many were under way at its host."""
_GIVE_UP_AFTER = 40
"""A host is given up once this many URLs in a row got no answer, or only "slow down"."""


@dataclass
class _Host:
    name: str
    places: Places
    pace: Pace | None
    """A host has none if the user has fixed its limit."""
    waiting: int = 0
    crawl_delay: float = 0
    slowdown: float = 0
    failing: set[str] = field(default_factory=set)


class _Download(NamedTuple):
    host: _Host
    under_way: int
    stopwatch: Stopwatch
    was_warned: bool
    """The host had said "slow down" before this request started."""


class PolitenessMiddleware:
    """This middleware sits next to the downloader and holds each host's places, so that a pause stops every request."""

    def __init__(self, crawler: Crawler, options: Options, clock: Clock, faults: Faults) -> None:
        self._crawler = crawler
        self._max_wait = options.max_wait
        self._clock = clock
        self._faults = faults
        self._hosts: dict[str, _Host] = {}
        self._under_way: dict[Request, _Download] = {}
        # Scrapy keeps this delay within a process. Across workers, it is ours to keep.
        self._shared_delay = crawler.settings.getfloat("DOWNLOAD_DELAY") if options.redis_url else 0
        crawler.signals.connect(self._note_robots, signals.robots_parsed)
        crawler.signals.connect(self._note_response, signals.response_downloaded)
        crawler.signals.connect(self._leave_if_stopping, signals.request_left_downloader)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        assert run.bundled
        return cls(crawler, run.options, run.bundled.clock, run.faults)

    async def process_request(self, request: Request) -> None:
        host = self._host_of(request)
        if retries := request.meta.get("retry_times"):
            backoff = _FIRST_BACKOFF * 2 ** (retries - 1)
            jitter = random.uniform(0.5, 1.5)
            await asyncio.sleep(min(backoff * jitter, self._max_wait))
        host.waiting += 1
        try:
            await host.places.take()
            try:
                under_way = await self._wait_for_turn(host)
            except BaseException:
                host.places.give_back()
                raise
        finally:
            host.waiting -= 1
        stopwatch = Stopwatch(host.pace.usual_seconds if host.pace else 0)
        self._under_way[request] = _Download(host, under_way, stopwatch, was_warned=host.slowdown > 0)

    async def _wait_for_turn(self, host: _Host) -> int:
        """Start a request as soon as the host allows, and return how many it then has."""
        while self._crawler.engine.running:
            if len(host.failing) >= _GIVE_UP_AFTER:
                raise PageFailedError(f"not tried, after {_GIVE_UP_AFTER} failures in a row on this host")
            with self._faults.catching():
                interval = max(host.crawl_delay, host.slowdown, self._shared_delay)
                limit = self._clock.allowance(host.name).limit if host.pace else host.places.limit
                wait = self._clock.try_start(host.name, interval, limit)
                if not wait:
                    return self._clock.under_way(host.name)
                await asyncio.sleep(min(wait, _LONGEST_SLEEP))
            await asyncio.sleep(0)
        raise IgnoreRequest("the run is stopping")

    def _note_response(self, request: Request, response: Response) -> None:
        """Free the request's place. This signal comes some turns of the event loop before any middleware's call."""
        if download := self._under_way.get(request):
            with self._faults.catching():
                self._heed_status(download, request, response)
                self._adjust_limit(download, request, response)
            self._leave(request)

    def process_response(self, request: Request, response: Response) -> Response:
        self._note_response(request, response)  # a later middleware may have answered in the downloader's place
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if download := self._under_way.get(request):
            download.host.failing.add(request.url)
            if not isinstance(exception, DownloadCancelledError):  # that one is our own refusal of a large body
                with self._faults.catching():
                    self._adjust_limit(download, request, None)
            self._leave(request)

    def _heed_status(self, download: _Download, request: Request, response: Response) -> None:
        host = download.host
        if response.status in _SLOW_DOWN_STATUSES:
            if download.was_warned or not host.slowdown:  # the requests that were under way together count as one
                host.failing.add(request.url)
                host.slowdown = min(max(2 * host.slowdown, _FIRST_SLOWDOWN), _SLOWEST_INTERVAL)
            pause = max(_retry_after(response), host.slowdown)
            self._clock.hold(host.name, min(pause, self._max_wait))
        else:
            host.failing.clear()
            host.slowdown = host.slowdown * _RECOVERY_FACTOR if host.slowdown > _NEGLIGIBLE_SLOWDOWN else 0

    def _adjust_limit(self, download: _Download, request: Request, response: Response | None) -> None:
        host = download.host
        if host.pace is None:
            return
        allowance = self._clock.allowance(host.name)
        if response is None or _is_overloaded(response):
            allowance = allowance.halved()
            if _FAILED_AMONG not in request.meta:
                request.meta[_FAILED_AMONG] = download.under_way
                if response and response.status in _SLOW_DOWN_STATUSES:
                    allowance = allowance.kept_below(download.under_way, is_repeated=download.was_warned)
        else:
            if _FAILED_AMONG in request.meta:  # the page is not broken, so it may have been the load
                allowance = allowance.kept_below(request.meta.pop(_FAILED_AMONG), is_repeated=False)
            kind = (response.status, isinstance(response, HtmlResponse))
            seconds = download.stopwatch.servers_share(request.meta.get("download_latency", 0))
            allowance = host.pace.adjust(allowance, Timing(kind, seconds, download.under_way, host.waiting > 0))
        self._clock.set_allowance(host.name, allowance)
        host.places.limit = allowance.limit

    def _leave_if_stopping(self, request: Request) -> None:
        """Free the place of a download that a second Ctrl-C has cancelled, since it reaches no middleware."""
        if request in self._under_way and not self._crawler.engine.running:
            self._leave(request)

    def _leave(self, request: Request) -> None:
        host = self._under_way.pop(request).host
        with self._faults.catching():
            self._clock.finish(host.name)
        host.places.give_back()

    def _note_robots(self, robotparser: RobotParser, request: Request) -> None:
        host = self._host_of(request)
        settings = self._crawler.settings
        delay = robotparser.crawl_delay(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "*")
        host.crawl_delay = min(delay or 0, self._max_wait)

    def _host_of(self, request: Request) -> _Host:
        parts = urlparse_cached(request)
        if parts.netloc not in self._hosts:
            self._hosts[parts.netloc] = self._new_host(parts.netloc, parts.hostname)
        return self._hosts[parts.netloc]

    def _new_host(self, name: str, hostname: str | None) -> _Host:
        settings = self._crawler.settings
        slot = settings.getdict("DOWNLOAD_SLOTS").get(hostname, {})
        if slot.get("concurrency") or is_set_by_user(settings, "CONCURRENT_REQUESTS_PER_DOMAIN"):
            limit = slot.get("concurrency") or settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or _UNLIMITED_PLACES
            return _Host(name, Places(limit), pace=None)
        has_delay = slot.get("delay") or settings.getfloat("DOWNLOAD_DELAY") or settings.getbool("AUTOTHROTTLE_ENABLED")
        # Under a delay, requests wait in Scrapy's own queue, where no pause reaches them. So they are kept few.
        return _Host(name, Places(Allowance().limit), Pace(FEW_REQUESTS if has_delay else MOST_REQUESTS))


def _is_overloaded(response: Response) -> bool:
    return response.status == HTTPStatus.TOO_MANY_REQUESTS or response.status >= HTTPStatus.INTERNAL_SERVER_ERROR


def _retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    with suppress(ValueError, OverflowError):
        if value[:1].isdigit():
            return float(value)
        date = parsedate_to_datetime(value)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()  # asctime names no zone
    return 0
