"""Map an item's fields to a `Source` and a `Page`, be it a `PageItem` or any other item with `url` and `html`."""

from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter
from msgspec.structs import replace
from scrapy import Request
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.items import PageItem
from ripperoni_scrapy.responses import validators_of
from ripperoni_scrapy.source import HTML, XHTML, Source
from ripperoni_scrapy.store.files import encode_json, full_fields_of
from ripperoni_scrapy.urls import page_url

_COLLECTIONS = ("metadata", "symbols", "links", "extraction")
_SHARED_WITH_USERS = ("posts", "product")
"""A project may have fields of its own under these names. They go to `data`, as its other fields do."""
_TELLTALE_FIELDS = {"url", "xhtml", "rendered", "data"}
_PERSONAL_META = {"cookiejar", "dont_merge_cookies"}
_COMMON_HEADERS = (b"Accept", b"User-Agent", b"Referer", b"Cookie", b"If-", b"Proxy-")


def is_page_item(item: Any) -> bool:
    """Return whether the item is a `PageItem`, or the dict that a pipeline has made of one."""
    if isinstance(item, PageItem):
        return True
    return isinstance(item, dict) and item.keys() >= _TELLTALE_FIELDS


def is_personal(request: Request) -> bool:
    """Return whether the request has cookies or headers that another request of the same spider would lack."""
    has_own_headers = not all(name.startswith(_COMMON_HEADERS) for name in request.headers)
    return has_own_headers or bool(request.cookies) or not _PERSONAL_META.isdisjoint(request.meta)


def _field_of(item: Any, name: str) -> Any:
    return item.get(name) if is_page_item(item) else ItemAdapter(item).get(name)


def _value_of(item: Any, name: str) -> Any:
    """Return a field's single value, without the list that an ItemLoader wraps it in."""
    value = _field_of(item, name)
    return next(iter(value), None) if isinstance(value, list | tuple) else value


def looks_like_page(item: Any) -> bool:
    """Return whether the item has a `url`, and has or declares `html`."""
    if not is_page_item(item) and not _declares_html(item):
        return False
    return _value_of(item, "url") is not None


def _declares_html(item: Any) -> bool:
    return ItemAdapter.is_item(item) and "html" in ItemAdapter(item).field_names()


def name_of(item: Any) -> str:
    """Return the page's URL as the ledger knows it."""
    url = str(_value_of(item, "url"))  # pydantic has types of its own for one
    return page_url(url) or url


def is_document(item: Any) -> bool:
    return is_page_item(item) and bool(item.get("document_body"))


def body_of(item: Any) -> str | bytes:
    html = _field_of(item, "document_body" if is_document(item) else "html")
    if isinstance(html, list | tuple):
        return html[0] if len(html) == 1 else "".join(map(str, html))
    return html if isinstance(html, str | bytes) else ""


def source_of(item: Any, response: Response | None = None) -> Source:
    """Return the item's source, with validators only if a plain request for its URL would give this response again."""
    source = Source(name_of(item), body_of(item), _media_type_of(item))
    if is_page_item(item):
        source = replace(source, status=_status_of(item), rendered=bool(_value_of(item, "rendered")))
    if response is None or response.request is None or meta.RENDERED in response.flags:
        return source
    is_repeatable = response.request.method == "GET" and page_url(response.url) == source.url
    if not is_repeatable:
        return source
    validators = replace(validators_of(response), is_personal=is_personal(response.request))
    return replace(source, status=source.status or response.status, validators=validators)


def _media_type_of(item: Any) -> Any:
    if is_document(item):
        return _value_of(item, "media_type")
    return XHTML if _value_of(item, "xhtml") is True else HTML


def _status_of(item: Any) -> int | None:
    status = _value_of(item, "status")
    return status if isinstance(status, int) else None


def has_own_markdown(item: Any) -> bool:
    """Return whether this is another project's item, with something of its own in a field called `markdown`."""
    return not is_page_item(item) and ItemAdapter(item).get("markdown") not in (None, "", [])


def fill_in(item: Any, source: Source, page: Page, path: str | None) -> None:
    if is_page_item(item):
        data = page.data | _data_of(item, page)
        if item.get("status") and _status_of(item) is None:  # the spider's own, such as "in stock"
            data["status"] = item["status"]
        item.update(full_fields_of(source, page) | _users_own(item, page), data=data, path=path)
    elif not has_own_markdown(item):
        with suppress(KeyError, AttributeError, ValueError):  # its class may have no such field, or be frozen
            ItemAdapter(item)["markdown"] = page.markdown


def edited(page: Page, item: Any, *, markdown_is_own: bool) -> Page:
    """Return the page with the changes that pipelines have made to its item."""
    if not is_page_item(item):
        fields = ItemAdapter(item).asdict()
        markdown = None if markdown_is_own else fields.pop("markdown", None)
        data = {name: value for name, value in fields.items() if name not in ("url", "html")}
        return replace(page, markdown=markdown or page.markdown, data=page.data | data)
    changes = {}
    for name in _COLLECTIONS:
        collection_type = type(getattr(page, name))
        changes[name] = item.get(name) or collection_type()
    tree = encode_json(item["tree"]) if item.get("tree") else None
    markdown = item.get("markdown") or ""
    return replace(page, markdown=markdown, title=item.get("title"), data=_data_of(item, page), tree=tree, **changes)


def _users_own(item: Any, page: Page) -> dict[str, Any]:
    return {name: item[name] for name in _SHARED_WITH_USERS if name in item and item[name] != getattr(page, name)}


def _data_of(item: Any, page: Page) -> dict[str, Any]:
    subclass_fields = {name: item[name] for name in item if name not in PageItem.fields}
    data = (_value_of(item, "data") or {}) | subclass_fields | _users_own(item, page)
    return ItemAdapter(data).asdict() if data else {}
