"""Markdown as people write it: GitHub's, with front matter, math, and the admonitions of documentation tools."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.gfm import gfm_plugin

from ripperoni_scrapy.convert.documents.draft import Draft, formula, stated_metadata

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=\s*(?:#.*\s*)?[\w-]+ *[:=])(.*?\n)\1[ \t]*$", re.DOTALL | re.MULTILINE
)
_FIELD = re.compile(r"^(\w+) *[:=] *(?![|>])(.*(?:\n *- .*)*)", re.MULTILINE)
_MOST_NESTING = 100


def read_markdown(text: str) -> Draft:
    front_matter = _FRONT_MATTER.match(text)
    if front_matter is None:
        return Draft([_parser().render(text)])
    fields = ((name, re.sub(r"\n *- ", ",", value).strip("\"' ")) for name, value in _FIELD.findall(front_matter[2]))
    return Draft([_parser().render(text[front_matter.end() :])], stated_metadata(fields))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_NESTING})
    parser.use(gfm_plugin).use(admon_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    parser.disable("gfm_autolink", ignoreInvalid=True)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _render_formula)
    return parser


def _render_formula(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    return formula(tokens[index].content, display=tokens[index].type == "math_block")
