"""Choose the converter for a source's media type."""

from msgspec.structs import replace

from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
lazy from ripperoni_scrapy.convert.document import convert_document
lazy from ripperoni_scrapy.convert.html import convert_html

_BYTES_PER_TIMEOUT = 2 * 1024 * 1024
_MAX_TIMEOUTS = 10
_OCR_TIMEOUTS = 60


def convert(source: Source, options: Options) -> Page:
    """Convert a source to a page, or raise `PageError`."""
    converter = convert_document if source.is_document else convert_html
    page = converter(source, options)
    if options.links == "text" or options.images == "drop":  # a page is judged by its links and images too
        whole = converter(source, replace(options, links="absolute", images="link"))
        page = replace(page, facts=whole.facts, links=whole.links)
    return page


def time_allowed(source: Source, options: Options) -> float:
    """Return the seconds that a conversion may take. A document of thousands of pages needs longer than a web page."""
    if not source.is_document:
        return options.convert_timeout
    if options.ocr:  # a page takes seconds, and a small file may have hundreds
        return options.convert_timeout * _OCR_TIMEOUTS
    timeouts = 1 + len(source.body) // _BYTES_PER_TIMEOUT
    return options.convert_timeout * min(timeouts, _MAX_TIMEOUTS)
