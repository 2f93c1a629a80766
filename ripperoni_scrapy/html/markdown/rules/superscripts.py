"""Raised and lowered text keeps its meaning without HTML: 10⁶ never becomes 106."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.tree import Tree

_PLAIN = "0123456789+-−=()"
_LOOKALIKES = {
    "sup": str.maketrans(_PLAIN + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ"),
    "sub": str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
_HAVE_LOOKALIKES = {"sup": frozenset(_PLAIN + "n"), "sub": frozenset(_PLAIN)}
_SIGNS = {"sup": "^", "sub": "_"}
_CLEAR_AS_IT_IS = re.compile(r"st|nd|rd|th|e|er|re|ème|TM|SM|\[.*\]|\W*")


def normalize(tree: Tree) -> None:
    for element in tree.select_by_tag("span[style*=vertical-align]"):
        if match := re.search(r"vertical-align:\s*(sup|sub)", element.attr("style") or ""):
            element.tag = match[1]
    for element in reversed(list(tree.root.iter_elements(("sup", "sub", "rt")))):
        tag = element.tag
        element.tag = "span"
        if tag == "rt":
            _enclose(element, "(", ")")
        else:
            _spell(element, tag)


def _spell(element: Element, tag: str) -> None:
    """Rewrite what was a <sup> or a <sub> so that it reads right on the baseline."""
    text = words_of(element)
    if _is_reference(element, tag, text):
        if text.startswith("["):
            _enclose(element, "", "")
        else:
            _enclose(element, "[", "]")
    elif text and _HAVE_LOOKALIKES[tag].issuperset(text):
        element.text = element.text.translate(_LOOKALIKES[tag])
    elif _needs_sign(tag, text):
        if len(text) == 1:
            _enclose(element, _SIGNS[tag], "")
        else:
            _enclose(element, f"{_SIGNS[tag]}(", ")")


def _is_reference(element: Element, tag: str, text: str) -> bool:
    """Return whether the element holds a link, or is a raised number inside one."""
    if element.select_one("a"):
        return True
    return tag == "sup" and text.isdigit() and element.closest("a") is not None


def _needs_sign(tag: str, text: str) -> bool:
    """Return whether the text needs a "^" or a "_". Letters such as the "th" of "4th" are clear only when raised."""
    if tag == "sub" and text.isalpha():
        return True
    return not _CLEAR_AS_IT_IS.fullmatch(text)


def _enclose(element: Element, before: str, after: str) -> None:
    element.insert(0, Text(before))
    element.append(Text(after))
