"""The item that stands for a page."""

from __future__ import annotations

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import Field, Item
from scrapy.http import Response, TextResponse

from ripperoni_scrapy import meta
from ripperoni_scrapy.urls import page_url

HTML_TYPES = ("text/html", "application/xhtml+xml")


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


def media_type(content_type: bytes | None) -> str:
    return (content_type or b"").partition(b";")[0].strip().lower().decode("latin-1")


def is_html(response: Response) -> bool:
    if declared := media_type(response.headers.get("Content-Type")):
        return declared in HTML_TYPES
    return isinstance(response, TextResponse) and response.body[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def text_of(response: Response) -> str:
    return response.text if isinstance(response, TextResponse) else ""


def is_xhtml(response: Response) -> bool:
    return media_type(response.headers.get("Content-Type")) == "application/xhtml+xml"
