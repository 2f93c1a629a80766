"""Workers share their requests through scrapy-redis's scheduler, with a queue for each run and no pickles."""

import asyncio
from typing import Any, Self

import msgspec
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.utils.request import request_from_dict
from scrapy_redis.queue import PriorityQueue
from scrapy_redis.scheduler import Scheduler

from ripperoni_scrapy.cluster.frontier import RedisFrontier
from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.logs import logger
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults

_POLL_SECONDS = 0.1
_FIELDS = ("url", "callback", "errback", "method", "headers", "body", "meta", "cb_kwargs", "priority", "dont_filter")
_SECRET_HEADERS = (b"Authorization", b"Cookie", b"Proxy-Authorization")
_WAKE_UP = Request("data:,", dont_filter=True)
"""This request is never queued. Handing the engine a request is the public way to make it look at the queue."""


class _Queue(PriorityQueue):  # type: ignore[misc]
    def _encode_request(self, request: Request) -> bytes:
        fields = request.to_dict(spider=self.spider)
        fields["headers"] = {name: values for name, values in fields["headers"].items() if name not in _SECRET_HEADERS}
        # Redis orders equal priorities by their bytes. The hash in front mixes the hosts.
        return msgspec.msgpack.encode([short_hash(request.url, 8), {name: fields[name] for name in _FIELDS}])

    def _decode_request(self, encoded: bytes) -> Request:
        fields = msgspec.msgpack.decode(encoded)[1]  # they follow the hash
        return request_from_dict({name: fields[name] for name in _FIELDS}, spider=self.spider)

    def pop(self, timeout: int = 0) -> Request | None:
        popped = self.server.zpopmin(self.key)
        if not popped:
            return None
        try:
            encoded, _priority = popped[0]
            return self._decode_request(encoded)
        except msgspec.DecodeError, LookupError, TypeError, ValueError:
            logger.warning("Dropped an entry of the shared queue that is not a request of this spider")
            return None


class SharedScheduler(Scheduler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler, frontier: RedisFrontier, faults: Faults) -> None:
        super().__init__(frontier.redis, persist=True)
        self._crawler = crawler
        self._frontier = frontier
        self._faults = faults

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        assert run.bundled and isinstance(run.bundled.frontier, RedisFrontier)
        return cls(crawler, run.bundled.frontier, run.faults)

    def open(self, spider: Spider) -> None:
        self.spider = spider
        self.df = self  # the scheduler is its own duplicate filter
        self.queue = _Queue(self.server, spider, self._frontier.queue_key)
        self._polling = asyncio.ensure_future(self._poll())

    def close(self, reason: str) -> None:
        self._polling.cancel()

    def request_seen(self, request: Request) -> bool:
        """Filter duplicates among the requests that a spider's subclass makes on its own."""
        return self._frontier.has_seen(self._crawler.request_fingerprinter.fingerprint(request))

    def log(self, request: Request, spider: Spider) -> None:
        """Log nothing, since a duplicate is not worth a line."""

    def enqueue_request(self, request: Request) -> Any:
        if request is _WAKE_UP:
            return True
        with self._faults.catching():
            return super().enqueue_request(request)

    def next_request(self) -> Any:
        with self._faults.catching():
            self._frontier.become_busy()
            return super().next_request()

    def has_pending_requests(self) -> bool:
        try:
            return bool(super().has_pending_requests())
        except StorageError:
            return True  # next_request has met the same error, and is stopping the run

    async def _poll(self) -> None:
        """Wake the engine, which would look for other workers' requests only every five seconds."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            engine = self._crawler.engine
            if not engine.running or engine.needs_backout():
                continue
            if self.has_pending_requests() or engine.spider_is_idle():
                engine.crawl(_WAKE_UP)
