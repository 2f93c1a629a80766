"""Users' own fields, selected by parsel so that they give the same answers as `scrapy shell`."""

import re
from collections.abc import Mapping

lazy from parsel import Selector

type Fields = Mapping[str, str | list[str]]
"""A selector gives its first match. A selector in a list gives all of its matches."""

_XPATH = re.compile(r"\s*(?:\.{0,2}/|\(|[a-z-]+\()")


def select_fields(html: str, fields: Fields) -> dict[str, str | list[str] | None]:
    if not fields:
        return {}
    page = Selector(text=html, type="html")

    def matches(selector: str) -> list[str]:
        return (page.xpath(selector) if _XPATH.match(selector) else page.css(selector)).getall()

    return {
        name: next(iter(matches(wanted)), None)
        if isinstance(wanted, str)
        else [found for one in wanted for found in matches(one)]
        for name, wanted in fields.items()
    }
