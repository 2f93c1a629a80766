"""Tables that are built from other elements, with ARIA roles or a CSS grid, become real ones."""

import re
from itertools import takewhile

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, child_elements, parent_of
from ripperoni_scrapy.html.markdown.tree import Tree

type Rows = list[list[Element]]

_TABLE_ROLES = ("table", "grid", "treegrid")
_ARIA_TABLE = "table, [role=table], [role=grid], [role=treegrid]"
_ARIA_CELL = "[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"
_COLUMN_CLASSES = ("grid-cols-", "sm:grid-cols-", "md:grid-cols-", "lg:grid-cols-")
_NAMED_TABLE = re.compile(r"table\b", re.IGNORECASE)
_ROW = re.compile(r"row|\btr\b|head", re.IGNORECASE)
_ROW_GROUP = re.compile(r"body|group|heading|thead|rows", re.IGNORECASE)
_HEADER = re.compile(r"head|\bth\b|bold|font-weight:\s*[6-9]00", re.IGNORECASE)
_COLUMN_COUNT = re.compile(r"grid-cols-(\d\d?)\b|grid-template-columns\s*:\s*repeat\(\s*(\d\d?)\s*,")
_TRACKS = re.compile(r"grid-template-columns\s*:([^;]+)|grid-cols-\[((?:(?!grid-cols-\[)\S)+)\]")
_NOT_IN_CELLS = f"{HEADING_SELECTOR}, pre, table, form, article"
_LONGEST_CELL = 1500


def normalize(tree: Tree) -> None:
    for holder in tree.with_role(_TABLE_ROLES):
        if holder.tag != "table":
            _from_roles(holder)
    names = tree.classes_like(starts=_COLUMN_CLASSES, ends=("-table", "_table", "Table", "Rtable"))
    holders = tree.with_class((*names, "table"), template="div{}")
    holders += tree.select_by_tag("div:is([style*=grid-template-columns], [style*=table])")
    tried: set[Element] = set()
    for holder in holders:
        # Either the holder is the grid, or each row is a grid of its own.
        candidates: list[Element | None] = [holder]
        if _count_columns(holder):
            candidates.append(parent_of(holder))
        for candidate in candidates:
            if candidate and candidate not in tried and candidate.tag == "div":
                tried.add(candidate)
                _from_layout(candidate)


def _from_roles(holder: Element) -> None:
    rows = [row for row in holder.select("[role=row]") if row.closest(_ARIA_TABLE) == holder]
    cells = [[cell for cell in row.select(_ARIA_CELL) if cell.closest("[role=row]") == row] for row in rows]
    if any(cells):
        table = Element("table")
        rows[0].insert_before(table)
        _fill(table, cells, has_header=False)


def _from_layout(holder: Element) -> None:
    children = _parts_of(holder)
    if len(children) < 2 or holder.select_one(_NOT_IN_CELLS):
        return
    for rows, has_header in (_nested_rows(holder, children), _flat_rows(holder, children)):
        widths = set(map(len, rows))
        is_regular = len(rows) > 1 and len(widths) == 1 and min(widths) > 1
        if is_regular and all(len(cell.text) <= _LONGEST_CELL for row in rows for cell in row):
            holder.clear()
            holder.tag = "table"
            _fill(holder, rows, has_header=has_header)
            return


def _nested_rows(holder: Element, children: list[Element]) -> tuple[Rows, bool]:
    """Return the cells of a table whose rows are elements, and whether the first row is a header."""
    rows: list[Element] = []
    for child in children:
        rows += _rows_in(child)
    if len(rows) < 2:
        return [], False
    has_header = _is_header_row(rows[0], holder) and not _is_header_row(rows[1], holder)
    is_named = _NAMED_TABLE.search(_class_and_style(holder)) and all(_ROW.search(_class_and_style(row)) for row in rows)
    rows_are_grids = has_header and all(map(_count_columns, rows))
    if is_named or rows_are_grids:
        return list(map(_parts_of, rows)), has_header
    return [], False


def _rows_in(element: Element) -> list[Element]:
    """Return the rows of a row group, or else the element itself as one row."""
    if _ROW_GROUP.search(_class_and_style(element)):
        parts = _parts_of(element)
        if parts and all(_ROW.search(_class_and_style(part)) for part in parts):
            return parts
    return [element]


def _flat_rows(holder: Element, cells: list[Element]) -> tuple[Rows, bool]:
    """Split sibling cells into rows, and return those and whether the first row is a header.

    Only a header row tells such a table from a grid of cards.
    """
    headers = len(list(takewhile(_is_header, cells)))
    width = _count_columns(holder) or headers
    if not 1 < width <= headers < 2 * width:
        return [], False
    return [cells[start : start + width] for start in range(0, len(cells), width)], True


def _parts_of(element: Element) -> list[Element]:
    """Return the element's child elements, or nothing if it has text of its own."""
    if any(type(child) is Text and child.data.strip() for child in element.children):
        return []
    return child_elements(element)


def _class_and_style(element: Element) -> str:
    return f"{element.attr('class') or ''} {element.attr('style') or ''}"


def _count_columns(element: Element) -> int:
    """Return the number of columns that the element's classes or style declare, or 0."""
    styling = _class_and_style(element)
    if counts := _COLUMN_COUNT.findall(styling):
        return max(int("".join(count)) for count in counts)
    if match := _TRACKS.search(styling):
        from_style, from_class = match.groups()
        tracks = re.sub(r"\([^()]*\)", "", from_style or from_class)
        return len(tracks.replace("_", " ").split())  # Tailwind writes spaces as underscores
    return 0


def _is_header(cell: Element) -> bool:
    if _HEADER.search(_class_and_style(cell)):
        return True
    parts = _parts_of(cell)
    return len(parts) == 1 and parts[0].tag in ("b", "strong")


def _is_header_row(row: Element, holder: Element) -> bool:
    group = parent_of(row)
    in_head = group is not None and group != holder and _is_header(group)
    return in_head or _is_header(row) or all(map(_is_header, child_elements(row)))


def _fill(table: Element, rows: Rows, *, has_header: bool) -> None:
    for number, cells in enumerate(rows):
        row = Element("tr")
        table.append(row)
        is_header_row = has_header and number == 0
        for cell in cells:
            is_header = is_header_row or cell.attr("role") == "columnheader"
            spans = {}
            for name in ("colspan", "rowspan"):
                if span := cell.attr(f"aria-{name}"):
                    spans[name] = span
            row.append(Element("th" if is_header else "td", spans, [cell]))
            if cell.tag in ("td", "th", "li"):
                cell.tag = "div"
