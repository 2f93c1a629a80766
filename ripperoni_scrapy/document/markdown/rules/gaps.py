"""Style sheets set apart things that touch in the markup. Without a space they would read as one word."""

from __future__ import annotations

from turbohtml import Element, Text

from ripperoni_scrapy.document.markdown.tree import Tree

_NEIGHBOURS = (
    "a + :is(a, span), span + :is(span[class], a), :is(a, span, time, label, button) + :is(time, label, button)"
)


def normalize(tree: Tree) -> None:
    for element in tree.select(_NEIGHBOURS):
        before = element.previous_sibling
        if type(before) is Element and _are_apart(before, element) and not element.closest("code, kbd, samp, tt, sup"):
            element.insert_before(Text(" "))


def _are_apart(left: Element, right: Element) -> bool:
    before, after = left.text, right.text
    last, first = before[-1:], after[:1]
    is_styled = right.matches("[class], [class] > a + a")
    if not (is_styled and last.isalnum() and first.isalnum()):
        return False
    if left.tag == right.tag == "a":
        return left.attr("href") != right.attr("href")
    # Editors split words across spans, and so do drop caps and animations, but then the case runs on.
    if last.isdigit():
        return len(before) > 1 and len(after) > 1 and left.attr("style") is None
    return last.islower() and (first.isupper() or first.isdigit())
