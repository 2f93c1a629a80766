"""Give a page its Markdown and its JSON's fields, and claim the path that it will be written to."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector

from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.item_fields import body_of
from ripperoni_scrapy.run.saver import ItemSaver


class ConvertPipeline:
    def __init__(self, saver: ItemSaver, faults: Faults, stats: StatsCollector) -> None:
        self._saver = saver
        self._faults = faults
        self._stats = stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        return cls(run.saver, run.faults, crawler.stats)

    async def process_item(self, item: Any) -> Any:
        if self._saver.takes(item):
            result = "skipped"
            if body_of(item) and not self._faults.is_stopping:
                with self._faults.catching():
                    result = await self._saver.convert(item)
            self._stats.inc_value(f"ripperoni/convert/{result}")
        return item
