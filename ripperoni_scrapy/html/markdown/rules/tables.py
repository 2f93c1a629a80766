"""A data table becomes a full grid of one-line cells under one header row. A layout table becomes its content."""

import re
from bisect import bisect_left
from itertools import chain
from typing import NamedTuple

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import BLOCKS, HEADING_SELECTOR, child_elements, parent_of, words_of
from ripperoni_scrapy.html.markdown.marks import CELL_BREAK, MASKS
from ripperoni_scrapy.html.markdown.tree import Tree

type Grid = list[list[Element | None]]

_BREAKING = BLOCKS | {"br"}
_PIPE = MASKS["|"]
_BACKSLASH = MASKS["\\"]
_SECTION_ORDER = {"thead": 0, "tbody": 1, "tfoot": 2}
_LONGEST_REPEATED_CELL = 300
_LONGEST_DATA_CELL = 1500
_MOST_HEADER_ROWS = 4
_MAX_COLSPAN = 1000  # HTML's own limit
_MAX_SLOTS_PER_CELL = 20
_SPARE_SLOTS = 200  # so that a small table may have wide spans


def normalize(tree: Tree) -> None:
    for table in tree.select_by_tag("table"):
        if table.tag != "table":  # flattened as part of an outer table's cell
            continue
        for caption in table.select(":scope > caption"):
            caption.tag = "p"
            table.insert_before(caption)
        rows = _rows_of(table)
        cells = [[cell for cell in child_elements(row) if cell.tag in ("td", "th")] for row in rows]
        grid = None if _is_layout(table, cells) else _lay_out(rows, cells)
        if grid:
            _rebuild(table, grid, _count_header_rows(rows, cells))
        else:
            table.tag = "div"
            sections = table.select(":scope > :is(thead, tbody, tfoot)")
            for part in chain(rows, *cells, sections):
                part.tag = "div"


def _rows_of(table: Element) -> list[Element]:
    """Return the table's own rows in the order in which a browser shows them."""
    rows: list[Element] = []
    for part in sorted(child_elements(table), key=lambda part: _SECTION_ORDER.get(part.tag, _SECTION_ORDER["tbody"])):
        if part.tag == "tr":
            rows.append(part)
        else:
            rows += [row for row in child_elements(part) if row.tag == "tr"]
    return rows


def _is_layout(table: Element, cells: list[list[Element]]) -> bool:
    """Return whether the table only arranges content on the page, and holds no data."""
    if table.attr("role") in ("presentation", "none"):
        return True
    if not table.text.strip() and not table.select_one("img"):
        return True
    if any(cell.tag == "th" for row in cells for cell in row) or table.select_one(":scope > thead"):
        return False
    filled_cells = [[cell for cell in row if cell.text.strip() or cell.select_one("img")] for row in cells]
    filled_widths = [len(row) for row in filled_cells if row]
    if max(filled_widths, default=0) <= 1 or table.select_one(f"table, {HEADING_SELECTOR}"):
        return True
    if not table.select_one("pre, ul, ol, blockquote, p ~ p, br ~ br"):
        return False
    longest = max(len(cell.text) for row in cells for cell in row)
    return len(filled_widths) == 1 or longest > _LONGEST_DATA_CELL


def _count_header_rows(rows: list[Element], cells: list[list[Element]]) -> int:
    count = 0
    for row, row_cells in zip(rows, cells, strict=True):
        section = parent_of(row)
        in_head = section is not None and section.tag == "thead"
        filled = [cell for cell in row_cells if cell.text.strip()]
        all_th = any(cell.tag == "th" for cell in row_cells) and all(cell.tag == "th" for cell in filled)
        # One cell across the table under the header introduces a group of rows.
        introduces_group = count > 0 and len(filled) <= 1
        is_header = all_th and not introduces_group
        if not in_head and not is_header:
            break
        count += 1
    if count == len(rows) or count > _MOST_HEADER_ROWS:
        return 1
    if count == 0 and len(rows) > 1 and _is_bold(cells[0]) and not _is_bold(cells[1]):
        return 1
    return count


def _is_bold(row: list[Element]) -> bool:
    text = "".join("".join(cell.text for cell in row).split())
    if not text:
        return False
    bold_text = "".join(bold.text for cell in row for bold in cell.select("strong"))
    return text == "".join(bold_text.split())


def _rebuild(table: Element, grid: Grid, header_rows: int) -> None:
    for cell in dict.fromkeys(cell for row in grid for cell in row if cell):
        _flatten(cell)
    if _PIPE in table.text:
        _escape_pipes(table)
    placed: set[Element] = set()

    def content_of(cell: Element, tag: str) -> Element:
        """Return the cell itself where it first appears. Where it is repeated, return a copy, empty if it is long."""
        if cell in placed:
            if len(cell.text) > _LONGEST_REPEATED_CELL:
                return Element(tag)
            return Element(tag, None, [Text(words_of(cell))])
        placed.add(cell)
        cell.tag = tag
        cell.attrs.clear()
        return cell

    header = Element("tr")
    for column in range(len(grid[0])):
        stacked = dict.fromkeys(filter(None, (row[column] for row in grid[:header_rows])))
        parts = [node for cell in stacked for node in (content_of(cell, "span"), Text(" "))]
        header.append(Element("th", None, parts).strip_tags("strong"))
    rows = [header]
    for row in grid[header_rows:]:
        # A cell is repeated down the rows that it spans, so that each row reads on its own, but not across columns.
        starts = [cell if column == 0 or cell is not row[column - 1] else None for column, cell in enumerate(row)]
        if any(cell and len(cell) for cell in starts):
            rows.append(Element("tr", None, [content_of(cell, "td") if cell else Element("td") for cell in starts]))
    table.clear()
    table.extend(rows)


def _escape_pipes(table: Element) -> None:
    """Escape the pipes of formulas, which the serializer does not see and which would end the cell."""
    for node in table.descendants:
        if type(node) is Text and _PIPE in node.data:
            node.data = node.data.replace(_BACKSLASH + _PIPE, f"{_BACKSLASH}Vert ").replace(_PIPE, _BACKSLASH + _PIPE)


def _flatten(cell: Element) -> None:
    """Turn the blocks in a cell into lines between <br>, which is all that a pipe table can hold."""
    blocks = [element for element in cell.iter_elements() if element.tag in _BREAKING]
    for block in blocks:
        if block.tag == "pre":
            _flatten_code(block)
        elif block.tag in ("ul", "ol"):
            _flatten_list(block)
    for block in blocks:
        if block.parent is not None:
            separator = " " if block.tag in ("td", "th") else CELL_BREAK
            block.insert_before(Text(separator))
            block.insert_after(Text(separator))
            block.tag = "span"


def _flatten_code(block: Element) -> None:
    """Turn each line of a code block into inline code, indented with no-break spaces."""
    lines = [line.rstrip() for line in block.text.split("\n") if line.strip()]
    block.clear()
    for line in lines:
        indent = "\xa0" * (len(line) - len(line.lstrip()))
        block.extend((Element("code", None, [Text(indent + line.lstrip())]), Text(CELL_BREAK)))


def _flatten_list(block: Element) -> None:
    """Write each item's number or bullet as text."""
    is_ordered = block.tag == "ol"
    start = 1
    if is_ordered:
        start = int(block.attr("start") or 1)
    for number, item in enumerate(child_elements(block), start):
        item.strip_tags(":scope > p:first-child")
        item.insert(0, Text(f"{number}. " if is_ordered else "• "))


class _Rowspan(NamedTuple):
    """This records a cell that reaches into later rows. It covers the columns from `first` to just before `end`."""

    first: int
    end: int
    last_row: int
    cell: Element


def _lay_out(rows: list[Element], cells: list[list[Element]]) -> Grid | None:
    """Return the cell that covers each slot, as colspan and rowspan say.

    Return None for a table whose grid would be far larger than its content.
    """
    budget = _MAX_SLOTS_PER_CELL * sum(map(len, cells)) + _SPARE_SLOTS
    placements: list[tuple[int, int, int, Element]] = []  # row, first column, column after the last, cell
    rowspans: list[_Rowspan] = []
    for number, row_cells in enumerate(cells):
        if number > 0 and rows[number].parent is not rows[number - 1].parent:
            rowspans = []  # a span ends with its section
        # The leftmost comes last, so that it is the first to be popped.
        above = sorted((span for span in rowspans if span.last_row >= number), key=lambda span: -span.first)
        rowspans = above.copy()
        placements += [(number, span.first, span.end, span.cell) for span in above]
        column = 0
        for cell in row_cells:
            while above and above[-1].first <= column:
                column = max(column, above.pop().end)
            width = _span(cell, "colspan") or 1
            end = column + min(width, _MAX_COLSPAN)
            placements.append((number, column, end, cell))
            height = _span(cell, "rowspan")
            if height != 1:
                height = height or len(rows)  # 0 means all the rows that follow
                rowspans.append(_Rowspan(column, end, number + height - 1, cell))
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
