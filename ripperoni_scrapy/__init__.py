"""Turn a website into a folder of Markdown and JSON, and keep it current.

Names load on first use, so that importing the package brings in neither Scrapy nor trafilatura.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ripperoni_scrapy.addon import Addon
    from ripperoni_scrapy.api.calls import crawl, crawl_async, fetch, fetch_async
    from ripperoni_scrapy.api.messages import CrawlReport
    from ripperoni_scrapy.document.content.choice import Choice
    from ripperoni_scrapy.document.markdown.marks import verbatim
    from ripperoni_scrapy.document.markdown.tree import Tree
    from ripperoni_scrapy.document.page import Document, MarkdownConverter
    from ripperoni_scrapy.document.query import Match
    from ripperoni_scrapy.document.symbols import Symbol
    from ripperoni_scrapy.errors import FetchError, PageTooLargeError, QueryError, RipperoniError, SetupError
    from ripperoni_scrapy.items import PageItem
    from ripperoni_scrapy.mirror.pages import PageData
    from ripperoni_scrapy.mirror.reader import Mirror

__version__ = "0.2.0"
__all__ = [
    "Addon",
    "Choice",
    "CrawlReport",
    "Document",
    "FetchError",
    "MarkdownConverter",
    "Match",
    "Mirror",
    "PageData",
    "PageItem",
    "PageTooLargeError",
    "QueryError",
    "RipperoniError",
    "SetupError",
    "Symbol",
    "Tree",
    "crawl",
    "crawl_async",
    "fetch",
    "fetch_async",
    "verbatim",
]

_HOMES = {
    "Addon": "addon",
    "Choice": "document.content.choice",
    "Document": "document.page",
    "FetchError": "errors",
    "MarkdownConverter": "document.page",
    "Match": "document.query",
    "Mirror": "mirror.reader",
    "PageData": "mirror.pages",
    "PageItem": "items",
    "PageTooLargeError": "errors",
    "QueryError": "errors",
    "CrawlReport": "api.messages",
    "RipperoniError": "errors",
    "SetupError": "errors",
    "Symbol": "document.symbols",
    "Tree": "document.markdown.tree",
    "crawl": "api.calls",
    "crawl_async": "api.calls",
    "fetch": "api.calls",
    "fetch_async": "api.calls",
    "verbatim": "document.markdown.marks",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
