"""One converter for each media type."""

from __future__ import annotations

from collections.abc import Callable

from ripperoni_scrapy.convert.html import convert_html
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.convert.source import HTML, XHTML, Source
from ripperoni_scrapy.options import Options

CONVERTERS: dict[str, Callable[[Source, Options], Page]] = {HTML: convert_html, XHTML: convert_html}


def convert(source: Source, options: Options) -> Page:
    """Raises PageError."""
    return CONVERTERS[source.media_type](source, options)
