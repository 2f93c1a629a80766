"""Rows with icons, in folders that open and close, become a nested list."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import child_elements, next_element, parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree

FILE_NAME = re.compile(r"[\w./@()\[\]+~-]{0,100}\.[a-z][a-z0-9]{0,9}")
_LONGEST_ROW = 100
_DEEPEST = 40


def normalize(tree: Tree) -> None:
    folders = [button for button in tree.select_by_tag("button[aria-expanded]") if button in tree.icons]
    done: set[Element] = set()
    for folder in folders:
        if done.isdisjoint(folder.ancestors):
            _convert_around(folder, tree, done)


def _convert_around(folder: Element, tree: Tree, done: set[Element]) -> None:
    """Convert the largest box around the folder that holds nothing but rows."""
    found = None
    box = parent_of(folder)
    while box is not None and box.tag == "div" and (items := _items_in(box, tree, 0)):
        found = box, items
        box = parent_of(box)
    if found:
        box, items = found
        done.add(box)
        if any(FILE_NAME.fullmatch(name) for item in items for name in item.strings):
            box.clear()
            box.append(Element("ul", None, items))


def _items_in(box: Element, tree: Tree, depth: int) -> list[Element] | None:
    """Return a list item for each row of the box, or None if it holds anything else."""
    if depth > _DEEPEST or any(type(child) is Text and child.data.strip() for child in box):
        return None
    items = []
    children = [child for child in child_elements(box) if child.text.strip()]
    while children:
        child = children.pop(0)
        if child in tree.icons and len(words_of(child)) <= _LONGEST_ROW:
            item = Element("li", None, [Text(words_of(child))])
            if child.tag == "button" and children and next_element(child) == children[0]:
                inner = _items_in(children.pop(0), tree, depth + 1)
                if inner is None:
                    return None
                item.append(Element("ul", None, inner))
            items.append(item)
        elif child.tag == "div" and (inner := _items_in(child, tree, depth + 1)):
            items += inner
        else:
            return None
    return items
