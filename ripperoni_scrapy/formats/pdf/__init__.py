"""Read a PDF as HTML, page by page."""

from ripperoni_scrapy.formats.pdf.reader import read_pdf

__all__ = ["read_pdf"]
