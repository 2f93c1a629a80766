"""The words of the Markdown that we write, without its addresses and markup."""

from __future__ import annotations

import re

from ripperoni_scrapy.convert.markdown_blocks import CODE, PREFIX, blocks_of

_LINE_START = re.compile(
    rf"^{PREFIX}(?:\#{{1,6}}\ |\[[ x]\]\ |\[![A-Z]+\]$|---$|\$\$$|\|(?:\ :?---:?\ \|)+$)?", re.MULTILINE
)
_INLINE = re.compile(
    rf"""(?=[`\\!\[<*~_|$])(?: {CODE} | \\(?P<escaped>.) | (?<![\w$])\$(?P<math>[^\s$][^$\n]*(?<!\s))\$(?!\w)
      | !?\[(?P<label>(?:\\.|`[^`\n]*`|!?\[[^\[\]\n]*\](?:\([^)\s]*\))?|[^\[\]\n])*+)\]\([^)\s]*\)
      | \[\^[^\]\n]+\] | <https?:[^>\s]*> | <a\ id="[^"]*"></a> | (?P<gap><br>)
      | \*+(?!\ ) | (?<!\ )\*+ | ~~ | (?<![^\W_])_ | _(?![^\W_]) )""",
    re.VERBOSE,
)
_CELL_WALL = re.compile(r"(?:^| )\|(?: |$)", re.MULTILINE)


def plain_text(markdown: str) -> str:
    """Code keeps its lines, and a table's cells are parted by tabs."""
    paragraphs = []
    for block in blocks_of(markdown):
        text = markdown[block.start : block.end]
        if block.kind == "fence":
            opening, *lines, _ = text.split("\n")
            paragraphs.append("\n".join(line[opening.index("`") :] for line in lines))
            continue
        text = _LINE_START.sub("", text)
        if block.kind == "table":
            text = _CELL_WALL.sub("\t", text)
        stripped = (line.strip() for line in _INLINE.sub(_words_of, text).split("\n"))
        paragraphs.append("\n".join(filter(None, stripped)))
    return "\n\n".join(filter(None, paragraphs))


def _words_of(part: re.Match[str]) -> str:
    if part["label"]:
        return _INLINE.sub(_words_of, part["label"])
    return " " if part["gap"] else (part["code"] or part["escaped"] or part["math"] or "").strip()
