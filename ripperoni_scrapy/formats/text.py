"""Plain text. Prose is unwrapped, and whatever is laid out with spaces keeps them, as code."""

import re
from html import escape
from itertools import groupby
from textwrap import dedent

from ripperoni_scrapy.formats.draft import Draft

_GAP = re.compile(r"\n(?:[ \t]*\n)+")
_UNDERLINE = re.compile(r"\s*([=~*#-])\1{2,}\s*")
_TITLE = re.compile(r"(?:\A|(?<=\n\n))(?:\S++ ?)++\n([=~-])\1{2,}\n(?=.)")
_ITEM = re.compile(r"(?:[-*•]|(?P<number>\d{1,3})[.)]) +")
_LAID_OUT = re.compile(r"\S(?:\t| {3,})\S|[-=+|_*]{4}|[{}]$|\);$", re.MULTILINE)
_NARROWEST_PAGE, _WIDEST_PAGE = 55, 110
_SHORTEST_SENTENCE = 8


def read_text(text: str) -> Draft:
    text = _TITLE.sub(r"\g<0>\n", dedent(text.replace("\f", "\n")).strip("\n"))
    blocks = [block for block in _GAP.split(text) if block.strip()]
    levels: dict[str, int] = {}
    html = []
    for is_code, run in groupby(blocks, _is_code):
        if is_code:
            code = dedent("\n\n".join(run))
            html.append(f"<pre>{escape(code)}</pre>")
        else:
            html += (_prose(dedent(block).split("\n"), levels) for block in run)
    return Draft(["".join(html)])


def _is_code(block: str) -> bool:
    lines = block.split("\n")
    if any(map(_UNDERLINE.fullmatch, lines[:2])) and not _LAID_OUT.search(lines[0].strip("=~*#- ")):
        return False
    if _ITEM.match(block.lstrip()):
        return False
    if _LAID_OUT.search(block):
        return True
    is_sentence = len(block.split()) >= _SHORTEST_SENTENCE and block.rstrip(" \"'”)").endswith((".", ":", "?", "!"))
    return not is_sentence and any(line.startswith(("  ", "\t")) for line in lines[-1:] + lines[1:])


def _prose(lines: list[str], levels: dict[str, int]) -> str:
    """`levels` has the level of each kind of underline, in the order of their first use."""
    html = ""
    if _UNDERLINE.fullmatch(lines[0]):
        is_overline = len(lines) > 2 and _UNDERLINE.fullmatch(lines[2])
        html, lines = "" if is_overline else "<hr>", lines[1:]
    if len(lines) > 1 and (underline := _UNDERLINE.fullmatch(lines[1])):
        level = min(levels.setdefault(underline[1], len(levels) + 1), 6)
        html, lines = f"{html}<h{level}>{escape(lines[0])}</h{level}>", lines[2:]
    starts = [number for number, line in enumerate(lines) if _ITEM.match(line.lstrip())]
    if not starts or (len(starts) == 1 and starts[0] > 0):
        return f"{html}<p>{_unwrap(lines)}</p>"
    items = (lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True))
    return f"{html}<p>{_unwrap(lines[: starts[0]])}</p>{_list(list(items))}"


def _list(items: list[list[str]]) -> str:
    html = ""
    open_lists: list[tuple[int, str]] = []
    for first, *rest in items:
        indent = len(first) - len(first.lstrip())
        marker = _ITEM.match(first, indent)
        assert marker
        tag = "ol" if marker["number"] else "ul"
        while open_lists and (indent < open_lists[-1][0] or (indent == open_lists[-1][0] and tag != open_lists[-1][1])):
            html += f"</{open_lists.pop()[1]}>"
        if not open_lists or indent > open_lists[-1][0]:
            open_lists.append((indent, tag))
            html += f"<{tag}>"
        value = f' value="{marker["number"]}"' if marker["number"] else ""
        html += f"<li{value}>{_unwrap([first[marker.end() :], *rest])}"
    return html + "".join(f"</{tag}>" for _, tag in reversed(open_lists))


def _unwrap(lines: list[str]) -> str:
    """A line that ends well before the margin, or runs on far beyond it, was ended on purpose."""
    ends = (" " if _NARROWEST_PAGE <= len(line) <= _WIDEST_PAGE else "<br>" for line in lines)
    return "".join(escape(line.strip()) + end for line, end in zip(lines, ends, strict=True))
