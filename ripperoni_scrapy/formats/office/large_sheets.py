"""Cut a sheet that has more elements than anydoc reads at once into pieces that it does."""

import re
from collections.abc import Iterator

from ripperoni_scrapy.formats.draft import check_cells
from ripperoni_scrapy.formats.office.marks import SHEET_END
from ripperoni_scrapy.formats.office.parts import Parts
from ripperoni_scrapy.formats.office.sheets import SHEETS

_PIECE_SIZE = 4_000_000
_ROW = b"<row"
_END = b"</sheetData>"
_ROW_NUMBER = re.compile(rb'<row r="(\d{1,7})"')
_EMPTY_SHEET = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData/></worksheet>'


def split(parts: Parts) -> Iterator[bytes]:
    """Leave the first piece of each large sheet in `parts`, and yield a workbook for each further piece.

    Each piece ends in a row that names its sheet. That row starts in the first column, so that all pieces do.
    """
    names = parts.named(SHEETS)
    check_cells(sum(xml.count(b"<v>") + xml.count(b"<is>") for xml in map(parts.read, names)))
    for number, name in enumerate(names):
        xml = parts.read(name)
        start, end = xml.find(_ROW), xml.rfind(_END)
        if start < 0 or end - start <= _PIECE_SIZE:
            continue
        first, *others = (xml[:start] + _with_end(rows, number) + xml[end:] for rows in _pieces(xml[start:end]))
        parts.write(name, first)
        for piece in others:
            yield parts.packed(dict.fromkeys(names, _EMPTY_SHEET) | {name: piece}) or b""


def _pieces(rows: bytes) -> Iterator[bytes]:
    start = 0
    while (end := rows.find(_ROW, start + _PIECE_SIZE)) > 0:
        yield rows[start:end]
        start = end
    yield rows[start:]


def _with_end(rows: bytes, sheet: int) -> bytes:
    last = _ROW_NUMBER.match(rows, rows.rfind(_ROW))
    row, cell = (f' r="{int(last[1]) + 1}"', f' r="A{int(last[1]) + 1}"') if last else ("", "")
    return rows + f'<row{row}><c{cell} t="inlineStr"><is><t>{SHEET_END}{sheet}</t></is></c></row>'.encode()
