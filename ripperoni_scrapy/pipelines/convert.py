"""Give a page its Markdown and its record, and claim the path that it will be written to."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter

from ripperoni_scrapy.component import Component
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.items import PageItem, is_page, name_of
from ripperoni_scrapy.store.journal import Visit
from ripperoni_scrapy.store.row import Reading


class ConvertPipeline(Component):
    async def process_item(self, item: Any) -> Any:
        if is_page(item):
            result = "skipped"
            if ItemAdapter(item).get("html") and not self.run.is_stopping:
                with self.run.guard():
                    result = await self._convert(item)
            self.crawler.stats.inc_value(f"ripperoni/convert/{result}")
        return item

    async def _convert(self, item: Any) -> str:
        fields, journal = ItemAdapter(item), self.run.journal
        url, html = name_of(item), fields["html"]
        visit = journal.visits.get(url)
        # The walk has converted its pages already, to get their links, unless a pipeline has changed the HTML since.
        if visit is None or visit.html != html:
            try:
                conversion = await self.run.converter.convert(html, url, xhtml=fields.get("xhtml") is True)
            except PageError as error:
                journal.settle(url, "failed", str(error))
                return "error"
            if visit is None:
                is_own = isinstance(item, PageItem)
                is_rendered = is_own and bool(fields.get("rendered"))
                reading = journal.validators.pop(url, None)
                visit = Visit(
                    url,
                    html,
                    conversion,
                    fields.get("status") if is_own else None,
                    0,
                    is_rendered,
                    reading if reading and not is_rendered else Reading(),
                )
            visit.conversion = conversion
        if not journal.place(visit):
            return "skipped"
        journal.visits[url] = visit
        if isinstance(item, PageItem):
            added = {name: value for name, value in item.items() if name not in PageItem.fields}  # by a subclass
            item.update(visit.page_with(added | (item.get("data") or {})))
        else:
            with suppress(KeyError, AttributeError):  # an item class may have no such field, or be frozen
                fields["markdown"] = visit.conversion.markdown
        return "success"
