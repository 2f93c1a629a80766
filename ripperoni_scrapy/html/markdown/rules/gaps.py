"""Style sheets set apart things that touch in the markup. Without a space they would read as one word."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import inline_neighbour
from ripperoni_scrapy.html.markdown.tree import Tree

_NEIGHBOURS = (
    "a + :is(a, span), span + :is(span[class], a), :is(a, span, time, label, button) + :is(time, label, button)"
)
# These classes give an element a margin, or name a kind of label which always has one.
_MARGINS = tuple(f"m{side}-{size}" for side in "lrsex" for size in (*"123456", "0.", "xs", "sm"))
_LABELS = (
    *("badge", "pill", "chip", "mlabel", "citation"),
    *("classifier", "-type", "_type", "Type", "required", "optional"),
)
_ENDS_WORD = re.compile(r"[\w.,;:!?]")
_FLEX_BOXES = ("flex", "inline-flex", "d-flex", "d-inline-flex")
_INLINE = ":is(span, a, small, em, strong, b, i)"
_NEVER_SPACED = "code, kbd, samp, tt, sup"


def normalize(tree: Tree) -> None:
    boxes = tree.with_class((*tree.classes_like(starts=_MARGINS, ends=_LABELS), "type"), template=_INLINE + "{}")
    boxes += tree.with_class(_FLEX_BOXES, template=f"{_INLINE}:is({{}} > *)")
    for box in boxes:
        _add_spaces_around(box)
    for element in tree.select(_NEIGHBOURS):
        before = element.previous_sibling
        if type(before) is Element and _are_apart(before, element) and not element.closest(_NEVER_SPACED):
            element.insert_before(Text(" "))


def _are_apart(left: Element, right: Element) -> bool:
    """Return whether two touching elements are separate words."""
    before = left.text
    after = right.text
    last = before[-1:]
    first = after[:1]
    is_styled = right.matches("[class], [class] > a + a")
    if not (is_styled and last.isalnum() and first.isalnum()):
        return False
    if left.tag == right.tag == "a":
        return left.attr("href") != right.attr("href")
    # Editors split words across spans, and so do drop caps and animations, but then the case runs on.
    if last.isdigit():
        return len(before) > 1 and len(after) > 1 and left.attr("style") is None
    starts_word = first.isupper() or first.isdigit()
    return last.islower() and starts_word


def _add_spaces_around(box: Element) -> None:
    text = box.text
    if len(text) < 2 or box.closest(_NEVER_SPACED):  # a single letter is a drop cap, or part of an animation
        return
    if text[0].isalnum():
        before = inline_neighbour(box)
        if before and _ENDS_WORD.match(before.text[-1:]):
            box.insert_before(Text(" "))
    if text[-1].isalnum():
        after = inline_neighbour(box, after=True)
        if after and after.text[:1].isalnum():
            box.insert_after(Text(" "))
