"""Place a table's cells on a grid, as colspan and rowspan say."""

import re
from bisect import bisect_left

from turbohtml import Element

type Grid = list[list[Element | None]]

_MAX_COLSPAN = 1000  # HTML's own limit
_MAX_SLOTS_PER_CELL = 20


def lay_out(rows: list[Element], cells: list[list[Element]]) -> Grid | None:
    """The cell that covers each slot, or None for a table whose grid would be far larger than its content."""
    budget = _MAX_SLOTS_PER_CELL * sum(map(len, cells)) + 200
    placements: list[tuple[int, int, int, Element]] = []  # row, first column, column after the last, cell
    hanging: list[tuple[int, int, int, Element]] = []  # first column, column after the last, last row, cell
    for number, row_cells in enumerate(cells):
        if number and rows[number].parent is not rows[number - 1].parent:
            hanging = []  # a span ends with its section
        above = sorted((span for span in hanging if span[2] >= number), key=lambda span: -span[0])
        hanging = above.copy()
        placements += [(number, first, end, cell) for first, end, _, cell in above]
        column = 0
        for cell in row_cells:
            while above and above[-1][0] <= column:
                column = max(column, above.pop()[1])
            end = column + min(_span(cell, "colspan") or 1, _MAX_COLSPAN)
            placements.append((number, column, end, cell))
            if (height := _span(cell, "rowspan")) != 1:
                hanging.append((column, end, number + (height or len(rows)) - 1, cell))
            column = end
        if len(placements) > budget:
            return None
    # A column in which no cell starts would only repeat its neighbour.
    columns = sorted({first for _, first, _, _ in placements})
    if not columns or len(columns) * len(rows) > budget:
        return None
    grid: Grid = [[None] * len(columns) for _ in rows]
    for number, first, end, cell in placements:
        for column in range(bisect_left(columns, first), bisect_left(columns, end)):
            if grid[number][column] is None or columns[column] == first:
                grid[number][column] = cell
    return grid


def _span(cell: Element, name: str) -> int:
    value = cell.attr(name)
    match = re.match(r"\s*([0-9]{1,9})", value) if value else None
    return int(match[1]) if match else 1
