"""Read Markdown as people write it: GitHub's, with front matter, math, and documentation tools' admonitions."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.gfm import gfm_plugin

from ripperoni_scrapy.formats.draft import Draft, formula
from ripperoni_scrapy.formats.mdx import without_components
from ripperoni_scrapy.formats.metadata import stated_metadata

_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n(?=(?:\s|#.*+)*+[\w-]+ *[:=])((?:.*\n)*?)\1[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"^(\w+) *[:=] *(?:[|>][+-]?)?(.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE)
# This pattern matches without a bullet too, or the search would start again at each of many blank lines.
_LINE_BREAK = re.compile(r"\n\s*(?P<bullet>- )?")
_QUOTED = re.compile(r"""(["'])(.*)\1(?: +#.*)?""", re.DOTALL)
_TAG = re.compile(r"<(?=/?([a-zA-Z][^\s/>]*+))")
_VOID = ("br", "hr", "img", "input", "source", "track", "wbr", "col")
_LEFT_OPEN = ("p", "li", "dt", "dd", "td", "th", "tr")
_MAX_NESTING = 100


def read_markdown(text: str) -> Draft:
    fields = []
    if front_matter := _FRONT_MATTER.match(text):
        fields = _FIELD.findall(front_matter[2])
        text = text[front_matter.end() :]
    environment: dict[str, Any] = {}
    tokens = _parser().parse(without_components(text), environment)
    _escape_stray_tags(_html_tokens(tokens))
    html = _parser().renderer.render(tokens, _parser().options, environment)
    return Draft([html], stated_metadata((name, _unquoted(value)) for name, value in fields))


def _html_tokens(tokens: list[Token]) -> list[Token]:
    found = []
    for token in tokens:
        parts = token.children or [token]
        found += [part for part in parts if part.type.startswith("html")]
    return found


def _unquoted(value: str) -> str:
    value = _LINE_BREAK.sub(lambda found: "," if found["bullet"] else found[0], value).strip()
    quoted = _QUOTED.fullmatch(value)
    if quoted:
        return quoted[2].replace('\\"', '"')
    without_comment, _, _ = value.partition(" #")
    return without_comment


def _escape_stray_tags(raw: list[Token]) -> None:
    """Escape the tags that are never closed, such as `List<String>` in a sentence, so that they swallow no text."""
    closed = {name.lower() for token in raw for name in re.findall(r"</([\w.-]+)", token.content)}
    markup = closed.union(_VOID, _LEFT_OPEN)
    for token in raw:
        content = re.sub(r"<(iframe|video|audio|a)(\s[^<>]*)/>", r"<\1\2></\1>", token.content)
        known = markup | {"iframe", "video", "audio", "a"} if content != token.content else markup
        token.content = _TAG.sub(partial(_bracket_for, known), content)


def _bracket_for(markup: set[str], tag: re.Match[str]) -> str:
    return "<" if tag[1].lower() in markup else "&lt;"


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    parser.use(gfm_plugin).use(admon_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    parser.disable("gfm_autolink", ignoreInvalid=True)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _render_formula)
    return parser


def _render_formula(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return formula(tokens[index].content, display=tokens[index].type == "math_block")
