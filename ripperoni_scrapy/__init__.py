"""Turn a website into a folder of Markdown and JSON, and keep it current.

Names load on first use, so that importing the package brings in neither Scrapy nor trafilatura.
"""

lazy from ripperoni_scrapy.addon import Addon
lazy from ripperoni_scrapy.api.calls import crawl, crawl_async, fetch, fetch_async
lazy from ripperoni_scrapy.api.messages import CrawlReport
lazy from ripperoni_scrapy.errors import FetchError, PageTooLargeError, QueryError, RipperoniError, SetupError
lazy from ripperoni_scrapy.html.content.choice import Choice
lazy from ripperoni_scrapy.html.document import Document, MarkdownConverter
lazy from ripperoni_scrapy.html.markdown.marks import verbatim
lazy from ripperoni_scrapy.html.markdown.tree import Tree
lazy from ripperoni_scrapy.html.query import Match
lazy from ripperoni_scrapy.html.symbols import Symbol
lazy from ripperoni_scrapy.items import PageItem
lazy from ripperoni_scrapy.mirror.pages import PageData
lazy from ripperoni_scrapy.mirror.reader import Mirror

__version__ = "0.3.0"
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
