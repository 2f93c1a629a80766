"""Read word processors' files, slides and spreadsheets, through anydoc's document model.

What anydoc would lose or misread is first respelled in a copy of the file. That part of anydoc has no OCR, so nothing
can be uploaded.
"""

from zipfile import ZipFile

import anydoc

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.formats.office import large_sheets, raised_text, sheets, slides, word
from ripperoni_scrapy.formats.office.marks import Marks
from ripperoni_scrapy.formats.office.parts import Parts
from ripperoni_scrapy.formats.office.writer import Writer
from ripperoni_scrapy.formats.packages import metadata_in, open_package

_WORKBOOK_STREAM = "Workbook".encode("utf-16-le")
_WORD_STREAM = "WordDocument".encode("utf-16-le")


def read_office(body: bytes) -> Draft:
    if not body.startswith(b"PK"):
        return Draft([_read_old_format(body)])
    with open_package(body) as package:
        return Draft([_read_package(body, package)], metadata_in(package))


def _read_package(body: bytes, package: ZipFile) -> str:
    parts, marks = Parts(package), Marks()
    for mend in (word.mend, slides.mend, sheets.mend):
        mend(parts, marks)
    raised_text.mend_package(parts)
    writer = Writer(is_spreadsheet=bool(parts.named(sheets.SHEETS)) or b"spreadsheet" in parts.read("mimetype"))
    for rest in large_sheets.split(parts):
        writer.add_rest_of_sheet(_parse(rest))
    return marks.as_tags(writer.write(_parse(parts.packed() or body)))


def _read_old_format(body: bytes) -> str:
    if body.startswith(b"{"):
        return Marks().as_tags(Writer().write(_parse(raised_text.mend_rtf(body))))
    if _WORD_STREAM in body:
        return raised_text.read_doc(body, lambda mended: Writer().write(_parse(mended)))
    return Writer(is_spreadsheet=_WORKBOOK_STREAM in body).write(_parse(body))


def _parse(body: bytes) -> anydoc.Document:
    try:
        return anydoc.to_document(body)
    except anydoc.EncryptedError:
        raise DocumentError("the document needs a password") from None
    except anydoc.ResourceLimitError as error:
        raise DocumentError(f"the document is past the reader's limit {error.limit}") from None
    except anydoc.UnsupportedError:
        raise DocumentError("the file is not the document that its name or type says") from None
    except anydoc.ConvertError as error:
        raise DocumentError(f"the document is damaged: {str(error)[:120]}") from None
