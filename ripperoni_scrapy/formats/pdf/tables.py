"""Finds tables. liteparse proposes grids for the pages that seem to have one, and plain alignment finds the rest.

liteparse also sees tables in prose and in code, so a grid counts only if the page's own lines fit into it.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

lazy from liteparse.parser import LiteParse
lazy from liteparse.types import LayoutBlock, ParseError

from ripperoni_scrapy.formats.pdf.layout import Line, Page, Table, rows_of

type Grid = list[list[list[Line]]]
type Extent = tuple[float, float]

LIST_MARKER = re.compile(r"[^\w\s]|\(?\w{1,2}[.)]|\[\w+\]")
MIN_ALIGNED_ROWS = 3
MIN_RULED_ROWS = 4


def claim_tables(pages: list[Page], body: bytes) -> None:
    likely = {page.number: page for page in pages if any(_tabular_runs(page))}
    for number, proposal in _proposals(body, list(likely)):
        _claim_proposed(likely[number], proposal)
    for page in likely.values():
        for rows in list(_tabular_runs(page)):
            _claim_aligned(page, rows)


def _cells(row: list[Line]) -> list[Line]:
    return [cell for line in row for cell in line.cells()]


def _is_tabular(row: list[Line]) -> bool:
    if len(row) == 1 and not any(span.after_gap for span in row[0].spans):
        return False
    cells = _cells(row)
    if all(cell.is_monospaced for cell in cells):
        return False
    if len(cells) > 2:
        return True
    is_list_item = LIST_MARKER.fullmatch(cells[0].text) or cells[0].spans[0].raised
    is_two_columns = all(len(cell.text) > 30 for cell in cells) and cells[1].text[0].islower()
    return not is_list_item and not is_two_columns


def _tabular_runs(page: Page) -> Iterator[list[list[Line]]]:
    """Runs of rows with gaps in them, along with the rows that hold only the rest of a cell."""
    run: list[list[Line]] = []
    tabular = 0
    for row in [*rows_of(page.lines), []]:
        is_free = bool(row) and not any(line in page.claimed for line in row)
        is_tabular = is_free and _is_tabular(row)
        if run and not (is_free and _extends(run, row, is_tabular=is_tabular)):
            if tabular > 1:
                yield run
            run, tabular = [], 0
        if run or is_tabular:
            run.append(row)
            tabular += is_tabular


def _extends(run: list[list[Line]], row: list[Line], *, is_tabular: bool) -> bool:
    step = (row[0].baseline - run[-1][0].baseline) / row[0].size
    if is_tabular:
        return step < 3.5
    return step < 1.7 and sum(cell.overlap(row[0]) > 0 for cell in _cells(run[0])) <= 1


def _proposals(body: bytes, numbers: list[int]) -> Iterator[tuple[int, LayoutBlock]]:
    if not numbers:
        return
    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        target_pages=",".join(map(str, numbers)),
        max_pages=max(numbers),
        continue_on_page_error=True,
        extract_blocks=True,
        extract_links=False,
        keep_headers_footers=True,
        image_mode="off",
    )
    try:
        pages = parser.parse(body).pages
    except ParseError:
        return  # the text is in hand all the same, and alignment will find most tables
    for page in pages:
        yield from ((page.page_num, block) for block in page.blocks or () if block.kind == "table")


def _claim_proposed(page: Page, proposal: LayoutBlock) -> None:
    """Take the extent and the rows from the proposal, and the columns from the gaps in the text."""
    box = proposal.bbox
    if box is None:
        return
    lines = [
        line
        for line in page.lines
        if box.y < _middle(line) < box.y + box.height and line.right > box.x and line.left < box.x + box.width
    ]
    rows = rows_of(lines)
    if any(line in page.claimed for line in lines) or sum(map(_is_tabular, rows)) < max(2, len(rows) / 8):
        return
    header = _header_above(page, rows)
    if header:
        rows.insert(0, header)
        lines += header
    proposed = [row for row in (proposal.header, *(proposal.rows or ())) if row]
    tops = [min(cell.bbox.y for cell in row if cell.bbox) for row in proposed if any(cell.bbox for cell in row)]
    columns = _columns(rows)
    if len(columns) < 2 or _is_other_than_table(rows, columns):
        return
    grid = _ruled_grid(page, rows, columns) or [_grid_row(band, columns) for band in _bands(rows, tops)]
    if len(grid) > 1:
        page.claim(lines, Table(grid))


def _bands(rows: list[list[Line]], dividers: list[float]) -> list[list[list[Line]]]:
    """The rows of text between each divider and the next."""
    dividers = sorted(dividers)
    return [list(band) for _, band in groupby(rows, key=lambda row: bisect(dividers, _middle(row[0])))]


def _grid_row(band: list[list[Line]], columns: list[Extent]) -> list[list[Line]]:
    return _into_columns([cell for row in band for cell in _cells(row)], columns)


def _ruled_grid(page: Page, rows: list[list[Line]], columns: list[Extent]) -> Grid:
    """The table as its rules part it, if they part every row and not just the header or groups of rows."""
    left, right = columns[0]
    dividers = [rule.y for rule in page.rules if rule.left < right and rule.left + rule.width > (left + right) / 2]
    bands = _bands(rows, dividers)
    complete_rows = [sum(len(_cells(row)) >= len(columns) for row in band) for band in bands]
    if len(bands) < MIN_RULED_ROWS or median(complete_rows) > 1 or max(complete_rows) > 2:
        return []
    return [_grid_row(band, columns) for band in bands]


def _header_above(page: Page, rows: list[list[Line]]) -> list[Line]:
    """liteparse tends to leave out a header that is repeated on each page."""
    first = rows[0][0]
    above = rows_of([line for line in page.lines if 0.5 < (first.baseline - line.baseline) / first.size < 3.5])
    if not above or any(line in page.claimed for line in above[-1]):
        return []
    return above[-1] if _is_tabular(above[-1]) and len(_cells(above[-1])) == len(_columns(rows)) else []


def _middle(line: Line) -> float:
    return line.baseline - line.size * 0.3


def _claim_aligned(page: Page, rows: list[list[Line]]) -> None:
    columns = _columns(rows)
    if len(columns) < 2 or _is_other_than_table(rows, columns):
        return
    grid = _ruled_grid(page, rows, columns) or _aligned_grid(rows, columns)
    if len(grid) >= MIN_ALIGNED_ROWS or (len(grid) == 2 and len(columns) > 2 and all(grid[1])):
        page.claim([line for row in rows for line in row], Table(grid))


def _aligned_grid(rows: list[list[Line]], columns: list[Extent]) -> Grid:
    grid: Grid = []
    for row in _with_centred_cells(rows):
        cells = _into_columns(_cells(row), columns)
        is_rest_of_row = not cells[0] and not all(cells[1:] if len(cells) > 2 else cells)
        if grid and (is_rest_of_row or not _is_tabular(row)):
            for cell, rest in zip(grid[-1], cells, strict=True):
                cell += rest
        else:
            grid.append(cells)
    return grid


def _with_centred_cells(rows: list[list[Line]]) -> list[list[Line]]:
    """Rows that are half a line apart are one, with cells of different heights centred on it."""
    merged = [list(rows[0])]
    for above, row in pairwise(rows):
        if row[0].baseline - above[0].baseline < row[0].size * 0.8:
            merged[-1] += row
        else:
            merged.append(list(row))
    return merged


def _columns(rows: list[list[Line]]) -> list[Extent]:
    """The stretches between the gutters. A few rows may cross a gutter, as a heading over several columns does."""
    edges = sorted(edge for row in rows for cell in _cells(row) for edge in ((cell.left, 1), (cell.right, -1)))
    columns: list[Extent] = []
    for tolerance in range(min(len(rows) // 4, 3) + 1):
        found: list[Extent] = []
        depth, start = 0, 0.0
        for x, change in edges:
            depth += change
            if change > 0 and depth == tolerance + 1:
                start = x
            elif change < 0 and depth == tolerance:
                found.append((start, x))
        if len(found) > len(columns):
            columns = found
    return _with_headers_over_their_columns(rows, columns)


def _with_headers_over_their_columns(rows: list[list[Line]], columns: list[Extent]) -> list[Extent]:
    """A header that is centred may miss the short cells below it, and look like a column of its own."""
    if len(columns) < 3:
        return columns
    header = _into_columns(_cells(rows[0]), columns)
    body = _into_columns([cell for row in rows[1:] for cell in _cells(row)], columns)
    merged = [columns[0]]
    was_merged = False
    for before, index in pairwise(range(len(columns))):
        are_halves = bool(header[before]) != bool(header[index]) and bool(body[before]) != bool(body[index])
        was_merged = are_halves and not was_merged
        if was_merged:
            merged[-1] = (merged[-1][0], columns[index][1])
        else:
            merged.append(columns[index])
    return merged


def _into_columns(cells: list[Line], columns: list[Extent]) -> list[list[Line]]:
    row: list[list[Line]] = [[] for _ in columns]
    for cell in cells:
        overlaps = [min(cell.right, right) - max(cell.left, left) for left, right in columns]
        touched = [index for index, overlap in enumerate(overlaps) if overlap > 0]
        row[touched[0] if touched else overlaps.index(max(overlaps))].append(cell)
    return row


def _is_other_than_table(rows: list[list[Line]], columns: list[Extent]) -> bool:
    """Columns of a page, code with comments beside it, and terms with their definitions all have gutters too."""
    cells = [cell for row in rows for cell in _cells(row)]
    by_column = _into_columns(cells, columns)
    if all(_is_running_text(column) for column in by_column):
        return True
    crossing = sum(
        cell.left < before[1] and cell.right > after[0] for cell in cells for before, after in pairwise(columns)
    )
    if crossing > max(len(rows) / 3, 1) * (len(columns) - 1):
        return True
    if not all(cell.spans[0].font.monospaced for cell in by_column[0]):
        return False
    is_code = all(cell.spans[0].font.monospaced for cell in _cells(rows[0]))
    return is_code or (len(columns) == 2 and len(by_column[0]) < len(rows) * 0.6)


def _is_running_text(column: list[Line]) -> bool:
    long_lines = sum(len(line.text) > 25 for line in column)
    return long_lines > len(column) / 2 and sum(line.text[0].islower() for line in column) > len(column) / 3
