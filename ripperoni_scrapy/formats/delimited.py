"""Read CSV and its kin, as spreadsheets export them and people type them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from io import StringIO
from itertools import islice

from ripperoni_scrapy.formats.draft import Draft, check_cells

_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SEPARATORS = "\x1f\t;,|"  # the first is in no file, and stands for a single column
_SAMPLED_ROWS = 200
_SAMPLED_CHARACTERS = 1_000_000


def read_delimited(text: str) -> Draft:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    if declared := _DECLARED_SEPARATOR.match(text):
        separator = declared[1]
        text = text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    check_cells(text.count(separator) // 2)  # before they are all in memory
    rows = list(_rows(text, separator))
    width = max(map(len, rows), default=0)
    check_cells(width * len(rows))
    # A title or a remark stands alone in its row, above the header.
    start = next((number for number, row in enumerate(rows) if len(row) > 1), 0)
    html = [f"<p>{_cell(row[0])}</p>" for row in rows[:start]]
    if rows:
        html.append("<table>")
    for number, row in enumerate(rows[start:]):
        tag = "<th>" if number == 0 else "<td>"
        cells = tag.join(map(_cell, row))
        padding = tag * (width - len(row))
        html.append(f"<tr>{tag}{cells}{padding}")
    return Draft(["".join(html)])


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Yield the rows that are not empty, each without the empty cells at its end."""
    for cells in _records(text, separator):
        row = [cell.strip() for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            yield row


def _records(text: str, separator: str) -> list[list[str]]:
    """Split the text into records. A stray quote, as for inches, is text, and must not swallow later lines."""
    lines = StringIO(text).readlines()
    records: list[list[str]] = []
    start = 0
    while start < len(lines):
        following = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
        lines_read = 0
        with suppress(csv.Error):
            for record in reader:
                records.append(record)
                lines_read = reader.line_num
        start += lines_read
        if start < len(lines):  # this line alone is at fault
            records.append(_with_stray_quote(lines[start].rstrip("\n"), separator))
            start += 1
    return records


def _with_stray_quote(line: str, separator: str) -> list[str]:
    """Split a line that has a cell which is not well quoted. Its other cells may be."""
    escaped = re.escape(separator)
    cell = re.compile(rf' *+"((?:[^"]|"")*+)" *+(?={escaped}|$)|[^{escaped}]*+')
    cells = []
    start = 0
    while start <= len(line) and (found := cell.match(line, start)):
        cells.append(found[0] if found[1] is None else found[1].replace('""', '"'))
        start = found.end() + 1
    return cells


def _regularity(text: str, separator: str) -> int:
    """Return how many of the first rows this separator cuts into the same number of cells.

    The score is 0 if it leaves twice as many rows uncut. A decimal comma scores less, as it does not cut the header.
    """
    reader = csv.reader(StringIO(text[:_SAMPLED_CHARACTERS]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(reader, _SAMPLED_ROWS) if row)
    uncut = widths.pop(1, 0)
    alike = max(widths.values(), default=0)
    return alike if 2 * alike > uncut else 0


def _cell(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")
