"""Answer the request for a page that has waited or was held back with the response that was kept."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy.responses import page_visit_of
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.packing import unpack
from ripperoni_scrapy.store.quarantine import Quarantine


class ReleaseMiddleware:
    def __init__(self, quarantine: Quarantine, faults: Faults) -> None:
        self._quarantine = quarantine
        self._faults = faults

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        return cls(run.task.open().quarantine, run.faults)

    def process_request(self, request: Request) -> Response | None:
        visit = page_visit_of(request)
        if visit and visit.is_released:
            with self._faults.catching():
                packed = self._quarantine.take_response(visit.url)
                return unpack(packed) if packed else None
        return None
