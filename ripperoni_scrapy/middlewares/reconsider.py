"""Answer the requests that need not go out: for a page that was held back, or for what has turned out to be a view."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.extensions import Run
from ripperoni_scrapy.responses import Reconsidered
from ripperoni_scrapy.runtime.faults import Faults
from ripperoni_scrapy.runtime.packing import unpack
from ripperoni_scrapy.store.guard import Guard


class ReconsiderMiddleware:
    def __init__(self, policy: Policy, guard: Guard, faults: Faults) -> None:
        self._policy, self._guard, self._faults = policy, guard, faults

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        assert run.policy
        return cls(run.policy, run.open_store().guard, run.faults)

    def process_request(self, request: Request) -> Response | None:
        url = request.meta.get(meta.URL)
        if url and meta.RELEASED in request.meta:
            with self._faults.guard():
                packed = self._guard.take_response(url)
                return unpack(packed) if packed else None
        elif url and request.meta[meta.DEPTH] > 0 and meta.VIA not in request.meta:
            with self._faults.guard():
                if self._policy.reconsider(url) != url:
                    raise Reconsidered
        return None
