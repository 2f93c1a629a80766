"""Read Markdown as people write it: GitHub's, with front matter, math, and documentation tools' admonitions."""

import re
from collections.abc import Sequence
from functools import cache, partial
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.gfm import gfm_plugin

from ripperoni_scrapy.formats.draft import Draft, formula
from ripperoni_scrapy.formats.mdx import without_components
from ripperoni_scrapy.formats.metadata import stated_metadata

_FRONT_MATTER = re.compile(
    r"""\s*+(---|\+\+\+)[ \t]*\n(?=(?:\s|#.*+)*+["']?[\w.-]++["']? *[:=])((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*$""",
    re.MULTILINE,
)
_FIELD = re.compile(r"^(\w+) *[:=] *(?:[|>][+-]?)?(.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE)
# This pattern matches without a bullet too, or the search would start again at each of many blank lines.
_LINE_BREAK = re.compile(r"\n\s*(?P<bullet>- )?")
_QUOTED = re.compile(r"""(["'])(.*)\1(?: +#.*)?""", re.DOTALL)
_ESCAPED_NOTE = re.compile(r"^\\\[\^([\w-]{1,40})\]:", re.MULTILINE)
_ESCAPED_CITATION = re.compile(r"\\\[\^([\w-]{1,40})\]")
_ESCAPED_TASK = re.compile(r"^( {0,40}[-*+] )\\(\[[ xX]\] )", re.MULTILINE)
_FENCE_TITLE = re.compile(r"""\[([^\[\]]{1,200})\]|\b(?:title|filename|tab)=["']([^"']{1,200})["']""")
_TAG = re.compile(r"<(?=/?([a-zA-Z][^\s/>]*+))")
_VOID = ("br", "hr", "img", "input", "source", "track", "wbr", "col")
_LEFT_OPEN = ("p", "li", "dt", "dd", "td", "th", "tr")
_MAX_NESTING = 100


def read_markdown(text: str) -> Draft:
    fields = []
    if front_matter := _FRONT_MATTER.match(text):
        fields = _FIELD.findall(front_matter[2])
        text = text[front_matter.end() :]
    html = html_of(without_components(_unescaped(text)))
    return Draft([html], stated_metadata((name, _unquoted(value)) for name, value in fields))


def html_of(markdown: str) -> str:
    environment: dict[str, Any] = {}
    tokens = _parser().parse(markdown, environment)
    _escape_stray_tags(_html_tokens(tokens))
    for token in tokens:
        if token.type == "fence":
            token.info, token.meta["title"] = _language_and_title(token.info)
    html: str = _parser().renderer.render(tokens, _parser().options, environment)
    return html


def _unescaped(text: str) -> str:
    """Undo the escapes of a tool that has written the file out with no knowledge of footnotes and task lists."""
    notes = set(_ESCAPED_NOTE.findall(text))
    text = _ESCAPED_CITATION.sub(lambda cited: cited[0][1:] if cited[1] in notes else cited[0], text)
    return _ESCAPED_TASK.sub(r"\1\2", text)


def _language_and_title(info: str) -> tuple[str, str]:
    """Read a fence's line, such as `sh [npm]`, `js title="a.js"` or `py:line-numbers {4}`."""
    title = _FENCE_TITLE.search(info)
    language = re.split(r"[\s:{,\[]", info.strip(), maxsplit=1)[0]
    return "" if "=" in language else language, next(filter(None, title.groups()), "") if title else ""


def _render_fence(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    title = tokens[index].meta.get("title")
    block: str = RendererHTML.fence(renderer, tokens, index, options, env)
    return f"<p><strong>{escape(title)}</strong></p>{block}" if title else block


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
    parser.add_render_rule("fence", _render_fence)
    return parser


def _render_formula(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    tex = tokens[index].content.replace("\\_{", "_{")  # the same tools escape a subscript
    return formula(tex, display=tokens[index].type == "math_block")
