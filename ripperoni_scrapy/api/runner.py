"""A call becomes a Scrapy crawl, with the bundled project's settings."""

import asyncio
import os
from collections import Counter
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings, default_settings
lazy from twisted.internet import reactor

from ripperoni_scrapy import settings as bundled
from ripperoni_scrapy.api.fetch_spider import FetchSpider
from ripperoni_scrapy.api.messages import Call, CrawlReport
from ripperoni_scrapy.convert.pool import Pool
from ripperoni_scrapy.errors import UnknownKeywordError
from ripperoni_scrapy.options import PREFIX, Options, suggest
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.spiders import PagesSpider, SiteSpider
from ripperoni_scrapy.spiders.walk import WalkSpider

_SPIDERS: dict[str, type[WalkSpider]] = {"site": SiteSpider, "pages": PagesSpider, "fetch": FetchSpider}
_SCRAPY_SETTINGS = [name.lower() for name in vars(default_settings) if name.isupper()]


class CallRunner:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._process = AsyncCrawlerProcess(_settings_with({}))
        self.loop = asyncio.get_event_loop()
        self._running: dict[Crawler, asyncio.Task[Any] | None] = {}

    def serve(self) -> None:
        self._process.start(stop_after_crawl=False, install_signal_handlers=False)

    async def stop(self) -> None:
        tasks = list(filter(None, self._running.values()))
        await asyncio.gather(*(crawler.stop_async() for crawler in self._running), *tasks, return_exceptions=True)
        reactor.stop()  # type: ignore[misc]

    async def carry_out(self, call: Call) -> Any:
        spider = _SPIDERS[call.spider]
        arguments = {name: value for name, value in call.keywords.items() if name in spider.arguments}
        others = {name: value for name, value in call.keywords.items() if name not in arguments}
        settings = {_setting_for(name, spider): value for name, value in others.items()}
        sets_workers = "workers" in others or f"{PREFIX}WORKERS" in others
        lent_pool = None if sets_workers else self._pool
        crawler = Crawler(spider, _settings_with(settings))
        self._running[crawler] = asyncio.current_task()
        try:
            await crawler.crawl_async(**arguments, _has_caller=True, _pool=lent_pool)
        finally:
            del self._running[crawler]
        run = Run.of(crawler)
        if isinstance(crawler.spider, FetchSpider):
            return crawler.spider.result(run.faults.messages)
        return _report_of(run)


def _report_of(run: Run) -> CrawlReport:
    if run.result is None:
        return CrawlReport(None, run.faults.messages)
    report = run.result.report
    folder = None if run.options.dry_run else _absolute(report.location)
    counts = Counter({str(outcome): count for outcome, count in report.counts.items()})
    return CrawlReport(folder, run.faults.messages, counts, "\n".join(run.summary), report.seconds, run.result.preview)


def _absolute(location: str) -> str:
    return location if "://" in location else os.path.abspath(location)  # noqa: PTH100


def _settings_with(own: dict[str, Any]) -> Settings:
    settings = Settings()
    settings.setmodule(bundled)
    settings.set("LOG_ENABLED", bool(own.keys() & {"LOG_LEVEL", "LOG_FILE"}))
    settings.setdict({name: value for name, value in own.items() if value is not None}, "cmdline")
    return settings


def _setting_for(keyword: str, spider: type[WalkSpider]) -> str:
    if keyword in Options.__struct_fields__:
        return PREFIX + keyword.upper()
    if keyword.isupper() or keyword in _SCRAPY_SETTINGS or keyword.startswith(("playwright_", PREFIX.lower())):
        return keyword.upper()
    known = [*spider.arguments, *Options.__struct_fields__, *_SCRAPY_SETTINGS]
    raise UnknownKeywordError(f"{keyword!r} is neither an argument nor a setting{suggest(keyword, known)}")
