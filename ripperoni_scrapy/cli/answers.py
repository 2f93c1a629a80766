"""Find in one page what the commands print. For a folder, these functions run in workers."""

from typing import Any

import msgspec

from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.convert.html import parse_html
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.html.query import MARKDOWN_QUERIES
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.states import SCAN, explain

type Answer = dict[str, Any]


def page_in(source: Source, options: Options) -> Page:
    page = convert(source, options)
    if not page.markdown and "missing_pages" in page.extraction:
        raise DocumentError(explain(SCAN))
    return page


def symbols_in(source: Source, options: Options) -> bytes:
    if source.is_document:
        return msgspec.json.encode(convert(source, options).symbols)
    return msgspec.json.encode(parse_html(source, options).symbols())


def matches_in(source: Source, options: Options, dialect: str, pattern: str) -> bytes:
    if not source.is_document:
        return msgspec.json.encode(parse_html(source, options).query(dialect, pattern))
    query = MARKDOWN_QUERIES[dialect]
    markdown = page_in(source, options).markdown.rstrip("\n")
    return msgspec.json.encode(query(markdown, pattern))


def describe_symbol(symbol: Answer) -> str:
    mark = "#" * symbol["level"] if symbol["level"] else "```"
    return f"{_lines_of(symbol)}{mark} {symbol['name']}"


def describe_match(match: Answer) -> str:
    matched = match["matched"]
    text = matched if isinstance(matched, str) else msgspec.json.encode(matched).decode()
    return _lines_of(match) + text


def _lines_of(answer: Answer) -> str:
    line, end_line = answer["line"], answer["end_line"]
    if line is None:
        return ""
    if line == end_line:
        return f"{line}: "
    return f"{line}-{end_line}: "


def as_json(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
