"""Write the blocks of a page as HTML."""

from html import escape
from itertools import groupby

from ripperoni_scrapy.formats.pdf.layout import Block, Code, Heading, Line, Paragraph, Span, Table
from ripperoni_scrapy.formats.pdf.wrapping import Unwrapper

MAX_LIST_DEPTH = 8
MAX_HEADING_LEVEL = 6
# A block that belongs to a list item is indented by between these lengths, in ems.
MIN_NESTED_INDENT = 0.7
MAX_NESTED_INDENT = 8


class HtmlWriter:
    def __init__(self, unwrapper: Unwrapper) -> None:
        self._unwrapper = unwrapper

    def page(self, blocks: list[Block]) -> str:
        return "".join(self._blocks(blocks, depth=0))

    def _blocks(self, blocks: list[Block], depth: int) -> list[str]:
        """Return the pieces of the blocks' HTML. A list item holds the blocks after it that are indented under it."""
        pieces = []
        open_list = ""
        index = 0
        while index < len(blocks):
            block = blocks[index]
            index += 1
            tag = _list_tag(block)
            if open_list and tag != open_list:
                pieces.append(f"</{open_list}>")
            if isinstance(block, Paragraph) and block.marker:
                if tag != open_list:
                    pieces.append(f'<ol start="{_number_of(block.marker)}">' if tag == "ol" else "<ul>")
                start = index
                while index < len(blocks) and depth < MAX_LIST_DEPTH and _is_under(block, blocks[index]):
                    index += 1
                pieces += ["<li>", self._inline(block.lines), *self._blocks(blocks[start:index], depth + 1), "</li>"]
                if tag == "ol" and index < len(blocks) and not _is_next_in_count(block, blocks[index]):
                    pieces.append("</ol>")
                    tag = ""
            else:
                pieces.append(self._block(block))
            open_list = tag
        return [*pieces, f"</{open_list}>"] if open_list else pieces

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                tag = f"h{min(block.level, MAX_HEADING_LEVEL)}"
                return f"<{tag}>{self._inline(block.lines, emphasis=False)}</{tag}>"
            case Code():
                code = escape("\n".join(block.rows), quote=False)
                return f"<pre>{code}</pre>"
            case Table():
                header, *body = block.rows
                rows = [self._row(header, "th"), *(self._row(row, "td") for row in body)]
                return f"<table>{''.join(rows)}</table>"
            case Paragraph():
                return f"<p>{self._inline(block.lines)}</p>"

    def _row(self, row: list[list[Line]], tag: str) -> str:
        cells = (self._inline(lines, emphasis=tag == "td") if lines else "" for lines in row)
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

    def _inline(self, lines: list[Line], *, emphasis: bool = True) -> str:
        pieces = []
        for url, linked in groupby(self._unwrapper.spans(lines), key=lambda span: span.url):
            html = ""
            for tag, spans in groupby(linked, key=lambda span: _inline_tag(span, emphasis=emphasis)):
                text = escape("".join(span.text for span in spans), quote=False)
                styles_words = tag and any(map(str.isalnum, text))
                if tag == "code" or styles_words:
                    text = _wrapped(text, f"<{tag}>", f"</{tag}>")
                html += text
            pieces.append(_wrapped(html, f'<a href="{escape(url)}">', "</a>") if url else html)
        return " ".join("".join(pieces).split())


def _inline_tag(span: Span, *, emphasis: bool) -> str:
    if span.struck:
        return "del"
    if span.raised:
        return "sup"
    if span.font.monospaced:
        is_address = span.url is not None and span.text.strip() in span.url
        return "" if is_address else "code"
    if emphasis and span.font.bold:
        return "strong"
    return "em" if emphasis and span.font.italic else ""


def _wrapped(html: str, opening: str, closing: str) -> str:
    """Wrap HTML in a pair of tags, and leave the space that ends it outside."""
    inner = html.rstrip()
    return f"{opening}{inner}{closing}{html[len(inner) :]}" if inner else html


def _list_tag(block: Block) -> str:
    if not isinstance(block, Paragraph) or block.marker is None:
        return ""
    return "ol" if block.marker[0].isdigit() else "ul"


def _is_next_in_count(item: Paragraph, block: Block) -> bool:
    """Return whether a block has the next number. Markdown renumbers a list, so a skip or a restart needs a new one."""
    if not isinstance(block, Paragraph) or _list_tag(block) != "ol" or not item.marker or not block.marker:
        return False
    return _number_of(block.marker) == _number_of(item.marker) + 1


def _number_of(marker: str) -> int:
    return int(marker.rstrip(".)"))


def _is_under(item: Paragraph, block: Block) -> bool:
    if isinstance(block, Heading | Table) or not item.indent:
        return False
    first = block.lines[0]
    left = min(line.left for line in block.lines[:2])  # the first line of any paragraph may be indented
    if isinstance(block, Paragraph) and block.marker:
        left = block.indent
    return first.size * MIN_NESTED_INDENT < left - item.indent < first.size * MAX_NESTED_INDENT
