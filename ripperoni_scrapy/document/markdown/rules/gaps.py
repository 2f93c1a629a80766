"""Style sheets set apart things that touch in the markup. Without a space they would read as one word."""

from __future__ import annotations

from turbohtml import Element, Text

from ripperoni_scrapy.document.markdown.tree import Tree


def normalize(tree: Tree) -> None:
    for element in tree.select("a + a, span + span[class], :is(a, span, time, label) + :is(time, label, button)"):
        before = element.previous_sibling
        if type(before) is not Element:
            continue
        last, first = before.text[-1:], element.text[:1]
        if element.tag == "a":
            is_apart = last.isalnum() and first.isalnum() and before.attr("href") != element.attr("href")
        else:
            is_apart = (
                first.isupper() and (last.islower() or last.isdigit()) and before.attr("class") != element.attr("class")
            )
        if is_apart and not element.closest("code, kbd, samp, tt, sup"):
            element.insert_before(Text(" "))
