"""The inline syntax of the Markdown that we write, and the ways to strip it.

Patterns elsewhere are built from the pieces here. Each piece is valid with and without `re.VERBOSE`. We percent-encode
the parentheses in a link's target, so the search for its end can give up at the next one.
"""

import re

CODE = r"`(?<!(?<!\\)``)(?P<ticks>`*+)(?P<code>(?:[^`]++|`++)+?)(?<!`)`(?P=ticks)(?!`)"
"""This matches a code span or a fenced block. A backtick in text is always escaped, so a run opens as a whole."""
TARGET = r"[^()\x00-\x20]*+"
"""This matches what stands between the parentheses of a link or an image."""
_ESCAPE = r"\\(?P<escaped>.)"
_EMPHASIS = r"\*+(?!\ )|(?<!\ )\*+|~~|(?<![^\W_])_|_(?![^\W_])"

_LINK_END = re.compile(rf"\]\(({TARGET})\)")
_HEADING_MARKUP = re.compile(rf"{CODE}|{_ESCAPE}|!\[(?:\\.|(?!!\[)[^\]])*+\]\([^()]*+\)|\]\([^()]*+\)|\[|{_EMPHASIS}")
_LINE_MARKUP = re.compile(
    rf"""(?=[`\\!\[<*~_|$])(?: {CODE} | {_ESCAPE} | (?<![\w$])\$[^\s$][^$\n]*(?<!\s)(?P<math>\$)(?!\w)
      | !?\[(?P<label>(?:\\.|`[^`\n]*`|!?\[[^\[\]\n]*\](?:\({TARGET}\))?|[^\[\]\n])*+)\]\({TARGET}\)
      | \[\^[^\[\]\n]++\] | <https?:[^<>\s]*+> | <a\ id="[^"]*"></a> | (?P<gap><br>)
      | {_EMPHASIS} )""",
    re.VERBOSE,
)


def without_targets(markdown: str) -> str:
    """Remove the targets of links and images, and leave all other markup. For speed, code is not spared."""
    return _LINK_END.sub("]", markdown)


def split_targets(markdown: str) -> tuple[str, list[str]]:
    """Return the text as `without_targets` leaves it, and the targets in their order."""
    pieces = _LINK_END.split(markdown)
    texts, targets = pieces[::2], pieces[1::2]
    return "]".join(texts), targets


def heading_text(markdown: str) -> str:
    """Return the text that a heading renders as, which its anchor is made from. An image adds none."""
    last_link = markdown.rfind("](")

    def rendered(markup: re.Match[str]) -> str:
        if markup[0] == "[" and markup.start() > last_link:
            return "["  # it opens no link
        return (markup["code"] or markup["escaped"] or "").strip()

    return _HEADING_MARKUP.sub(rendered, markdown).strip()


def line_text(markdown: str) -> str:
    """Return the words of a line or a table's cell. Formulas stay as they are, and an image gives its alt text."""
    return _LINE_MARKUP.sub(_words_of, markdown).strip()


def _words_of(markup: re.Match[str]) -> str:
    if markup["label"]:
        return line_text(markup["label"])
    if markup["math"]:
        return markup[0]
    if markup["gap"]:
        return " "
    return (markup["code"] or markup["escaped"] or "").strip()
