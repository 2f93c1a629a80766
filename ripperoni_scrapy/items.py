"""A `PageItem` stands for a page in Scrapy's pipelines and feeds."""

from collections.abc import Mapping
from typing import Any, Self

from scrapy import Field, Item
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.responses import document_body, document_type, is_html, is_xhtml, page_visit_of, text_of


class _AnyFields(dict[str, Field]):
    """An ItemLoader looks up the settings of each field that it fills."""

    def __missing__(self, name: str) -> Field:
        return Field()


class PageItem(Item):
    """A spider fills in the first group of fields, and the convert pipeline the second. Any other goes to `data`."""

    url = Field()
    html = Field()
    xhtml = Field()
    document_body = Field()
    """A PDF or the like has this in place of `html`."""
    media_type = Field()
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
    terms = Field()
    posts = Field()
    product = Field()
    page_lines = Field()
    tree = Field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if not isinstance(self.fields, _AnyFields):  # Scrapy's metaclass gives each subclass a plain dict
            type(self).fields = _AnyFields(self.fields)
        values = dict(*args, **kwargs)
        # `data` is set first, since each unknown field is added to it.
        first = {"data": values.pop("data")} if "data" in values else {}
        super().__init__(first, **values)

    @classmethod
    def from_response(cls, response: Response, /, **data: Any) -> Self:
        """Return the response as a page. Keyword arguments land under `data`."""
        visit = page_visit_of(response.request)
        item = cls(
            url=visit.url if visit else response.url,
            html=text_of(response) if is_html(response) else None,
            xhtml=is_xhtml(response),
            status=response.status,
            rendered=meta.RENDERED in response.flags,
            data=data,
        )
        if kind := document_type(response):
            item.update(html="", document_body=document_body(response, kind), media_type=kind)
        return item

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name) if name in self.fields else self._data()[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.fields:
            super().__setitem__(name, value)
        else:
            self["data"] = self._data() | {name: value}

    def __delitem__(self, name: str) -> None:
        if name in self.fields:
            super().__delitem__(name)
        else:
            data = self._data()
            del data[name]
            self["data"] = data

    def _data(self) -> dict[str, Any]:
        """Return a copy of `data`, since copies of the item share the original."""
        data = self.get("data")
        return dict(data) if isinstance(data, Mapping) else {}

    def __repr__(self) -> str:
        return f"<PageItem {self.get('url')}>"  # Scrapy logs every item
