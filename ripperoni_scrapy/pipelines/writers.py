"""The writers of a page's .md and .json."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from ripperoni_scrapy.component import Component
from ripperoni_scrapy.items import PageItem, is_page
from ripperoni_scrapy.store.journal import Journal, Visit


class _Writer(Component):
    step: ClassVar[str]
    write: ClassVar[Callable[[Journal, Visit, Mapping[str, Any]], None]]

    async def process_item(self, item: Any) -> Any:
        if not is_page(item):
            return item
        result = "skipped"
        visit = self.run.visit_of(item)
        if visit and visit.row and ItemAdapter(item).get("html"):
            try:
                await self.run.in_folder(type(self).write, self.run.journal, visit, _page_of(item, visit))
                result = "success"
            except OSError as error:
                result = "error"
                with self.run.guard():
                    self.run.write_failed(visit, error)
        self.crawler.stats.inc_value(f"ripperoni/{self.step}/{result}")
        return item


class MarkdownWriterPipeline(_Writer):
    step = "markdown"
    write = Journal.write_markdown

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.run.suffixes.append(".md")


class JsonWriterPipeline(_Writer):
    step = "json"
    write = Journal.write_record

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.run.suffixes += [".json", ".html"] if self.options.raw_html else [".json"]


def _page_of(item: Any, visit: Visit) -> dict[str, Any]:
    """What to write: the item as the pipelines before have left it."""
    if isinstance(item, PageItem):
        return dict(item) | {"url": visit.url, "markdown": item.get("markdown") or ""}
    fields = dict(ItemAdapter(item))
    data = {name: value for name, value in fields.items() if name not in ("url", "html", "markdown")}
    return visit.page_with(data) | {"markdown": fields.get("markdown") or visit.conversion.markdown}
