"""The steps from a PDF's bytes to its HTML."""

from __future__ import annotations

from contextlib import closing
from html import escape

from liteparse.parser import LiteParse

from ripperoni_scrapy.convert.documents.draft import Draft
from ripperoni_scrapy.convert.documents.pdf.file import MAX_PAGES, PdfFile, from_header


def read_pdf(body: bytes) -> Draft:
    body = from_header(body)
    with closing(PdfFile(body)) as file:
        pages = LiteParse(ocr_enabled=False, quiet=True, max_pages=MAX_PAGES).parse(body).pages
        parts = [f"<p>{escape(page.text.strip())}</p>" if page.text.strip() else "" for page in pages]
        missing = [number for number, part in enumerate(parts, 1) if not part and not file.is_blank(number)]
        return Draft(parts, file.metadata(), missing)
