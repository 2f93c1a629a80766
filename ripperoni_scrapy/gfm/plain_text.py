"""The words of the Markdown that we write, without its addresses and markup."""

import re

from ripperoni_scrapy.gfm.blocks import CODE, PREFIX, blocks_of

_LINE_START = re.compile(rf"^{PREFIX}(?:\#{{1,6}}\ |\[[ x]\]\ |\[![A-Z]+\]$|---$)?", re.MULTILINE)
_INLINE = re.compile(
    rf"""(?=[`\\!\[<*~_|$])(?: {CODE} | \\(?P<escaped>.) | (?<![\w$])\$[^\s$][^$\n]*(?<!\s)(?P<math>\$)(?!\w)
      | !?\[(?P<label>(?:\\.|`[^`\n]*`|!?\[[^\[\]\n]*\](?:\([^()\s]*+\))?|[^\[\]\n])*+)\]\([^()\s]*+\)
      | \[\^[^\[\]\n]++\] | <https?:[^<>\s]*+> | <a\ id="[^"]*"></a> | (?P<gap><br>)
      | \*+(?!\ ) | (?<!\ )\*+ | ~~ | (?<![^\W_])_ | _(?![^\W_]) )""",
    re.VERBOSE,
)
_CELL_WALL = re.compile(r"(?<!\\)\|")


def plain_text(markdown: str) -> str:
    """Code and formulas stay as they are, and a table's cells are parted by tabs."""
    paragraphs = (_text_of(markdown[block.start : block.end], block.kind) for block in blocks_of(markdown))
    return "\n\n".join(filter(None, paragraphs))


def _text_of(block: str, kind: str) -> str:
    if kind == "fence":
        opening, *code, _ = block.split("\n")
        return "\n".join(line[opening.index("`") :] for line in code)
    lines = _LINE_START.sub("", block).split("\n")
    if kind == "table":
        rows = (_CELL_WALL.split(line)[1:-1] for line in (lines[0], *lines[2:]))
        lines = ["\t".join(_words_in(cell.replace("\\|", "|")) for cell in cells) for cells in rows]
    elif lines[0] != "$$":
        lines = list(map(_words_in, lines))
    return "\n".join(line for line in lines if line.strip())


def _words_in(line: str) -> str:
    return _INLINE.sub(_words_of, line).strip()


def _words_of(part: re.Match[str]) -> str:
    if part["label"]:
        return _words_in(part["label"])
    if part["math"]:
        return part[0]
    return " " if part["gap"] else (part["code"] or part["escaped"] or "").strip()
