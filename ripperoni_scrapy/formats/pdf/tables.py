"""Find tables. liteparse proposes grids for the pages that seem to have one, and plain alignment finds the rest.

liteparse also sees tables in prose and in code, so a grid counts only if the page's own lines fit into it.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

lazy from liteparse.parser import LiteParse
lazy from liteparse.types import LayoutBlock, ParseError

from ripperoni_scrapy.formats.pdf.characters import IDEOGRAPH, starts_mid_sentence
from ripperoni_scrapy.formats.pdf.layout import MIDDLE_HEIGHT, Line, Page, Table, rows_of

type Grid = list[list[list[Line]]]
type Extent = tuple[float, float]

LIST_MARKER = re.compile(r"[^\w\s]|\(?\w{1,2}[.)]|\[\w+\]")
FIGURE = re.compile(r"[-–—]|\W{0,2}\d[\d.,/ ]{0,15}\W{0,2}")
MIN_SHARE_OF_ROW_STEP = 0.9
MIN_ALIGNED_ROWS = 3
MIN_RULED_ROWS = 4
# These steps from one baseline to the next are in ems.
MAX_ROW_STEP = 3.5
MAX_STEP_WITHIN_CELL = 1.7
MAX_CENTRED_STEP = 0.8
MIN_HEADER_STEP = 0.5
MAX_ROWS_ACROSS_GUTTER = 3


def claim_tables(pages: list[Page], body: bytes) -> None:
    likely = {page.number: page for page in pages if any(_tabular_runs(page))}
    for number, proposal in _proposals(body, [number for number, page in likely.items() if not page.is_rearranged]):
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
    """Yield the runs of rows with gaps in them, along with the rows that hold only the rest of a cell."""
    run: list[list[Line]] = []
    tabular_rows = 0
    for row in rows_of(page.lines):
        is_free = not any(line in page.claimed for line in row)
        is_tabular = is_free and _is_tabular(row)
        if run and not (is_free and _extends(run, row, is_tabular=is_tabular)):
            if tabular_rows > 1:
                yield run
            run = []
            tabular_rows = 0
        if run or is_tabular:
            run.append(row)
        if is_tabular:
            tabular_rows += 1
    if tabular_rows > 1:
        yield run


def _extends(run: list[list[Line]], row: list[Line], *, is_tabular: bool) -> bool:
    step = (row[0].baseline - run[-1][0].baseline) / row[0].size
    if is_tabular:
        return step < MAX_ROW_STEP
    if step >= MAX_STEP_WITHIN_CELL:
        return False
    columns_touched = sum(cell.overlap(row[0]) > 0 for cell in _cells(run[0]))
    return columns_touched <= 1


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
        if page.blocks:
            yield from ((page.page_num, block) for block in page.blocks if block.kind == "table")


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
    if any(line in page.claimed for line in lines):
        return
    tabular_rows_needed = max(2, len(rows) / 8)
    if sum(map(_is_tabular, rows)) < tabular_rows_needed:
        return
    header = _header_above(page, rows)
    if header:
        rows.insert(0, header)
        lines += header
    columns = _columns(rows)
    if len(columns) < 2 or _is_other_than_table(rows, columns):
        return
    grid = _ruled_grid(page, rows, columns)
    if not grid:
        bands = _parted(_bands(rows, _row_tops(proposal)), columns)
        grid = [_grid_row(band, columns) for band in bands]
    if len(grid) > 1:
        page.claim(lines, Table(grid))


def _row_tops(proposal: LayoutBlock) -> list[float]:
    rows = [proposal.header, *(proposal.rows or ())]
    tops = []
    for row in filter(None, rows):
        cell_tops = [cell.bbox.y for cell in row if cell.bbox]
        if cell_tops:
            tops.append(min(cell_tops))
    return tops


def _bands(rows: list[list[Line]], dividers: list[float]) -> list[list[list[Line]]]:
    """Group the rows of text that lie between each divider and the next."""
    dividers = sorted(dividers)
    return [list(band) for _, band in groupby(rows, key=lambda row: bisect(dividers, _middle(row[0])))]


def _parted(bands: list[list[list[Line]]], columns: list[Extent]) -> list[list[list[Line]]]:
    """Cut each band where a row of text is plainly no part of the one above. Two values in one cell would mislead."""
    steps = [below[0][0].baseline - above[-1][0].baseline for above, below in pairwise(bands)]
    row_step = median(steps) if steps else 0
    parted: list[list[list[Line]]] = []
    for band in bands:
        parted.append(band[:1])
        for above, row in pairwise(band):
            if _stands_alone(row, above, columns, row_step):
                parted.append([])
            parted[-1].append(row)
    return parted


def _stands_alone(row: list[Line], above: list[Line], columns: list[Extent], row_step: float) -> bool:
    step = row[0].baseline - above[0].baseline
    if step < max(row_step * MIN_SHARE_OF_ROW_STEP, row[0].size * MAX_CENTRED_STEP):
        return False
    first = _cells(row)[0]
    if first.text[0].islower() or _cells(above)[0].text.endswith((",", "-")):
        return False
    touched = [place for place, (left, right) in enumerate(columns) if first.left < right and first.right > left]
    has_figures = any(FIGURE.fullmatch(cell.text) for cell in _cells(row) + _cells(above))
    return len(touched) > 2 or (touched[:1] == [0] and has_figures)


def _grid_row(band: list[list[Line]], columns: list[Extent]) -> list[list[Line]]:
    return _into_columns([cell for row in band for cell in _cells(row)], columns)


def _ruled_grid(page: Page, rows: list[list[Line]], columns: list[Extent]) -> Grid:
    """Return the grid that the rules make, or an empty one if they part only the header or groups of rows."""
    left, right = columns[0]
    dividers = [rule.y for rule in page.rules if rule.left < right and rule.left + rule.width > (left + right) / 2]
    bands = _bands(rows, dividers)
    complete_rows = [sum(len(_cells(row)) >= len(columns) for row in band) for band in bands]
    if len(bands) < MIN_RULED_ROWS or median(complete_rows) > 1 or max(complete_rows) > 2:
        return []
    return [_grid_row(band, columns) for band in bands]


def _header_above(page: Page, rows: list[list[Line]]) -> list[Line]:
    """Return the header just above these rows, if any. liteparse tends to leave out one that each page repeats."""
    first = rows[0][0]
    above = [
        line for line in page.lines if MIN_HEADER_STEP < (first.baseline - line.baseline) / first.size < MAX_ROW_STEP
    ]
    if not above:
        return []
    header = rows_of(above)[-1]
    if any(line in page.claimed for line in header) or not _is_tabular(header):
        return []
    return header if len(_cells(header)) == len(_columns(rows)) else []


def _middle(line: Line) -> float:
    return line.baseline - line.size * MIDDLE_HEIGHT


def _claim_aligned(page: Page, rows: list[list[Line]]) -> None:
    columns = _columns(rows)
    if len(columns) < 2 or _is_other_than_table(rows, columns):
        return
    grid = _ruled_grid(page, rows, columns) or _aligned_grid(rows, columns)
    is_header_and_full_row = len(grid) == 2 and len(columns) > 2 and all(grid[1])
    if len(grid) >= MIN_ALIGNED_ROWS or is_header_and_full_row:
        page.claim([line for row in rows for line in row], Table(grid))


def _aligned_grid(rows: list[list[Line]], columns: list[Extent]) -> Grid:
    bands: list[list[list[Line]]] = []
    for row in _with_centred_cells(rows):
        if not bands or not _continues_row(row, _into_columns(_cells(row), columns)):
            bands.append([])
        bands[-1].append(row)
    return [_grid_row(band, columns) for band in _parted(bands, columns)]


def _continues_row(row: list[Line], cells: list[list[Line]]) -> bool:
    """Return whether a row of text holds only the rest of the cells above it."""
    first, *others = cells
    fills_several_others = len(others) > 1 and all(others)
    if not first and not fills_several_others:
        return True
    return not _is_tabular(row)


def _with_centred_cells(rows: list[list[Line]]) -> list[list[Line]]:
    """Merge rows that are half a line apart. They are one row, with cells of different heights centred on it."""
    merged = [list(rows[0])]
    for above, row in pairwise(rows):
        if row[0].baseline - above[0].baseline < row[0].size * MAX_CENTRED_STEP:
            merged[-1] += row
        else:
            merged.append(list(row))
    return merged


def _columns(rows: list[list[Line]]) -> list[Extent]:
    """Return the stretches between the gutters. A few rows may cross one, as a heading over several columns does."""
    edges = sorted(edge for row in rows for cell in _cells(row) for edge in ((cell.left, 1), (cell.right, -1)))
    columns: list[Extent] = []
    max_tolerance = min(len(rows) // 4, MAX_ROWS_ACROSS_GUTTER)
    for tolerance in range(max_tolerance + 1):
        found: list[Extent] = []
        depth = 0  # how many cells cover this point
        start = 0.0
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
    """Merge a centred header with the short cells below it, which it may miss and so look like a column of its own."""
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
            left, _ = merged[-1]
            _, right = columns[index]
            merged[-1] = (left, right)
        else:
            merged.append(columns[index])
    return merged


def _into_columns(cells: list[Line], columns: list[Extent]) -> list[list[Line]]:
    row: list[list[Line]] = [[] for _ in columns]
    for cell in cells:
        overlaps = [min(cell.right, right) - max(cell.left, left) for left, right in columns]
        touched = [index for index, overlap in enumerate(overlaps) if overlap > 0]
        column = touched[0] if touched else overlaps.index(max(overlaps))
        row[column].append(cell)
    return row


def _is_other_than_table(rows: list[list[Line]], columns: list[Extent]) -> bool:
    """Return whether these are a page's columns, code with comments, or terms with definitions: all have gutters."""
    cells = [cell for row in rows for cell in _cells(row)]
    by_column = _into_columns(cells, columns)
    if all(_is_running_text(column) for column in by_column):
        return True
    gutters = [(start, end) for (_, start), (end, _) in pairwise(columns)]
    crossing = sum(cell.left < start and cell.right > end for cell in cells for start, end in gutters)
    if crossing > max(len(rows) / 3, 1) * len(gutters):
        return True
    if not all(cell.spans[0].font.monospaced for cell in by_column[0]):
        return False
    is_code = all(cell.spans[0].font.monospaced for cell in _cells(rows[0]))
    is_definition_list = len(columns) == 2 and len(by_column[0]) < len(rows) * 0.6
    return is_code or is_definition_list


def _is_running_text(column: list[Line]) -> bool:
    long_lines = sum(len(line.text) + len(IDEOGRAPH.findall(line.text)) > 25 for line in column)
    mid_sentence = sum(starts_mid_sentence(line.text) for line in column)
    return long_lines > len(column) / 2 and mid_sentence > len(column) / 3
