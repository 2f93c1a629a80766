"""Read plain text. Prose is unwrapped, and whatever is laid out with spaces keeps them, as code."""

import re
from html import escape
from itertools import groupby, pairwise
from textwrap import dedent

from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.sentences import count_words, ends_sentence

_GAP = re.compile(r"\n(?:[ \t]*\n)+")
_UNDERLINE = re.compile(r"\s*([=~*#-])\1{2,}\s*")
_TITLE = re.compile(r"(?:\A|(?<=\n\n))(?:\S++ ?)++\n([=~-])\1{2,}\n(?=.)")
_ITEM = re.compile(r"(?:[-*•]|(?P<number>\d{1,3})[.)]) +")
_LAID_OUT = re.compile(r"\S(?:\t| {3,})\S|[-=+|_*]{4}|[{}]$|\);$", re.MULTILINE)
_NARROWEST_PAGE = 55
_WIDEST_PAGE = 110
_MAX_HEADING_LEVEL = 6
_SHORTEST_SENTENCE = 8


def read_text(text: str) -> Draft:
    text = dedent(text.replace("\f", "\n")).strip("\n")
    text = _TITLE.sub(r"\g<0>\n", text)  # a blank line makes each title a block of its own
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
    is_sentence = ends_sentence(block) or block.rstrip(" \"'”)").endswith(":")
    if is_sentence and count_words(block) >= _SHORTEST_SENTENCE:
        return False
    # Prose may indent its first line too, so that counts only if it is the only one.
    telling_lines = lines[1:] if len(lines) > 1 else lines
    return any(line.startswith(("  ", "\t")) for line in telling_lines)


def _prose(lines: list[str], levels: dict[str, int]) -> str:
    """Return the HTML of a block that is not code.

    `levels` has the heading level of each kind of underline, in the order of their first use, and gains new ones.
    """
    html = ""
    if _UNDERLINE.fullmatch(lines[0]):
        is_overline = len(lines) > 2 and _UNDERLINE.fullmatch(lines[2])
        if not is_overline:
            html = "<hr>"
        lines = lines[1:]
    underline = _UNDERLINE.fullmatch(lines[1]) if len(lines) > 1 else None
    if underline:
        level = min(levels.setdefault(underline[1], len(levels) + 1), _MAX_HEADING_LEVEL)
        html += f"<h{level}>{escape(lines[0])}</h{level}>"
        lines = lines[2:]
    starts = [number for number, line in enumerate(lines) if _ITEM.match(line.lstrip())]
    is_list = len(starts) > 1 or starts == [0]
    if not is_list:
        return f"{html}<p>{_unwrap(lines)}</p>"
    introduction = lines[: starts[0]]
    items = [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
    return f"{html}<p>{_unwrap(introduction)}</p>{_list(items)}"


def _list(items: list[list[str]]) -> str:
    html = ""
    open_lists: list[tuple[int, str]] = []
    for first, *rest in items:
        indent = len(first) - len(first.lstrip())
        marker = _ITEM.match(first, indent)
        assert marker
        tag = "ol" if marker["number"] else "ul"
        while open_lists:
            open_indent, open_tag = open_lists[-1]
            if open_indent < indent or open_lists[-1] == (indent, tag):
                break
            open_lists.pop()
            html += f"</{open_tag}>"
        if (indent, tag) not in open_lists:
            open_lists.append((indent, tag))
            html += f"<{tag}>"
        value = f' value="{marker["number"]}"' if marker["number"] else ""
        html += f"<li{value}>{_unwrap([first[marker.end() :], *rest])}"
    return html + "".join(f"</{tag}>" for _, tag in reversed(open_lists))


def _unwrap(lines: list[str]) -> str:
    """Join wrapped lines. One that ends well before the margin, or runs on far beyond it, was ended on purpose."""
    ends = (" " if _NARROWEST_PAGE <= len(line) <= _WIDEST_PAGE else "<br>" for line in lines)
    return "".join(escape(line.strip()) + end for line, end in zip(lines, ends, strict=True))
