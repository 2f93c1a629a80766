"""Word and Google Docs fake their lists with styles. Make them real."""

import re
from typing import NamedTuple

from turbohtml import Comment, Element

from ripperoni_scrapy.html.elements import next_element
from ripperoni_scrapy.html.markdown.tree import Tree

_WORD_LEVEL = re.compile(r"mso-list:\s*\w+\s+level(\d)", re.IGNORECASE)
_DOCS_LEVEL = re.compile(r"\blst-kix_\w+-(\d)\b")
_NUMBER = re.compile(r"\(?(\d{1,9}|[a-z]{1,4})[.)]", re.IGNORECASE)


class _OpenList(NamedTuple):
    level: int
    element: Element


def normalize(tree: Tree) -> None:
    _rebuild_word_lists(tree)
    _nest_docs_lists(tree)


def _rebuild_word_lists(tree: Tree) -> None:
    """Gather the paragraphs that Word styles as list items into nested lists."""
    open_lists: list[_OpenList] = []  # outermost first
    for paragraph in tree.select_by_tag("p[style*=mso-list i]"):
        match = _WORD_LEVEL.search(paragraph.attr("style") or "")
        if not match:
            continue
        level = int(match[1])
        number = _NUMBER.match(_take_marker(paragraph))
        tag = "ol" if number else "ul"
        _close_lists(open_lists, paragraph, level)
        if open_lists and open_lists[-1].level == level and open_lists[-1].element.tag != tag:
            open_lists.pop()
        if not open_lists or open_lists[-1].level < level:
            new_list = Element(tag, _counting_from(number[1]) if number else None)
            if open_lists:
                open_lists[-1].element.append(new_list)
            else:
                paragraph.insert_before(new_list)
            open_lists.append(_OpenList(level, new_list))
        paragraph.tag = "li"
        open_lists[-1].element.append(paragraph)


def _close_lists(open_lists: list[_OpenList], current: Element, level: int) -> None:
    """Close the lists that are deeper than `level`, or all of them if other content comes before `current`."""
    if open_lists and next_element(open_lists[0].element) is not current:
        open_lists.clear()
    while open_lists and open_lists[-1].level > level:
        open_lists.pop()


def _counting_from(marker: str) -> dict[str, str]:
    """Return the attributes of an <ol> whose first item has this marker."""
    if marker.isdigit():
        return {"start": marker}
    return {"type": marker} if marker in ("a", "A", "i", "I") else {}


def _take_marker(paragraph: Element) -> str:
    """Remove the bullet or number that Word typed out, and return it."""
    if marker := paragraph.select_one("[style*='mso-list:ignore' i]"):
        return marker.extract().text.strip()
    for node in paragraph.children:
        if type(node) is Comment and "supportLists" in node.data:
            marker = next_element(node)
            if marker:
                return marker.extract().text.strip()
    return ""


def _nest_docs_lists(tree: Tree) -> None:
    """Nest the lists of Google Docs, which exports each level as a list of its own, side by side."""
    open_lists: list[_OpenList] = []  # outermost first
    for current in tree.select("ul[class*=lst-kix_], ol[class*=lst-kix_]"):
        match = _DOCS_LEVEL.search(current.attr("class") or "")
        level = int(match[1]) if match else 0
        _close_lists(open_lists, current, level)
        if open_lists and open_lists[-1].level == level:
            open_lists[-1].element.extend(list(current.extract().children))
            continue
        if open_lists:
            open_lists[-1].element.append(current)
        open_lists.append(_OpenList(level, current))
