"""Write a grid of cells as HTML. A sheet is one grid, which may hold titles, notes and several tables."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

_MOST_TITLE_ROWS = 10


class Cell(NamedTuple):
    html: str
    columns: int = 1
    rows: int = 1


type Row = list[Cell | None]
"""A place that a merged cell covers is None."""

EMPTY = Cell("")


def table_html(rows: list[Row], header_rows: int, attributes: str = "") -> str:
    html = [f"<table{attributes}>"]
    for number, row in enumerate(rows):
        tag = "th" if number < header_rows else "td"
        html.append("<tr>")
        for cell in filter(None, row):
            spans = f' colspan="{cell.columns}" rowspan="{cell.rows}"' if cell.columns > 1 or cell.rows > 1 else ""
            html.append(f"<{tag}{spans}>{cell.html}")
    return "".join(html) + "</table>"


def sheet_html(rows: list[Row]) -> str:
    """A text that stands alone above a table, or apart below it, is a paragraph. The first other row is the header."""
    html = []
    for block in _blocks_of(rows):
        titles = _count_of_titles(block)
        html += [f"<div>{_values(row)[0]}</div>" for row in block[:titles] if _values(row)]
        if table := block[titles:]:
            html.append(table_html(_without_empty_columns(table), 1 + _rows_merged_below(table[0])))
    return "".join(html)


def _blocks_of(rows: list[Row]) -> Iterator[list[Row]]:
    """An empty row ends a table only if a title or another header follows it."""
    block: list[Row] = []
    for is_filled, group in groupby(rows, key=lambda row: any(cell is None or cell.html for cell in row)):
        if not is_filled:
            continue
        following = list(group)
        if block and _starts_afresh(following, block):
            yield block
            block = []
        block += following
    if block:
        yield block


def _starts_afresh(rows: list[Row], above: list[Row]) -> bool:
    if len(_values(above[-1])) <= 1:
        return len(_values(rows[0])) <= 1 or not any(len(_values(row)) > 1 for row in above[-_MOST_TITLE_ROWS:])
    titles = _count_of_titles(rows)
    if titles == len(rows):
        return True
    header, *body = rows[titles:]
    if not body or any(map(_is_figure, _values(header))):
        return False
    has_other_columns = _filled_places(header) - _filled_places(above[-1]) != set() or titles > 0
    follows_figures = any(map(_is_figure, _values(above[-1])))
    return follows_figures or (has_other_columns and any(map(_is_figure, _values(body[0]))))


def _count_of_titles(rows: list[Row]) -> int:
    count = next((number for number, row in enumerate(rows) if len(_values(row)) > 1), len(rows))
    is_one_column = count == len(rows) and count > _MOST_TITLE_ROWS
    return 0 if is_one_column else count


def _rows_merged_below(header: Row) -> int:
    return max((cell.rows for cell in header if cell), default=1) - 1


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    places = sorted({place for row in rows for place, cell in enumerate(row) if cell != EMPTY})
    return [[row[place] if place < len(row) else EMPTY for place in places] for row in rows]


def _values(row: Row) -> list[str]:
    return [cell.html for cell in row if cell and cell.html]


def _filled_places(row: Row) -> set[int]:
    return {place for place, cell in enumerate(row) if cell and cell.html}


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))
