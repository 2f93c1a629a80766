"""Select users' own fields with parsel, so that they give the same answers as `scrapy shell`."""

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
        select = page.xpath if _XPATH.match(selector) else page.css
        return select(selector).getall()

    values: dict[str, str | list[str] | None] = {}
    for name, wanted in fields.items():
        if isinstance(wanted, str):
            found = matches(wanted)
            values[name] = found[0] if found else None
        else:
            values[name] = [match for selector in wanted for match in matches(selector)]
    return values
