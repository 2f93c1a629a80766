"""Respell the components and directives of MDX and its kin as plain Markdown. Their titles and links are content."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

from markdown_it import MarkdownIt

_ATTRIBUTES = r"""(?:"[^"\n]*"|'[^'\n]*'|\{(?:[^{}]|\{[^{}]*\})*+\}|[^<>"'{}])*+"""
_COMPONENT = re.compile(rf"[ \t]*<(?P<name>[A-Z][a-z][\w.]*)(?P<attributes>\s{_ATTRIBUTES}|/)?>")
_ATTRIBUTE = re.compile(r"""\b(\w++)=["']([^"']*)["']""")
_DIRECTIVE = re.compile(r"\s*:{3,} *(?:\{?(?P<kind>[a-z][a-z-]*+)\}?+[ \[]*+(?P<title>.*?)\]?)?")
_SCRIPT = re.compile(r"""import (?>.*? from ["']).*["'];?\s*|\s*\{/\*.*\*/\}\s*""")
_HEADING_ID = re.compile(r"(?<=\S) \{#[\w-]+\}\s*$")
_ADMONITIONS = ("note", "tip", "info", "warning", "caution", "danger", "important", "callout")
_LABELS = ("title", "label", "name", "path", "query", "body", "header", "caption")
_LONGEST_TAG = 2000
_CLOSING_TAG = re.compile(r"</(?P<name>[A-Z][\w.]*)>\s*$")


def without_components(text: str) -> str:
    return "\n".join(_lines(text))


def _lines(text: str) -> Iterator[str]:
    closed = set(re.findall(r"</([A-Z][\w.]*)>", text))
    indents: list[int | None] = []  # of the content of each component that is open, once it has had a line
    fences = _Fences(text)
    position = 0
    while position < len(text):
        end = text.find("\n", position)
        if end < 0:
            end = len(text)
        line = text[position:end]
        if indents and indents[-1] is None and line.strip():
            indents[-1] = len(line) - len(line.lstrip())
        if indents and indents[-1]:
            line = re.sub(rf"^[ \t]{{1,{indents[-1]}}}", "", line)
        is_code = fences.hold(position) or line.startswith(("    ", "\t"))
        tag = None if is_code else _COMPONENT.match(text, position, position + _LONGEST_TAG)
        is_self_closing = tag is not None and tag[0].endswith("/>")
        is_closed_later = tag is not None and tag["name"] in closed
        is_component = is_self_closing or is_closed_later
        if tag and is_component:
            yield _opening(tag["name"].lower(), dict(_ATTRIBUTE.findall(tag["attributes"] or "")))
            if is_self_closing:
                yield "</div>\n"
            else:
                indents.append(None)
            position = tag.end()
            continue
        closing = _CLOSING_TAG.search(line) if indents and not fences.hold(position) else None
        position = end + 1
        if closing and f"<{closing['name']}" not in line:
            indents.pop()
            yield f"{line[: closing.start()]}\n\n</div>\n"
        elif is_code:
            yield line
        else:
            yield _without_directives(line)


class _Fences:
    """The parser says where fenced code is. It knows no HTML and no indented code here, since a component is both."""

    def __init__(self, text: str) -> None:
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        parser = MarkdownIt("commonmark", {"html": False}).disable(["code", "inline", "text_join"])
        fences = [token.map for token in parser.parse(text) if token.type == "fence" and token.map]
        self._edges = [starts[line] for fence in fences for line in fence]

    def hold(self, position: int) -> bool:
        return bisect(self._edges, position) % 2 == 1


def _opening(kind: str, attributes: dict[str, str]) -> str:
    label = next(filter(None, map(attributes.get, _LABELS)), "")
    address = attributes.get("href")
    if label and address:
        label = f"[{label}](<{address}>)"
    title = f"**{label}**" if label else ""
    if label and "type" in attributes and kind not in _ADMONITIONS:
        title += f" : `{attributes['type']}`"
    box = f' class="admonition {attributes.get("type", kind)}"' if kind in _ADMONITIONS else ""
    return f"\n<div{box}>\n\n{title}\n"


def _without_directives(line: str) -> str:
    if directive := _DIRECTIVE.fullmatch(line.rstrip()):
        if directive["kind"]:
            return _opening(directive["kind"], {"title": directive["title"]})
        return "\n</div>\n"
    if _SCRIPT.fullmatch(line):
        return ""
    return _HEADING_ID.sub("", line) if line.startswith("#") else line
