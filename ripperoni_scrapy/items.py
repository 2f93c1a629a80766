"""The item that stands for a page, and how any item maps to a `Source` and a `Page`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Self

from itemadapter import ItemAdapter
from msgspec.structs import replace
from scrapy import Field, Item
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.source import HTML, XHTML, Source
from ripperoni_scrapy.responses import is_html, is_xhtml, text_of, validators_of
from ripperoni_scrapy.store.files import encode_json, full_fields_of
from ripperoni_scrapy.urls import page_url

_COLLECTIONS = ("metadata", "symbols", "links", "extraction", "data")


class PageItem(Item):
    """A spider fills in the first group of fields, and the convert pipeline the second."""

    url = Field()
    html = Field()
    xhtml = Field()
    status = Field()
    rendered = Field()
    data = Field()

    format = Field()
    path = Field()
    title = Field()
    markdown = Field()
    metadata = Field()
    symbols = Field()
    links = Field()
    content_hash = Field()
    extraction = Field()
    tree = Field()

    @classmethod
    def from_response(cls, response: Response, /, **data: Any) -> Self:
        """The response as a page. Keyword arguments land under `data`."""
        known_as = response.request.meta.get(meta.URL) if response.request else None
        return cls(
            url=known_as or response.url,
            html=text_of(response) if is_html(response) else None,
            xhtml=is_xhtml(response),
            status=response.status,
            rendered=meta.RENDERED in response.flags,
            data=data,
        )

    def __repr__(self) -> str:
        return f"<PageItem {self.get('url')}>"  # Scrapy logs every item


def is_page(item: Any) -> bool:
    """Whether the pipelines act on this item: it has a `url`, and has or declares `html`."""
    if isinstance(item, PageItem):
        return isinstance(item.get("url"), str)
    if not ItemAdapter.is_item(item):
        return False
    adapter = ItemAdapter(item)
    return "html" in adapter.field_names() and isinstance(adapter.get("url"), str)


def name_of(page: Any) -> str:
    """The page's URL as the ledger knows it."""
    url: str = ItemAdapter(page)["url"]
    return page_url(url) or url


def has_html(page: Any) -> bool:
    return bool(ItemAdapter(page).get("html"))


def source_of(page: Any) -> Source:
    """As far as the item itself tells."""
    fields = ItemAdapter(page)
    source = Source(name_of(page), fields["html"], XHTML if fields.get("xhtml") is True else HTML)
    if isinstance(page, PageItem):
        return replace(source, status=page.get("status"), rendered=bool(page.get("rendered")))
    return source


def source_in(response: Response | None, page: Any) -> Source:
    """With the response's validators, if its request asked to be revalidated."""
    source = source_of(page)
    if response is None or not response.meta.get(meta.REVALIDATE) or meta.RENDERED in response.flags:
        return source
    return replace(source, validators=validators_of(response)) if page_url(response.url) == source.url else source


def fill_in(item: Any, source: Source, page: Page, path: str | None) -> None:
    if isinstance(item, PageItem):
        added = {name: value for name, value in item.items() if name not in PageItem.fields}  # by a subclass
        data = page.data | added | (item.get("data") or {})
        item.update(full_fields_of(source, page), data=data, path=path)
    else:
        with suppress(KeyError, AttributeError):  # an item class may have no such field, or be frozen
            ItemAdapter(item)["markdown"] = page.markdown


def edited(page: Page, item: Any) -> Page:
    """The page as pipelines have changed it, through its item."""
    if not isinstance(item, PageItem):
        fields = dict(ItemAdapter(item))
        data = {name: value for name, value in fields.items() if name not in ("url", "html", "markdown")}
        return replace(page, markdown=fields.get("markdown") or page.markdown, data=page.data | data)
    changes = {name: item.get(name) or type(getattr(page, name))() for name in _COLLECTIONS}
    tree = encode_json(item["tree"]) if item.get("tree") else None
    return replace(page, markdown=item.get("markdown") or "", title=item.get("title"), tree=tree, **changes)
