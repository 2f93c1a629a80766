"""Read back the block structure of the Markdown that we write."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

CODE = r"`(?<!(?<!\\)``)(?P<ticks>`*+)(?P<code>(?:[^`]++|`++)+?)(?<!`)`(?P=ticks)(?!`)"
"""A code span or a fenced block. A backtick in text is always escaped, so a run of them opens as a whole."""

PREFIX = r"(?:[ >]|(?:[-*]|\d+[.)]|\[\^[^\]\n]+\]:)[ ])*+"  # of quotes, list items and footnotes
_BLOCK = re.compile(
    rf"""^(?P<fence>{PREFIX}(?P<ticks>`{{3,}})[^`\n]*\n(?:.*\n)*?[ >]*(?P=ticks)$)
        |^(?P<heading>{PREFIX}\#{{1,6}}\ .*)
        |^(?P<table>{PREFIX}\|.*\n[ >]*\|\ ---.*(?:\n[ >]*\|.*)*)
        |^(?P<text>(?![ >]*$).+(?:\n(?![ >]*$|{PREFIX}(?:```[^`\n]*$|\#{{1,6}}\ )).+)*)""",
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(rf"{PREFIX}(#+) (.*)")
# We percent-encode the parentheses in a link's target, so the search for its end can give up at the next one.
_INLINE = re.compile(
    rf"{CODE}|\\(?P<escaped>.)|!\[(?:\\.|(?!!\[)[^\]])*+\]\([^()]*+\)|\]\([^()]*+\)|\["
    r"|\*+(?! )|(?<! )\*+|~~|(?<![^\W_])_|_(?![^\W_])"
)


class Block(NamedTuple):
    kind: Literal["fence", "heading", "table", "text"]
    line: int
    start: int
    end: int


def blocks_of(markdown: str) -> Iterator[Block]:
    line, counted = 1, 0
    for match in _BLOCK.finditer(markdown):
        line += markdown.count("\n", counted, match.start())
        counted = match.start()
        yield Block(match.lastgroup, line, counted, match.end())  # type: ignore[arg-type]


def read_heading(line: str) -> tuple[int, str]:
    """A heading's level, and the text that it renders as."""
    match = _HEADING.match(line)
    assert match
    last_link = match[2].rfind("](")

    def rendered(part: re.Match[str]) -> str:
        if part[0] == "[" and part.start() > last_link:
            return "["  # it opens no link
        return (part["code"] or part["escaped"] or "").strip()

    return len(match[1]), _INLINE.sub(rendered, match[2]).strip()
