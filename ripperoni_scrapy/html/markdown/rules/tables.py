"""A data table becomes a full grid of one-line cells under one header row. A layout table becomes its content."""

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import BLOCKS, HEADING_SELECTOR, child_elements, parent_of, words_of
from ripperoni_scrapy.html.markdown.marks import CELL_BREAK, MASKS
from ripperoni_scrapy.html.markdown.rules.table_grid import Grid, lay_out
from ripperoni_scrapy.html.markdown.tree import Tree

_BREAKING = BLOCKS | {"br"}
_PIPE, _BACKSLASH = MASKS["|"], MASKS["\\"]
_LONGEST_REPEATED_CELL = 300
_LONGEST_DATA_CELL = 1500


def normalize(tree: Tree) -> None:
    for table in tree.select_by_tag("table"):
        if table.tag != "table":  # flattened as part of an outer table's cell
            continue
        for caption in table.select(":scope > caption"):
            caption.tag = "p"
            table.insert_before(caption)
        rows = _rows_of(table)
        cells = [[cell for cell in child_elements(row) if cell.tag in ("td", "th")] for row in rows]
        grid = None if _is_layout(table, cells) else lay_out(rows, cells)
        if grid:
            _rebuild(table, grid, _count_header_rows(rows, cells))
        else:
            table.tag = "div"
            for part in (
                *rows,
                *(cell for row in cells for cell in row),
                *table.select(":scope > :is(thead, tbody, tfoot)"),
            ):
                part.tag = "div"


def _rows_of(table: Element) -> list[Element]:
    rows: list[Element] = []
    for part in sorted(child_elements(table), key=lambda part: {"thead": 0, "tfoot": 2}.get(part.tag, 1)):
        rows += [part] if part.tag == "tr" else [row for row in child_elements(part) if row.tag == "tr"]
    return rows


def _is_layout(table: Element, cells: list[list[Element]]) -> bool:
    if table.attr("role") in ("presentation", "none") or not (table.text.strip() or table.select_one("img")):
        return True
    if any(cell.tag == "th" for row in cells for cell in row) or table.select_one(":scope > thead"):
        return False
    filled = [
        count for row in cells if (count := sum(bool(cell.text.strip() or cell.select_one("img")) for cell in row))
    ]
    if max(filled, default=0) <= 1 or table.select_one(f"table, {HEADING_SELECTOR}"):
        return True
    holds_blocks = table.select_one("pre, ul, ol, blockquote, p ~ p, br ~ br") is not None
    longest = max(len(cell.text) for row in cells for cell in row)
    return holds_blocks and (len(filled) == 1 or longest > _LONGEST_DATA_CELL)


def _count_header_rows(rows: list[Element], cells: list[list[Element]]) -> int:
    count = 0
    for row, row_cells in zip(rows, cells, strict=True):
        section = parent_of(row)
        in_head = section is not None and section.tag == "thead"
        filled = [cell for cell in row_cells if cell.text.strip()]
        all_th = any(cell.tag == "th" for cell in row_cells) and all(cell.tag == "th" for cell in filled)
        # One cell across the table under the header introduces a group of rows.
        if not in_head and (not all_th or (count and len(filled) <= 1)):
            break
        count += 1
    if count == len(rows) or count > 4:
        return 1
    return count or int(len(rows) > 1 and _is_bold(cells[0]) and not _is_bold(cells[1]))


def _is_bold(row: list[Element]) -> bool:
    text = "".join("".join(cell.text for cell in row).split())
    return bool(text) and text == "".join("".join(bold.text for cell in row for bold in cell.select("strong")).split())


def _rebuild(table: Element, grid: Grid, header_rows: int) -> None:
    for cell in dict.fromkeys(cell for row in grid for cell in row if cell):
        _flatten(cell)
    if _PIPE in table.text:
        _escape_pipes(table)
    placed: set[Element] = set()

    def content_of(cell: Element, tag: str) -> Element:
        """The cell itself where it first appears, and a copy where it is repeated, if it is short."""
        if cell in placed:
            return Element(tag, None, [Text(words_of(cell))] if len(cell.text) <= _LONGEST_REPEATED_CELL else [])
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
    """The serializer does not see the pipes of a formula, which would end the cell."""
    for node in table.descendants:
        if type(node) is Text and _PIPE in node.data:
            node.data = node.data.replace(_BACKSLASH + _PIPE, f"{_BACKSLASH}Vert ").replace(_PIPE, _BACKSLASH + _PIPE)


def _flatten(cell: Element) -> None:
    """Blocks in a cell become lines between <br>, which is all that a pipe table can hold."""
    blocks = [element for element in cell.iter_elements() if element.tag in _BREAKING]
    for block in blocks:
        if block.tag == "pre":
            lines = [line.rstrip() for line in block.text.split("\n") if line.strip()]
            block.clear()
            for line in lines:
                indent = "\xa0" * (len(line) - len(line.lstrip()))
                block.extend((Element("code", None, [Text(indent + line.lstrip())]), Text(CELL_BREAK)))
        elif block.tag in ("ul", "ol"):
            for number, item in enumerate(
                child_elements(block), int(block.attr("start") or 1) if block.tag == "ol" else 1
            ):
                item.strip_tags(":scope > p:first-child")
                item.insert(0, Text(f"{number}. " if block.tag == "ol" else "• "))
    for block in blocks:
        if block.parent is not None:
            separator = " " if block.tag in ("td", "th") else CELL_BREAK
            block.insert_before(Text(separator))
            block.insert_after(Text(separator))
            block.tag = "span"
