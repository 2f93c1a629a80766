"""Read word processors' files, slides and spreadsheets, through anydoc's document model.

That part of anydoc has no OCR, so nothing can be uploaded.
"""

from collections.abc import Iterable
from html import escape
from typing import Any

import anydoc

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.draft import Draft, check_cells, formula
from ripperoni_scrapy.formats.packages import metadata_in, open_package
from ripperoni_scrapy.formats.raised_text import marks_as_tags, with_marks

_LIST_TYPES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


def read_office(body: bytes) -> Draft:
    metadata: dict[str, Any] = {}
    if body.startswith(b"PK"):
        with open_package(body) as package:
            metadata = metadata_in(package)
            body = with_marks(package) or body
    try:
        document = anydoc.to_document(body)
    except anydoc.EncryptedError:
        raise DocumentError("the document needs a password") from None
    except anydoc.ResourceLimitError as error:
        raise DocumentError(f"the document is past the reader's limit {error.limit}") from None
    except anydoc.UnsupportedError:
        raise DocumentError("the file is not the document that its name or type says") from None
    except anydoc.ConvertError as error:
        raise DocumentError(f"the document is damaged: {str(error)[:120]}") from None
    return Draft([marks_as_tags(_Writer(document.notes).write(document.blocks))], metadata)


class _Writer:
    def __init__(self, notes: list[anydoc.Note]) -> None:
        self._notes = notes
        self._note_numbers = {note.id: number for number, note in enumerate(notes, 1)}
        self._cells = 0

    def write(self, blocks: list[anydoc.Block]) -> str:
        notes = (
            f'<div id="footnote-{self._note_numbers[note.id]}">{self._blocks(note.blocks)}</div>'
            for note in self._notes
        )
        return self._blocks(blocks) + "".join(notes)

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
        grid = table.grid
        self._cells += sum(map(len, grid))
        check_cells(self._cells)
        header_rows = table.header_rows
        rows = (self._row(row, "th" if number < header_rows else "td") for number, row in enumerate(grid))
        role = ' role="presentation"' if table.kind == "layout" else ""
        return f"<table{role}>{''.join(rows)}</table>"

    def _row(self, slots: list[anydoc.CellSlot], tag: str) -> str:
        row = "<tr>"
        for cell in filter(None, (slot.cell for slot in slots)):
            is_merged = cell.col_span > 1 or cell.row_span > 1
            spans = f' colspan="{cell.col_span}" rowspan="{cell.row_span}"' if is_merged else ""
            row += f"<{tag}{spans}>{self._unwrapped(cell.blocks)}"
        return row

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


def _styled(html: str, style: anydoc.Style | None) -> str:
    if style is None:
        return html
    for tag, applies in (("code", style.code), ("del", style.strike), ("em", style.italic), ("strong", style.bold)):
        if applies:
            html = f"<{tag}>{html}</{tag}>"
    return html
