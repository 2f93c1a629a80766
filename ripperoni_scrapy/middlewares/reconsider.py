"""Drop a queued request once the walk has learnt that it leads to a view."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawl.policy import Policy
from ripperoni_scrapy.extensions import Run
from ripperoni_scrapy.runtime.faults import Faults


class ReconsiderMiddleware:
    def __init__(self, policy: Policy, faults: Faults) -> None:
        self._policy, self._faults = policy, faults

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        assert run.policy
        return cls(run.policy, run.faults)

    def process_request(self, request: Request) -> Response | None:
        url = request.meta.get(meta.URL)
        if url and request.meta[meta.DEPTH] > 0 and meta.VIA not in request.meta:
            with self._faults.guard():
                if self._policy.reconsider(url) != url:
                    return Response(request.url, status=204, flags=[meta.RECONSIDERED])
        return None
