"""Open a PDF with PDFium, or say why it cannot be read."""

import ctypes
import re
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.metadata import PDF_INFO_KEYS, pdf_metadata
from ripperoni_scrapy.formats.pdf.extraction import extract_page
from ripperoni_scrapy.formats.pdf.fonts import Font
from ripperoni_scrapy.formats.pdf.layout import Page
from ripperoni_scrapy.formats.pdf.native import read_string

MAX_PAGES = 10_000
MAX_JUNK_BEFORE_HEADER = 1024
SCAN_DPI = 300
MAX_PICTURE_SIDE = 7000
DAMAGED = "the PDF is truncated or damaged"

OBJECT_START = re.compile(rb"\d\s\d+\sobj\b")
LINEARIZED_LENGTH = re.compile(rb"/Linearized\b(?:(?!/Linearized\b)[^>])*?/L\s+(\d{1,15})")
LINEARIZED_HEADER_SIZE = 1024


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int
    page: int
    """The level and the page both count from 1."""


def from_header(body: bytes) -> bytes:
    """Return the file without any junk before its header, for which liteparse would hand it to LibreOffice."""
    start = body.find(b"%PDF-", 0, MAX_JUNK_BEFORE_HEADER + len(b"%PDF-"))
    if start < 0:
        raise DocumentError("the file is not a PDF: it has no %PDF- header")
    return body[start:]


class PdfFile:
    def __init__(self, body: bytes) -> None:
        if _is_truncated(body):
            raise DocumentError(DAMAGED)
        try:
            self._document = pypdfium2.PdfDocument(body)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_PASSWORD:
                raise DocumentError("the PDF is encrypted and needs a password") from error
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                raise DocumentError("the PDF is encrypted by an unsupported method") from error
            raise DocumentError(DAMAGED) from error
        self.page_count = len(self._document)
        if self.page_count > MAX_PAGES:
            self.close()
            raise DocumentError(f"the PDF has {self.page_count:,} pages, over the limit of {MAX_PAGES:,}")

    def close(self) -> None:
        self._document.close()

    def metadata(self) -> dict[str, Any]:
        info = {key: read_string(pdfium.FPDF_GetMetaText, self._document, key.encode()) for key in PDF_INFO_KEYS}
        return pdf_metadata(info, language=read_string(pdfium.FPDFCatalog_GetLanguage, self._document))

    def bookmarks(self) -> list[Bookmark]:
        """Return the bookmarks that lead to a page, in the order of the outline."""
        bookmarks = []
        seen = set()  # a damaged outline may be a loop
        pending = [(pdfium.FPDFBookmark_GetFirstChild(self._document, None), 1)]
        while pending:
            entry, level = pending.pop()
            if not entry or ctypes.addressof(entry.contents) in seen:
                continue
            seen.add(ctypes.addressof(entry.contents))
            pending.append((pdfium.FPDFBookmark_GetNextSibling(self._document, entry), level))
            pending.append((pdfium.FPDFBookmark_GetFirstChild(self._document, entry), level + 1))
            destination = pdfium.FPDFBookmark_GetDest(self._document, entry)
            index = pdfium.FPDFDest_GetDestPageIndex(self._document, destination)
            if index >= 0:
                bookmarks.append(Bookmark(read_string(pdfium.FPDFBookmark_GetTitle, entry), level, index + 1))
        return bookmarks

    def pages(self) -> list[Page]:
        fonts: dict[str, Font] = {}
        if self._document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            self._document.init_forms()
        form = self._document.formenv.raw if self._document.formenv else None
        return [extract_page(self._document.raw, form, number, fonts) for number in range(1, self.page_count + 1)]

    def picture_of(self, number: int) -> bytes:
        """Return a page in shades of grey, as a PGM file."""
        with closing(self._document[number - 1]) as page:
            scale = min(SCAN_DPI / 72, MAX_PICTURE_SIDE / max(page.get_size()))
            pixels = page.render(scale=scale, grayscale=True).to_numpy()
        height, width = pixels.shape[:2]
        return b"P5 %d %d 255\n" % (width, height) + bytes(pixels.tobytes())


def _is_truncated(body: bytes) -> bool:
    """Return whether the file is cut short. PDFium repairs what it can, and would not say that the rest is gone."""
    end = max(body.rfind(b"%%EOF"), body.rfind(b"startxref"))
    if end < 0 or OBJECT_START.search(body, end):
        return True
    # A linearized file has an end mark after its first page too, but it states its length.
    stated = LINEARIZED_LENGTH.search(body[:LINEARIZED_HEADER_SIZE])
    return stated is not None and body.count(b"startxref") < 2 and len(body) < int(stated[1])
