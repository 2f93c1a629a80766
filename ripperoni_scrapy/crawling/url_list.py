"""Read a list of URLs as people save it: plain lines, or a spreadsheet's export."""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

from w3lib.encoding import html_to_unicode

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.urls import typed_url

_URL_HEADER = re.compile(r"(?:page|full|web)?[ _-]?(?:urls?|uri|links?|address|loc|href|website)", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*\"?#.*|(?<![ \t])[ \t]++#\s.*|^sep=.$")
_FILE_NAME = re.compile(r"[^/]*\.(?:csv|txt|xlsx?|html?|pdf|json|png|jpg)|[\d.,]+(?<!\.\d\.\d)", re.IGNORECASE)
_ZIP_MAGIC = b"PK\x03\x04"
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_LONGEST_QUOTE = 80
_LINES_FOR_DELIMITER = 200
_ROWS_FOR_HEADER = 50


def read_url_list(name: str) -> tuple[list[str], list[str]]:
    """Return the URLs, and a complaint about each line that holds none."""
    try:
        content = sys.stdin.buffer.read() if name == "-" else Path(name).expanduser().read_bytes()
    except OSError as error:
        raise SetupError(f"urls={name} cannot be read: {error.strerror}") from None
    if content.startswith((_ZIP_MAGIC, _XLS_MAGIC)):
        raise SetupError(f"urls={name} is a spreadsheet or an archive; save it as CSV")
    lines = [_COMMENT.sub("", line) for line in html_to_unicode(None, content)[1].splitlines()]
    try:
        cells = _url_column(lines, name)
    except csv.Error as error:
        raise SetupError(f"urls={name} is not a list of URLs: {error}") from None
    found = [(number, cell, _url_in(cell)) for number, cell in cells if cell.strip()]
    urls = [url for _, _, url in found if url]
    if not urls:
        raise SetupError(f"urls={name} holds no http(s) URL")
    first = next(number for number, _, url in found if url)
    complaints = []
    for number, cell, url in found:
        # What comes before the first URL is a title or a header, unless it has the looks of an address.
        is_header = number <= first and "://" not in cell
        if not url and not is_header:
            complaints.append(f"{name}, line {number}: {cell.strip()[:_LONGEST_QUOTE]!r} is not an http(s) URL")
    return urls, complaints


def _url_in(cell: str) -> str | None:
    cell = cell.strip()
    is_sentence = " " in cell.partition("/")[0]
    return None if is_sentence or _FILE_NAME.fullmatch(cell) else typed_url(cell)


def _url_column(lines: list[str], name: str) -> list[tuple[int, str]]:
    """Return each line's number, with the cell that should hold its URL."""
    delimiter = max("\t;,|", key=lambda candidate: sum(candidate in line for line in lines[:_LINES_FOR_DELIMITER]))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, row) for row in reader]
    for start, (_, row) in enumerate(rows[:_ROWS_FOR_HEADER]):
        named = [index for index, cell in enumerate(row) if _URL_HEADER.fullmatch(cell.strip())]
        if named and len(row) > 1 and not any(map(_url_in, row)):
            column = next((index for index in named if row[index].strip().lower() == "url"), named[0])
            return _cells(rows[start:], column)
    filled = [row for _, row in rows if any(map(_url_in, row))]
    if not _has_columns(filled, delimiter):
        return [(number, line.rstrip(delimiter)) for number, line in enumerate(lines, 1)]
    scores: Counter[int] = Counter()
    for row in filled:
        for index, cell in enumerate(row):
            if _url_in(cell):
                scores[index] += 2 if "://" in cell else 1  # a scheme is better evidence than a bare host
    (column, best), *others = scores.most_common(2)
    if any(score == best for _, score in others):
        raise SetupError(f'urls={name} has several columns of URLs; name the right one "url" in a header row')
    return _cells(rows, column)


def _cells(rows: list[tuple[int, list[str]]], column: int) -> list[tuple[int, str]]:
    return [(number, row[column]) for number, row in rows if column < len(row)]


def _has_columns(rows: list[list[str]], delimiter: str) -> bool:
    """Return whether the file is plainly a table. Commas and semicolons alone do not show it, as URLs may have them."""
    wide = [row for row in rows if len(row) > 1]
    if delimiter == "\t" or any(not _url_in(row[0]) or " " in "".join(row[1:]).strip() for row in wide):
        return bool(wide)
    is_regular = len(rows) > 1 and len(wide) == len(rows) and len(set(map(len, rows))) == 1
    return is_regular and not all("?" in row[0] for row in rows)
