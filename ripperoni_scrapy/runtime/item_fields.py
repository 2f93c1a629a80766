"""How an item's fields map to a `Source` and a `Page`, be it a `PageItem` or any other with `url` and `html`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter
from msgspec.structs import replace
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.source import HTML, XHTML, Source
from ripperoni_scrapy.items import PageItem
from ripperoni_scrapy.responses import validators_of
from ripperoni_scrapy.store.files import encode_json, full_fields_of
from ripperoni_scrapy.urls import page_url

_COLLECTIONS = ("metadata", "symbols", "links", "extraction")


def _value_of(item: Any, name: str) -> Any:
    """An ItemLoader wraps each value in a list."""
    value = item.get(name) if isinstance(item, PageItem) else ItemAdapter(item).get(name)
    return next(iter(value), None) if isinstance(value, list | tuple) else value


def looks_like_page(item: Any) -> bool:
    """Whether it has a `url`, and has or declares `html`."""
    if not isinstance(item, PageItem) and not (ItemAdapter.is_item(item) and "html" in ItemAdapter(item).field_names()):
        return False
    return _value_of(item, "url") is not None


def name_of(item: Any) -> str:
    """The page's URL as the ledger knows it."""
    url = str(_value_of(item, "url"))  # pydantic has types of its own for one
    return page_url(url) or url


def html_of(item: Any) -> str | bytes:
    html = item.get("html") if isinstance(item, PageItem) else ItemAdapter(item).get("html")
    if isinstance(html, list | tuple):
        return html[0] if len(html) == 1 else "".join(map(str, html))
    return html if isinstance(html, str | bytes) else ""


def source_of(item: Any, response: Response | None = None) -> Source:
    """It has validators only if a plain request for its URL would give the same response again."""
    source = Source(name_of(item), html_of(item), XHTML if _value_of(item, "xhtml") is True else HTML)
    if isinstance(item, PageItem):
        source = replace(source, status=_value_of(item, "status"), rendered=bool(_value_of(item, "rendered")))
    if response is None or response.request is None or meta.RENDERED in response.flags:
        return source
    is_repeatable = response.request.method == "GET" and page_url(response.url) == source.url
    return replace(source, validators=validators_of(response)) if is_repeatable else source


def has_own_markdown(item: Any) -> bool:
    """Whether it is another project's item, with something of its own in a field of that name."""
    return not isinstance(item, PageItem) and ItemAdapter(item).get("markdown") not in (None, "", [])


def fill_in(item: Any, source: Source, page: Page, path: str | None) -> None:
    if isinstance(item, PageItem):
        item.update(full_fields_of(source, page), data=page.data | _data_of(item), path=path)
    elif not has_own_markdown(item):
        with suppress(KeyError, AttributeError, ValueError):  # its class may have no such field, or be frozen
            ItemAdapter(item)["markdown"] = page.markdown


def edited(page: Page, item: Any, *, markdown_is_own: bool) -> Page:
    """The page as pipelines have changed it, through its item."""
    if not isinstance(item, PageItem):
        fields = ItemAdapter(item).asdict()
        markdown = None if markdown_is_own else fields.pop("markdown", None)
        data = {name: value for name, value in fields.items() if name not in ("url", "html")}
        return replace(page, markdown=markdown or page.markdown, data=page.data | data)
    changes = {name: item.get(name) or type(getattr(page, name))() for name in _COLLECTIONS}
    tree = encode_json(item["tree"]) if item.get("tree") else None
    markdown, title = item.get("markdown") or "", item.get("title")
    return replace(page, markdown=markdown, title=title, data=_data_of(item), tree=tree, **changes)


def _data_of(item: PageItem) -> dict[str, Any]:
    added = {name: value for name, value in item.items() if name not in PageItem.fields}  # by a subclass
    data = (_value_of(item, "data") or {}) | added
    return ItemAdapter(data).asdict() if data else {}
