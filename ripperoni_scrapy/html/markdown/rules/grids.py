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
    tried: set[Element | None] = {None}
    for holder in holders:
        # Either the holder is the grid, or each row is a grid of its own.
        for candidate in (holder, parent_of(holder) if _count_columns(holder) else None):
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
    """Rows that are elements, and whether the first is a header."""
    rows: list[Element] = []
    for child in children:
        parts = _parts_of(child) if _ROW_GROUP.search(_looks_of(child)) else []
        rows += parts if parts and all(_ROW.search(_looks_of(part)) for part in parts) else [child]
    if len(rows) < 2:
        return [], False
    has_header = _is_header_row(rows[0], holder) and not _is_header_row(rows[1], holder)
    is_named = _NAMED_TABLE.search(_looks_of(holder)) and all(_ROW.search(_looks_of(row)) for row in rows)
    if is_named or (has_header and all(map(_count_columns, rows))):
        return list(map(_parts_of, rows)), has_header
    return [], False


def _flat_rows(holder: Element, cells: list[Element]) -> tuple[Rows, bool]:
    """Cells side by side. Only a header row tells them from a grid of cards."""
    headers = len(list(takewhile(_is_header, cells)))
    width = _count_columns(holder) or headers
    if not 1 < width <= headers < 2 * width:
        return [], False
    return [cells[start : start + width] for start in range(0, len(cells), width)], True


def _parts_of(element: Element) -> list[Element]:
    """Its child elements, unless it has text of its own."""
    if any(type(child) is Text and child.data.strip() for child in element.children):
        return []
    return child_elements(element)


def _looks_of(element: Element) -> str:
    return f"{element.attr('class') or ''} {element.attr('style') or ''}"


def _count_columns(element: Element) -> int:
    looks = _looks_of(element)
    if counts := _COLUMN_COUNT.findall(looks):
        return max(int("".join(count)) for count in counts)
    if tracks := _TRACKS.search(looks):
        return len(re.sub(r"\([^()]*\)", "", tracks[1] or tracks[2]).replace("_", " ").split())
    return 0


def _is_header(cell: Element) -> bool:
    parts = _parts_of(cell)
    return bool(_HEADER.search(_looks_of(cell))) or (len(parts) == 1 and parts[0].tag in ("b", "strong"))


def _is_header_row(row: Element, holder: Element) -> bool:
    group = parent_of(row)
    in_head = group is not None and group != holder and _is_header(group)
    return in_head or _is_header(row) or all(map(_is_header, child_elements(row)))


def _fill(table: Element, rows: Rows, *, has_header: bool) -> None:
    for number, cells in enumerate(rows):
        row = Element("tr")
        table.append(row)
        for cell in cells:
            is_header = (has_header and number == 0) or cell.attr("role") == "columnheader"
            spans = {name: span for name in ("colspan", "rowspan") if (span := cell.attr(f"aria-{name}"))}
            row.append(Element("th" if is_header else "td", spans, [cell]))
            if cell.tag in ("td", "th", "li"):
                cell.tag = "div"
