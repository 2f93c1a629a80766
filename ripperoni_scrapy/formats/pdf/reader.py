"""Take a PDF through the steps from its bytes to its HTML."""

from contextlib import closing

from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.formats.ocr import read_scan
from ripperoni_scrapy.formats.pdf.contents import claim_contents
from ripperoni_scrapy.formats.pdf.continuation import join_columns, join_pages
from ripperoni_scrapy.formats.pdf.file import PdfFile, from_header
from ripperoni_scrapy.formats.pdf.flow import Flow
from ripperoni_scrapy.formats.pdf.headings import claim_bookmarked, claim_prominent
from ripperoni_scrapy.formats.pdf.layout import Paragraph
from ripperoni_scrapy.formats.pdf.line_numbers import remove_line_numbers
from ripperoni_scrapy.formats.pdf.markup import HtmlWriter
from ripperoni_scrapy.formats.pdf.neighbours import stack_neighbours
from ripperoni_scrapy.formats.pdf.order import in_reading_order
from ripperoni_scrapy.formats.pdf.running_heads import remove_running_heads
from ripperoni_scrapy.formats.pdf.tables import claim_tables
from ripperoni_scrapy.formats.pdf.typography import Typography, body_size_of, unmark_monospaced_prose
from ripperoni_scrapy.formats.pdf.wrapping import Unwrapper


def read_pdf(body: bytes, *, ocr: bool = False) -> Draft:
    """Return a draft with one part for each page.

    Raise `DocumentError` if the file is no PDF, or is locked, damaged or too long.
    """
    body = from_header(body)
    with closing(PdfFile(body)) as file:
        pages = file.pages()
        bookmarks = file.bookmarks()
        metadata = file.metadata()
        scans = [page.number for page in pages if page.is_missing and ocr]
        recognized = {number: read_scan(file.picture_of(number), metadata.get("language", "")) for number in scans}

    unmark_monospaced_prose(pages)
    body_size = body_size_of(pages)
    remove_running_heads(pages, body_size)
    for page in pages:
        remove_line_numbers(page)
        stack_neighbours(page)
        page.lines = in_reading_order(page.lines)
    typography = Typography(pages, body_size)

    # Each step claims lines for its blocks, the one with the surest evidence first. The rest is running text.
    bookmarked = claim_bookmarked(pages, bookmarks, typography)
    for page in pages:
        claim_contents(page)
    claim_tables(pages, body)
    claim_prominent(pages, bookmarked, typography)
    blocks = [join_columns(Flow(page, typography).blocks()) for page in pages]
    join_pages(blocks, typography.body_size)

    writer = HtmlWriter(Unwrapper(pages))
    parts = []
    for page, page_blocks in zip(pages, blocks, strict=True):
        sideways = [Paragraph([line]) for line in page.sideways]
        parts.append(recognized.get(page.number) or writer.page([*page_blocks, *sideways]))
    missing = [page.number for page in pages if page.is_missing and not recognized.get(page.number)]
    return Draft(parts, metadata, missing, ocr_pages=[number for number, html in recognized.items() if html])
