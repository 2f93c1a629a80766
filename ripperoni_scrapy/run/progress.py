"""On a terminal, show a progress bar in place of Scrapy's log."""

import sys
from collections import Counter
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
lazy from tqdm import tqdm

from ripperoni_scrapy.logs import is_quiet
from ripperoni_scrapy.responses import page_visit_of
from ripperoni_scrapy.signals import page_settled


class Progress:
    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        self._outcomes: Counter[str] = Counter()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (sys.stderr.isatty() and is_quiet(crawler.settings)):
            raise NotConfigured
        progress = cls()
        crawler.signals.connect(progress._scheduled, signals.request_scheduled)
        crawler.signals.connect(progress._settled, page_settled)
        crawler.signals.connect(progress._close, signals.spider_closed)
        return progress

    def _scheduled(self, request: Request) -> None:
        if page_visit_of(request) and "retry_times" not in request.meta:
            if self._bar is None:
                self._bar = tqdm(total=0, unit=" pages", leave=False, dynamic_ncols=True)
            self._bar.total = (self._bar.total or 0) + 1

    def _settled(self, outcome: str) -> None:
        if self._bar is not None:
            self._outcomes[outcome] += 1
            self._bar.set_postfix(self._outcomes, refresh=False)
            self._bar.update()

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
