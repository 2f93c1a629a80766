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
_SIGNS = {"sup": "^", "sub": "_"}
_CLEAR_AS_IT_IS = re.compile(r"st|nd|rd|th|e|er|re|ème|TM|SM|\[.*\]|\W*")


def normalize(tree: Tree) -> None:
    for element in tree.select_by_tag("span[style*=vertical-align]"):
        if match := re.search(r"vertical-align:\s*(sup|sub)", element.attr("style") or ""):
            element.tag = match[1]
    for element in reversed(list(tree.root.iter_elements(("sup", "sub", "rt")))):
        tag, text = element.tag, words_of(element)
        element.tag = "span"
        if tag == "rt":
            _enclose(element, "(", ")")
        elif element.select_one("a") or (element.closest("a") and text.isdigit() and tag == "sup"):
            _enclose(element, *(("", "") if text.startswith("[") else ("[", "]")))
        elif text and set(text) <= set(_PLAIN + "n" * (tag == "sup")):
            element.text = element.text.translate(_LOOKALIKES[tag])
        elif not (_CLEAR_AS_IT_IS.fullmatch(text) and (tag == "sup" or not text.isalpha())):
            _enclose(element, *((_SIGNS[tag], "") if len(text) == 1 else (f"{_SIGNS[tag]}(", ")")))


def _enclose(element: Element, before: str, after: str) -> None:
    element.insert(0, Text(before))
    element.append(Text(after))
