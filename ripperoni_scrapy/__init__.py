"""Turn a website into a folder of Markdown and JSON, and keep it current.

Names load on first use, so that importing the package brings in neither Scrapy nor trafilatura.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ripperoni_scrapy.addon import Addon
    from ripperoni_scrapy.document.content.choice import Choice
    from ripperoni_scrapy.document.markdown.marks import verbatim
    from ripperoni_scrapy.document.markdown.tree import Tree
    from ripperoni_scrapy.document.page import Document, MarkdownConverter
    from ripperoni_scrapy.document.query import Match
    from ripperoni_scrapy.document.symbols import Symbol
    from ripperoni_scrapy.errors import PageTooLargeError, QueryError
    from ripperoni_scrapy.items import PageItem

__version__ = "0.2.0"
__all__ = [
    "Addon",
    "Choice",
    "Document",
    "MarkdownConverter",
    "Match",
    "PageItem",
    "PageTooLargeError",
    "QueryError",
    "Symbol",
    "Tree",
    "verbatim",
]

_HOMES = {
    "Addon": "addon",
    "Choice": "document.content.choice",
    "Document": "document.page",
    "MarkdownConverter": "document.page",
    "Match": "document.query",
    "PageItem": "items",
    "PageTooLargeError": "errors",
    "QueryError": "errors",
    "Symbol": "document.symbols",
    "Tree": "document.markdown.tree",
    "verbatim": "document.markdown.marks",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
