"""Turn the marks in a serializer's output into Markdown."""

import re

from ripperoni_scrapy.html.markdown import marks
from ripperoni_scrapy.html.markdown.delimiters import spell_emphasis
from ripperoni_scrapy.html.markdown.marks import CELL_BREAK, MASKS, NOTE, SYMBOL, SYMBOL_IN_FENCE

_NEWLINE = MASKS["\n"]
_CELL_BREAKS = re.compile(f"{CELL_BREAK}[{CELL_BREAK} ]*")
_NOTE = re.compile(rf"^{NOTE}([^{NOTE}\n]+){NOTE}\n++(.*?)(?:(?<!\n)\n++)?{NOTE}{NOTE}$", re.MULTILINE | re.DOTALL)
_ALERT_GAP = re.compile(rf"({MASKS['[']}{MASKS['!']}[A-Z]+{MASKS[']']}\n)[ >]*>\n(?=[ >]*> (?:[^\W\d]|\*\*))")
_SYMBOL = re.compile(f"{SYMBOL}([0-9]+){SYMBOL} ?")


def finish(markdown: str) -> tuple[str, dict[int, int]]:
    """Return the final Markdown, and the line on which each numbered symbol starts."""
    if CELL_BREAK in markdown:
        markdown = _CELL_BREAKS.sub(CELL_BREAK, markdown).replace(f" {CELL_BREAK}", CELL_BREAK)
        markdown = markdown.replace(f"|{CELL_BREAK}", "| ").replace(f"{CELL_BREAK}|", " |")
    markdown = spell_emphasis(markdown).replace(CELL_BREAK, "<br>")
    if NOTE in markdown:
        markdown = _NOTE.sub(_define_note, markdown).replace(NOTE, "")
        markdown = markdown.replace(f"{MASKS[']']}(", f"{MASKS[']']}\\(")  # or a reference would start a link
    if MASKS["!"] in markdown:
        markdown = _ALERT_GAP.sub(r"\1", markdown)
    if _NEWLINE in markdown:
        markdown = "\n".join(_unfold(line) if _NEWLINE in line else line for line in markdown.split("\n"))
    for character, mask in MASKS.items():
        markdown = markdown.replace(mask, character)
    return _take_symbol_lines(_strip_thematic_breaks(markdown.strip("\n")))


def _strip_thematic_breaks(markdown: str) -> str:
    """Return the Markdown without thematic breaks at its ends.

    There they separate the content from nothing, and one at the start would open front matter.
    """
    if not (markdown.startswith("---") or markdown.endswith("---")):
        return markdown
    lines = markdown.split("\n")
    kept = [number for number, line in enumerate(lines) if line not in ("", "---")]
    return "\n".join(lines[kept[0] : kept[-1] + 1]) if kept else ""


def _define_note(match: re.Match[str]) -> str:
    """Return the GFM definition of a footnote that `_NOTE` has matched."""
    label, body = match.groups()
    first, *rest = body.split("\n")
    indented = [f"    {line}" if line else "" for line in rest]
    return "\n".join((f"[^{label}]: {first}".rstrip(), *indented))


def _unfold(line: str) -> str:
    """Restore the newlines of verbatim text, and indent or quote each new line like the first."""
    start = marks.ANY.search(line)
    prefix = re.sub(r"[^>]", " ", line[: start.start() if start else 0])
    return line.replace(_NEWLINE, f"\n{prefix}")


def _take_symbol_lines(markdown: str) -> tuple[str, dict[int, int]]:
    """Return the Markdown without the symbols' marks, and the line on which each number first stood."""
    pieces = _SYMBOL.split(markdown.replace(SYMBOL_IN_FENCE, SYMBOL))
    texts = pieces[::2]
    numbers = pieces[1::2]
    lines: dict[int, int] = {}
    line = 1
    for text, number in zip(texts, numbers, strict=False):
        line += text.count("\n")
        lines.setdefault(int(number), line)
    return "".join(texts), lines
