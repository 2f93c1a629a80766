"""A page's base URL, and its link targets as Markdown spells them."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import quote

from turbohtml import Document

from ripperoni_scrapy.document.elements import part_of
from ripperoni_scrapy.urls import SCHEME, resolve

_PLAIN = re.compile(r"(?P<origin>https?://[a-z][a-z0-9.-]*/)?[A-Za-z0-9_./?=&#,+~-]*")
# Encoding these lets a URL stand bare in a Markdown link, in a table cell too.
_AWKWARD = re.compile(r"""[\x00-\x20\x7f"<>\\`|()\ufdd0-\ufdef]""")


def link_target(base: str | None, reference: str) -> str | None:
    """`resolve`, spelled so that it needs no brackets or escapes in Markdown."""
    if base and (plain := _PLAIN.fullmatch(reference)) and "/." not in reference:
        if plain["origin"]:
            return reference
        address, hash_sign, fragment = reference.partition("#")
        return (page := _spelled(base, address)) and page + hash_sign + fragment
    return _spelled(base, reference)


@lru_cache(maxsize=1024)
def _spelled(base: str | None, reference: str) -> str | None:
    url = resolve(base, reference)
    return url and _AWKWARD.sub(lambda match: quote(match[0], safe=""), url)


def base_url(dom: Document, url: str | None) -> str | None:
    """What the page's relative URLs are relative to."""
    url = url if url and SCHEME.match(url) and resolve(url, "") else None
    if base := next((base for base in part_of(dom, "head").iter_elements("base") if base.attr("href")), None):
        declared = resolve(url, base.attr("href") or "")
        if declared and declared.startswith(("http:", "https:")):
            return declared
    return url
