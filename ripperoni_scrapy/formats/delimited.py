"""CSV and its kin, as spreadsheets export them and people type them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from io import StringIO
from itertools import islice

from ripperoni_scrapy.formats.draft import Draft, check_cells

_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SEPARATORS = "\x1f\t;,|"  # the first is in no file, and stands for a single column
_SAMPLED_ROWS = 200


def read_delimited(text: str) -> Draft:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    check_cells(text.count(separator) // 2)  # before they are all in memory
    rows = list(_rows(text, separator))
    width = max(map(len, rows), default=0)
    check_cells(width * len(rows))
    # A title or a remark stands alone in its row, above the header.
    start = next((number for number, row in enumerate(rows) if len(row) > 1), 0)
    html = [f"<p>{_cell(row[0])}</p>" for row in rows[:start]]
    for number, row in enumerate(rows[start:]):
        tag = "<td>" if number else "<th>"
        html.append(f"{'' if number else '<table>'}<tr>{tag}{tag.join(map(_cell, row))}{tag * (width - len(row))}")
    return Draft(["".join(html)])


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Without empty rows, or empty cells at the end of one."""
    for cells in _records(text, separator):
        row = [cell.strip() for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            yield row


def _records(text: str, separator: str) -> list[list[str]]:
    """A stray quote, as for inches, is text. It must not swallow the lines after it."""
    try:
        return list(csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        lines = text.rstrip("\n").split("\n")
        if len(lines) == 1:
            return [lines[0].split(separator)]
        return [record for line in lines for record in _records(line, separator)]


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows it cuts into the same number of cells. A decimal comma does not cut the header."""
    rows = islice(csv.reader(StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True), _SAMPLED_ROWS)
    widths = Counter(len(row) for row in rows if row)
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    return alike if 2 * alike >= widths[1] + 1 else 0


def _cell(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")
