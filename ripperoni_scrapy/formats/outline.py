"""List a document's symbols. It has no source lines that anyone could look up, so their lines are the Markdown's."""

from bisect import bisect_right
from typing import Any

import msgspec

from ripperoni_scrapy.gfm.anchors import heading_anchors
from ripperoni_scrapy.gfm.blocks import blocks_of, read_heading
from ripperoni_scrapy.html.symbols import Symbol


def symbols_of(markdown: str, page_lines: list[int]) -> list[dict[str, Any]]:
    anchors = heading_anchors(markdown)
    open_headings: list[tuple[int, str]] = []
    symbols = []
    for block in blocks_of(markdown):
        if block.kind not in ("heading", "fence"):
            continue
        lines = markdown[block.start : block.end].split("\n")
        level = None
        if block.kind == "heading":
            level, name = read_heading(lines[0])
            open_headings = [(outer_level, title) for outer_level, title in open_headings if outer_level < level]
        else:
            name = lines[0].rpartition("`")[2]  # the language of the code
        page = bisect_right(page_lines, block.line)
        symbol = Symbol(
            name=name or "code",
            kind="heading" if level else "module",
            level=level,
            line=block.line,
            end_line=block.line + len(lines) - 1,
            column=1,
            end_column=len(lines[-1]) + 1,
            container=" > ".join(name for _, name in open_headings) or None,
            anchor=f"page={page}" if page else anchors.get(block.line),
        )
        fields = msgspec.structs.asdict(symbol) | {"markdown_line": block.line}
        if page:
            fields["page"] = page
        symbols.append(fields)
        if level:
            open_headings.append((level, name))
    return symbols
