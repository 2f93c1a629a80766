"""Find the language of a code block from the conventions of the common highlighters."""

import re
from functools import lru_cache

from turbohtml import Element

from ripperoni_scrapy.html.elements import parent_of

_NAME = r"([a-z0-9][\w+#.-]{0,29})"
_IN_CLASS = re.compile(
    rf"(?:^|\s)(?:language-|lang-|highlight-source-|highlight-text-|highlight-|mw-highlight-lang-|brush:\s*|src-|hl-(?=ipython)){_NAME}",
    re.IGNORECASE,
)
# These highlighters put the bare name beside a class of their own.
_BESIDE_MARKER = re.compile(rf"^(?:sourceCode|hljs|highlight|code|syntaxhighlighter) {_NAME}$|^{_NAME} hljs$|^(rust)\b")
_ATTRIBUTES = ("data-language", "data-lang", "data-code-language", "data-code-wrap", "data-tagsearch-lang")
_NO_LANGUAGE = frozenset(
    ("default", "none", "auto", "plain", "plaintext", "nohighlight", "undefined", "wrap", "wrapper", "container")
) | frozenset(("highlight", "notranslate", "block", "code", "hljs", "line", "nogutter", "literal-block"))
_ALIASES = {"python3": "python", "py3": "python", "html-basic": "html", "ipython3": "python"}
_WRAPPERS_SEARCHED = 3
_MOST_WRAPPER_CHILDREN = 12  # an element with more nodes than this is no wrapper of one block
_HUMAN_LANGUAGE = re.compile(r"(?!js|ts|sh|go|py|rb)[a-z]{2}(-\w+)?")
_WELL_KNOWN = frozenset(
    (
        *("bash", "sh", "shell", "zsh", "powershell", "python", "javascript", "js", "jsx", "typescript", "ts", "tsx"),
        *("json", "yaml", "toml", "xml", "html", "css", "scss", "sql", "go", "rust", "java", "kotlin", "swift", "c"),
        *("c++", "cpp", "c#", "csharp", "php", "ruby", "lua", "dart", "scala", "graphql", "dockerfile", "markdown"),
    )
)


def language_named(label: str) -> str | None:
    """Return the language that a block's label names, if it is a well-known one."""
    return label if label in _WELL_KNOWN else None


def language_of(block: Element) -> str | None:
    """Return the language that is declared in a code block, on it, or on one of its wrappers."""
    holders = [block]
    if code := block.select_one("code, table"):
        holders.insert(0, code)
    for element in holders:
        if language := _declared_on(element, lang_attribute=True):
            return language
    wrapper = parent_of(block)
    for _ in range(_WRAPPERS_SEARCHED):
        if wrapper and wrapper.tag == "td":  # beside a gutter
            wrapper = wrapper.closest("table")
        if wrapper is None or wrapper.tag not in ("div", "figure", "table") or len(wrapper) > _MOST_WRAPPER_CHILDREN:
            break
        if language := _declared_on(wrapper, lang_attribute=False):
            return language
        wrapper = parent_of(wrapper)
    return None


def _declared_on(element: Element, *, lang_attribute: bool) -> str | None:
    classes = f"{element.attr('class') or ''} {element.attr('data-syntaxhighlighter-params') or ''}".strip()
    lang = element.attr("lang") if lang_attribute else None
    return _language_in(classes, lang, *map(element.attr, _ATTRIBUTES))


@lru_cache(maxsize=256)
def _language_in(classes: str, lang: str | None, *declared: str | None) -> str | None:
    names = [*declared, *_IN_CLASS.findall(classes)]
    if match := _BESIDE_MARKER.search(classes):
        names.append(match[match.lastindex or 0])
    if lang and not _HUMAN_LANGUAGE.fullmatch(lang):
        names.append(lang)
    for name in map(str.lower, filter(None, names)):
        if re.fullmatch(_NAME, name, re.ASCII) and name not in _NO_LANGUAGE:
            return _ALIASES.get(name, name)
    return None
