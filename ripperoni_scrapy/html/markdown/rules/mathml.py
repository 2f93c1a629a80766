"""Translate presentation MathML to TeX, for formulas that do not carry their source."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.elements import child_elements, words_of

# Each tag has the number of children that it takes, and the TeX to put them in.
_TEMPLATES = {
    "mfrac": (2, r"\frac{{{0}}}{{{1}}}"),
    "mroot": (2, r"\sqrt[{1}]{{{0}}}"),
    "msup": (2, "{0}^{{{1}}}"),
    "msub": (2, "{0}_{{{1}}}"),
    "msubsup": (3, "{0}_{{{1}}}^{{{2}}}"),
    "munder": (2, r"\underset{{{1}}}{{{0}}}"),
    "mover": (2, r"\overset{{{1}}}{{{0}}}"),
    "munderover": (3, "{0}_{{{1}}}^{{{2}}}"),
}
_FUNCTIONS = frozenset(("sin", "cos", "tan", "cot", "log", "ln", "exp", "lim", "min", "max", "det", "sup", "inf"))
_SPELLINGS = str.maketrans(
    {"\u2212": "-", "\\": r"\backslash ", **dict.fromkeys("\u2061\u2062\u2063\u2064", "")}
    | {special: "\\" + special for special in "{}%#&$_"}
)
_MAX_DEPTH = 100


def to_tex(element: Element, depth: int = 0) -> str:
    tag = element.tag
    children = child_elements(element)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not children or depth > _MAX_DEPTH:
        text = words_of(element).translate(_SPELLINGS)
        if text in _FUNCTIONS:
            return f"\\{text} "
        return rf"\text{{{text}}}" if tag == "mtext" and text else text
    parts = [to_tex(child, depth + 1) for child in children]
    arity, template = _TEMPLATES.get(tag, (0, ""))
    if arity == len(parts):
        if template.startswith("{0}") and not re.fullmatch(r".|\d+|\\\w+ ", parts[0]):
            parts[0] = f"{{{parts[0]}}}"
        return re.sub(r"([_^])\{(\w)\}$", r"\1\2", template.format(*parts))
    match tag:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return f"{element.attr('open', '(')}{','.join(parts)}{element.attr('close', ')')}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return " & ".join(parts)
    return "".join(parts)
