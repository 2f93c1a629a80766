"""What the commands find in one page. For a folder these run in workers."""

from __future__ import annotations

from typing import Any

import msgspec

from ripperoni_scrapy.cli.sources import SavedFile
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.convert.html import parse_html
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.document.page import Document
from ripperoni_scrapy.options import Options

Answer = dict[str, Any]


def parse(page: SavedFile, options: Options) -> Document:
    return parse_html(page.source, options)


def page_in(file: SavedFile, options: Options) -> Page:
    return convert(file.source, options)


def symbols_in(page: SavedFile, options: Options) -> bytes:
    return msgspec.json.encode(parse(page, options).symbols())


def matches_in(page: SavedFile, options: Options, dialect: str, pattern: str) -> bytes:
    return msgspec.json.encode(parse(page, options).query(dialect, pattern))


def describe_symbol(symbol: Answer) -> str:
    mark = "#" * symbol["level"] if symbol["level"] else "```"
    return f"{_lines_of(symbol)}{mark} {symbol['name']}"


def describe_match(match: Answer) -> str:
    matched = match["matched"]
    return _lines_of(match) + (matched if isinstance(matched, str) else msgspec.json.encode(matched).decode())


def _lines_of(answer: Answer) -> str:
    line, end_line = answer["line"], answer["end_line"]
    return "" if line is None else f"{line}: " if line == end_line else f"{line}-{end_line}: "
