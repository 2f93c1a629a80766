"""Write anydoc's model of a document as HTML."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape

import anydoc

from ripperoni_scrapy.formats.draft import check_cells, formula
from ripperoni_scrapy.formats.office.grids import EMPTY, Cell, Row, sheet_html, table_html
from ripperoni_scrapy.formats.office.marks import SHEET_END

_LIST_TYPES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


class Writer:
    def __init__(self, *, is_spreadsheet: bool = False) -> None:
        self._is_spreadsheet = is_spreadsheet
        self._note_numbers: dict[str, int] = {}
        self._rests: defaultdict[str, list[Row]] = defaultdict(list)
        self._cells = 0

    def add_rest_of_sheet(self, piece: anydoc.Document) -> None:
        """Keep the rows of a later piece of a large sheet, until its first piece is written."""
        for table in filter(None, (block.table for block in piece.blocks)):
            rows = self._rows(table)
            self._rests[_take_sheet_end(rows)] += rows

    def write(self, document: anydoc.Document) -> str:
        self._note_numbers = {note.id: number for number, note in enumerate(document.notes, 1)}
        notes = (
            f'<div id="footnote-{self._note_numbers[note.id]}">{self._blocks(note.blocks)}</div>'
            for note in document.notes
        )
        return self._blocks(document.blocks) + "".join(notes)

    def _blocks(self, blocks: Iterable[anydoc.Block] | None) -> str:
        return "".join(map(self._block, blocks or ()))

    def _block(self, block: anydoc.Block) -> str:
        match block.kind:
            case "paragraph":
                return f"<p>{self._inlines(block.content)}</p>"
            case "heading":
                return f"<h{block.level}>{self._inlines(block.content)}</h{block.level}>"
            case "list" if listed := block.list:
                return self._list(listed)
            case "table" if table := block.table:
                return self._table(table)
            case "block_quote":
                return f"<blockquote>{self._blocks(block.blocks)}</blockquote>"
            case "code_block":
                language = f' class="language-{escape(block.lang)}"' if block.lang else ""
                return f"<pre><code{language}>{escape(block.text or '')}</code></pre>"
            case "math":
                return formula(block.text or "", display=True)
        return "<hr>"

    def _list(self, listed: anydoc.List) -> str:
        items = listed.items
        if any(item.marker_label for item in items):  # such as 4.2(a), which the text refers to
            labelled = (
                self._blocks(item.blocks).replace("<p>", f"<p>{escape(item.marker_label or '')} ", 1) for item in items
            )
            return "<ul><li>" + "<li>".join(labelled) + "</ul>"
        content = "".join(f"<li>{self._unwrapped(item.blocks)}</li>" for item in items)
        if listed.marker == "bullet":
            return f"<ul>{content}</ul>"
        return f'<ol start="{listed.start}" type="{_LIST_TYPES.get(listed.marker, "1")}">{content}</ol>'

    def _unwrapped(self, blocks: list[anydoc.Block]) -> str:
        """Write blocks with no `<p>` around a leading paragraph, which needs none and would make its list loose."""
        if blocks and blocks[0].kind == "paragraph":
            return self._inlines(blocks[0].content) + self._blocks(blocks[1:])
        return self._blocks(blocks)

    def _table(self, table: anydoc.Table) -> str:
        rows = self._rows(table)
        if self._is_spreadsheet:
            rest = self._rests.pop(_take_sheet_end(rows), [])
            return sheet_html(rows + rest)
        return table_html(rows, table.header_rows, ' role="presentation"' if table.kind == "layout" else "")

    def _rows(self, table: anydoc.Table) -> list[Row]:
        grid = table.grid
        self._cells += sum(map(len, grid))
        check_cells(self._cells)
        return [[self._cell(slot.cell) for slot in row] for row in grid]

    def _cell(self, cell: anydoc.Cell | None) -> Cell | None:
        return None if cell is None else Cell(self._unwrapped(cell.blocks), cell.col_span, cell.row_span)

    def _inlines(self, inlines: Iterable[anydoc.Inline] | None) -> str:
        return "".join(map(self._inline, inlines or ()))

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                return _styled(escape(inline.text or "", quote=False), inline.style)
            case "link":
                label = self._inlines(inline.content)
                target = inline.target
                if target is None or target.kind == "anchor":  # a place within the file has no address
                    return label
                return f'<a href="{escape(target.value)}">{label}</a>'
            case "image":
                url = inline.source.url if inline.source else None
                alt = escape(inline.alt or "")
                return f'<img src="{escape(url)}" alt="{alt}">' if url else alt
            case "note_ref" if number := self._note_numbers.get(inline.note_id or ""):
                return f'<sup><a href="#footnote-{number}">{number}</a></sup>'
            case "line_break":
                return "<br>"
            case "math":
                return formula(inline.text or "", display=False)
            case "checkbox":
                return "☒ " if inline.checked else "☐ "
        return ""


def _take_sheet_end(rows: list[Row]) -> str:
    """Remove the row that ends a piece of a large sheet, and return the name in it."""
    for place in reversed(range(len(rows))):
        first = next(iter(rows[place]), None) or EMPTY
        if first.html.startswith(SHEET_END):
            del rows[place]
            return first.html
    return ""


def _styled(html: str, style: anydoc.Style | None) -> str:
    if style is None:
        return html
    for tag, applies in (("code", style.code), ("del", style.strike), ("em", style.italic), ("strong", style.bold)):
        if applies:
            html = f"<{tag}>{html}</{tag}>"
    return html
