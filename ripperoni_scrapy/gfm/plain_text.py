"""Reduce the Markdown that we write to its words, without addresses and markup."""

import re

from ripperoni_scrapy.gfm.blocks import PREFIX, blocks_of
from ripperoni_scrapy.gfm.inline import line_text

_LINE_START = re.compile(rf"^{PREFIX}(?:\#{{1,6}}\ |\[[ x]\]\ |\[![A-Z]+\]$|---$)?", re.MULTILINE)
_CELL_SEPARATOR = re.compile(r"(?<!\\)\|")


def plain_text(markdown: str) -> str:
    """Return the text without markup. Code and formulas stay as they are, and tabs separate a table's cells."""
    paragraphs = (_text_of(markdown[block.start : block.end], block.kind) for block in blocks_of(markdown))
    return "\n\n".join(filter(None, paragraphs))


def _text_of(block: str, kind: str) -> str:
    if kind == "fence":
        opening, *code, _closing = block.split("\n")
        indent = opening.index("`")
        return "\n".join(line[indent:] for line in code)
    lines = _LINE_START.sub("", block).split("\n")
    if kind == "table":
        header, _delimiters, *body = lines
        rows = (_CELL_SEPARATOR.split(line)[1:-1] for line in (header, *body))
        lines = ["\t".join(line_text(cell.replace("\\|", "|")) for cell in cells) for cells in rows]
    elif lines[0] != "$$":
        lines = list(map(line_text, lines))
    return "\n".join(line for line in lines if line.strip())
