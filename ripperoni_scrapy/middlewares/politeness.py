"""Heed Crawl-delay and Retry-After, and back off from a host in trouble. Scrapy does none of these."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached

from ripperoni_scrapy.crawling.pacing import Clock
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import PageFailedError
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults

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
_GIVE_UP_AFTER = 40
"""A host is given up once this many URLs in a row got no answer, or only "slow down"."""


@dataclass
class _Host:
    name: str
    limit: int
    places: asyncio.Semaphore
    crawl_delay: float = 0
    slowdown: float = 0
    failing: set[str] = field(default_factory=set)


class PolitenessMiddleware:
    """This middleware sits next to the downloader and holds each host's places, so that a pause stops every request."""

    def __init__(self, crawler: Crawler, options: Options, clock: Clock, faults: Faults) -> None:
        self._crawler = crawler
        self._max_wait = options.max_wait
        self._clock = clock
        self._faults = faults
        self._hosts: dict[str, _Host] = {}
        self._under_way: dict[Request, _Host] = {}
        # Scrapy keeps this delay within a process. Across workers, it is ours to keep.
        self._shared_delay = crawler.settings.getfloat("DOWNLOAD_DELAY") if options.redis_url else 0
        crawler.signals.connect(self._note_robots, signals.robots_parsed)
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
        await host.places.acquire()
        try:
            await self._wait_for_turn(host)
        except BaseException:
            host.places.release()
            raise
        self._under_way[request] = host

    async def _wait_for_turn(self, host: _Host) -> None:
        while self._crawler.engine.running:
            if len(host.failing) >= _GIVE_UP_AFTER:
                raise PageFailedError(f"not tried, after {_GIVE_UP_AFTER} failures in a row on this host")
            with self._faults.catching():
                interval = max(host.crawl_delay, host.slowdown, self._shared_delay)
                wait = self._clock.try_start(host.name, interval, host.limit)
                if not wait:
                    return
                await asyncio.sleep(min(wait, _LONGEST_SLEEP))
            await asyncio.sleep(0)
        raise IgnoreRequest("the run is stopping")

    def process_response(self, request: Request, response: Response) -> Response:
        if host := self._under_way.get(request):
            if response.status in _SLOW_DOWN_STATUSES:
                host.failing.add(request.url)
                host.slowdown = min(max(2 * host.slowdown, _FIRST_SLOWDOWN), _SLOWEST_INTERVAL)
                with self._faults.catching():
                    pause = max(_retry_after(response), host.slowdown)
                    self._clock.hold(host.name, min(pause, self._max_wait))
            else:
                host.failing.clear()
                host.slowdown = host.slowdown * _RECOVERY_FACTOR if host.slowdown > _NEGLIGIBLE_SLOWDOWN else 0
            self._leave(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if host := self._under_way.get(request):
            host.failing.add(request.url)
            self._leave(request)

    def _leave_if_stopping(self, request: Request) -> None:
        """Free the place of a download that a second Ctrl-C has cancelled, since it reaches no middleware."""
        if request in self._under_way and not self._crawler.engine.running:
            self._leave(request)

    def _leave(self, request: Request) -> None:
        host = self._under_way.pop(request)
        host.places.release()
        with self._faults.catching():
            self._clock.finish(host.name)

    def _note_robots(self, robotparser: RobotParser, request: Request) -> None:
        host = self._host_of(request)
        settings = self._crawler.settings
        delay = robotparser.crawl_delay(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "*")
        host.crawl_delay = min(delay or 0, self._max_wait)

    def _host_of(self, request: Request) -> _Host:
        parts = urlparse_cached(request)
        if parts.netloc not in self._hosts:
            settings = self._crawler.settings
            slot = settings.getdict("DOWNLOAD_SLOTS").get(parts.hostname, {})
            limit = slot.get("concurrency") or settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or _UNLIMITED_PLACES
            self._hosts[parts.netloc] = _Host(parts.netloc, limit, asyncio.Semaphore(limit))
        return self._hosts[parts.netloc]


def _retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    with suppress(ValueError, OverflowError):
        if value[:1].isdigit():
            return float(value)
        date = parsedate_to_datetime(value)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()  # asctime names no zone
    return 0
