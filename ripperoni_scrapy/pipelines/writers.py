"""Write a page's .md and .json."""

from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector

from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.item_fields import body_of
from ripperoni_scrapy.run.saver import ItemSaver, Write
from ripperoni_scrapy.store.writer import PageWriter


class _WriterPipeline:
    step: ClassVar[str]
    write: ClassVar[Write]

    def __init__(self, saver: ItemSaver, faults: Faults, stats: StatsCollector) -> None:
        self._saver = saver
        self._faults = faults
        self._stats = stats
        saver.add_write(type(self).write)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        return cls(run.saver, run.faults, crawler.stats)

    async def process_item(self, item: Any) -> Any:
        if self._saver.takes(item):
            result = "skipped"
            if body_of(item):
                with self._faults.catching():
                    result = await self._saver.write(item, type(self).write)
            self._stats.inc_value(f"ripperoni/{self.step}/{result}")
        return item


class MarkdownWriterPipeline(_WriterPipeline):
    step = "markdown"
    write = PageWriter.write_markdown


class JsonWriterPipeline(_WriterPipeline):
    step = "json"
    write = PageWriter.write_json
