"""Join what a break between columns or pages has parted. A block belongs to the page where it starts."""

from ripperoni_scrapy.formats.pdf.flow import SENTENCE_END
from ripperoni_scrapy.formats.pdf.layout import Block, Code, Line, Paragraph, Table

MAX_FOOTNOTE_SIZE = 0.95
"""A footnote's type is at most this share of the size of the body text."""
SAMPLED_CODE_LINES = 100
MAX_CODE_INDENT = 40


def join_columns(blocks: list[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph):
            starts_column = block.lines[0].baseline < last.lines[-1].baseline
            if starts_column and _join_paragraph(last, block):
                continue
        joined.append(block)
    return joined


def join_pages(pages: list[list[Block]], body_size: float) -> None:
    last: Block | None = None
    for blocks in pages:
        if last is not None and blocks and _join(last, blocks[0]):
            del blocks[0]
            if _last_of_body(blocks, body_size) is None:
                continue  # it fills this page, and may go on again
        last = _last_of_body(blocks, body_size)


def _last_of_body(blocks: list[Block], body_size: float) -> Block | None:
    """Return the last block above the footnotes."""
    end = len(blocks)
    for index, block in reversed(list(enumerate(blocks))):
        if isinstance(block, Table) or block.lines[0].size > body_size * MAX_FOOTNOTE_SIZE:
            break
        first = block.lines[0]
        starts_with_mark = first.spans[0].raised or not first.text[0].isalpha()
        if isinstance(block, Paragraph) and starts_with_mark:
            end = index
    return blocks[end - 1] if end else None


def _join(last: Block, block: Block) -> bool:
    """Add a page's first block to the last block of the page before, if it continues that. Return whether it did."""
    if isinstance(last, Paragraph) and isinstance(block, Paragraph):
        return _join_paragraph(last, block)
    if isinstance(last, Code) and isinstance(block, Code):
        _join_code(last, block)
        return True
    if isinstance(last, Table) and isinstance(block, Table):
        _repeat_header(last, block)
    return False


def _join_paragraph(last: Paragraph, block: Paragraph) -> bool:
    above = last.lines[-1]
    line = block.lines[0]
    if block.marker or not last.is_open or abs(above.size - line.size) > 1 or above.is_bold != line.is_bold:
        return False
    if not line.text[0].islower():
        # With a capital to start it, only a paragraph that plainly breaks off is taken to go on.
        is_indented = len(block.lines) > 1 and line.left > block.lines[1].left + line.size * 0.5
        if is_indented or len(last.lines) == 1 or SENTENCE_END.search(above.text):
            return False
    last.lines += block.lines
    last.is_open = block.is_open
    return True


def _join_code(last: Code, block: Code) -> None:
    """Append the rest of a listing to its start.

    The rest may be wholly indented, which shows only beside the start. Facing pages may have other margins, so only a
    shift by whole characters counts.
    """
    start = min(last.lines[:SAMPLED_CODE_LINES], key=lambda line: line.left)
    columns = (min(line.left for line in block.lines) - start.left) / start.character_width
    is_on_grid = 0 < columns < MAX_CODE_INDENT and abs(columns - round(columns)) < 0.1
    indent = " " * round(columns) if is_on_grid else ""
    last.rows += [indent + row if row else row for row in block.rows]


def _repeat_header(last: Table, table: Table) -> None:
    header = last.rows[0]
    first_row = table.rows[0]
    if len(header) != len(first_row) or _texts(header) == _texts(first_row):
        return
    has_own_header = all(line.is_bold for cell in first_row for line in cell)
    if not has_own_header:
        table.rows.insert(0, header)


def _texts(row: list[list[Line]]) -> list[str]:
    return [" ".join(line.text for line in cell) for cell in row]
