"""What a class means for the text, by the page's style sheets or by convention, is copied into `style`."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import classes_of, parent_of
from ripperoni_scrapy.html.markdown.tree import Tree

# The search gives up at the next `font-family`, where it starts anew, so that no text is read twice.
MONOSPACE = re.compile(
    r"font-family\s*:(?:(?!font-family\s*:)[^;])*?(?:mono(?:space|\b)|courier|consolas|menlo|monaco)", re.IGNORECASE
)
KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.IGNORECASE)

_CONVENTIONS = {
    "font-weight:bold": (
        "bold font-bold font-semibold font-extrabold font-black fw-bold fw-bolder fw-semibold font-weight-bold"
        " text-bold has-text-weight-bold ltx_font_bold"
    ),
    "font-style:italic": "italic italics fst-italic font-italic text-italic is-italic ltx_font_italic",
    "text-decoration:line-through": "line-through text-decoration-line-through strikethrough strike",
    "font-family:monospace": "font-mono font-monospace text-monospace monospace ltx_font_typewriter",
    "white-space:pre-wrap": (
        "whitespace-pre whitespace-pre-wrap whitespace-pre-line whitespace-break-spaces pre-wrap pre-line text-pre-wrap"
    ),
    "user-select:none": "select-none user-select-none unselectable",
    "display:block": "block d-block",
    "list-style:lower-alpha": "loweralpha lower-alpha lower-latin list-alpha list-[lower-alpha]",
    "list-style:upper-alpha": "upperalpha upper-alpha upper-latin list-[upper-alpha]",
    "list-style:lower-roman": "lowerroman lower-roman list-roman list-[lower-roman]",
    "list-style:upper-roman": "upperroman upper-roman list-[upper-roman]",
}
_BY_CONVENTION = {name: style for style, names in _CONVENTIONS.items() for name in names.split()}
_DECLARATION = re.compile(
    r"(?<![\w-])(font-(?:weight|style|family)|white-space|text-decoration|vertical-align|list-style|user-select)"
    r"(?:-type|-line)?\s*:([^;]*)"
)
_PROPERTY = re.compile("-(?:weight|style|family|space|decoration|select)|vertical-")  # a quick first look
_MEANINGFUL = re.compile(
    r"weight:\s*(?:bold|[6-9]00)|italic|line-through|space:\s*(?:pre|break)|align:\s*su[bp]"
    r"|er-(?:alpha|latin|roman)|mono|courier|consolas|select:\s*none|display:block",
    re.IGNORECASE,
)
_CLASS_SELECTOR = re.compile(r"\s*([a-z]*)\.([\w-]+)\s*")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_LONGEST_SHEETS = 30_000  # an exported document's sheet is short; a theme's is long, and about layout
_MOST_CLASSES = 100
_ANY_TAG = ""
_STYLED = ":is(span, font, p, div, code, ol){}"


def normalize(tree: Tree) -> None:
    by_class = {name: {_ANY_TAG: _BY_CONVENTION[name]} for name in tree.class_names.intersection(_BY_CONVENTION)}
    for tag, name, style in _class_rules(tree):
        styles = by_class.setdefault(name, {})
        styles[tag] = f"{styles.get(tag, '')};{style}"
    meaningful = [name for name, styles in by_class.items() if _MEANINGFUL.search(";".join(styles.values()))]
    for element in tree.with_class(sorted(meaningful)[:_MOST_CLASSES], template=_STYLED):
        known = [by_class[name] for name in classes_of(element) if name in by_class]
        found = [styles.get(tag) for tag in (_ANY_TAG, element.tag) for styles in known]
        element.attrs["style"] = _cascade(";".join(filter(None, (*found, element.attr("style")))))


def _cascade(style: str) -> str:
    """Return the style with only the last value of each property."""
    by_property = {part.partition(":")[0].strip(): part for part in style.split(";") if part}
    return ";".join(by_property.values())


def _class_rules(tree: Tree) -> list[tuple[str, str, str]]:
    """Return the tag, class and declarations of each CSS rule that selects by one class, outside any media query."""
    rules = []
    budget = _LONGEST_SHEETS
    for sheet in tree.style_sheets:
        if sheet.attr("id") or sheet.attr("media") == "print":  # a plug-in's or a theme's
            continue
        text = sheet.text
        budget -= len(text)
        if budget < 0:
            break
        depth = 0
        for rule in _COMMENT.sub("", text).split("}"):
            opened = rule.count("{")
            if not depth and opened == 1 and _PROPERTY.search(rule):
                rules += _parse_rule(rule, tree)
            depth = max(0, depth + opened - 1)
    return rules


def _parse_rule(rule: str, tree: Tree) -> list[tuple[str, str, str]]:
    """Return the tag, class and declarations for each selector of a CSS rule that names one of the page's classes."""
    prelude, _, body = rule.partition("{")
    _, _, selectors = prelude.rpartition(";")  # statements such as @import may come first
    found = []
    for selector in selectors.split(","):
        match = _CLASS_SELECTOR.fullmatch(selector)
        if not match:
            continue
        tag, name = match.groups()
        if name in tree.class_names:
            declarations = ";".join(map(":".join, _DECLARATION.findall(body)))
            found.append((tag, name, declarations))
    return found


def keep_lines(tree: Tree) -> None:
    """Turn the newlines of prose into breaks, where a style makes them show."""
    for element in tree.select("[style*=white-space i]:not(pre, code, pre *, code *)"):
        style = element.attr("style") or ""
        element.attrs["style"] = KEEPS_LINES.sub("", style)  # or the serializer would take the prose for code
        if not KEEPS_LINES.search(style) or "\n" not in element.text:
            continue
        for node in [node for node in element.descendants if type(node) is Text and "\n" in node.data]:
            parent = parent_of(node)
            if parent and not parent.closest("pre, code") and not parent.matches("table, thead, tbody, tr, ul, ol"):
                first, *rest = node.data.split("\n")
                node.replace_with(Text(first), *(part for line in rest for part in (Element("br"), Text(line))))
