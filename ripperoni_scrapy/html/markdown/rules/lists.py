"""A list holds items and nothing else, and lists and quotes nest only as deep as Markdown readers follow."""

from collections import Counter

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import (
    BLOCKS,
    HEADING_SELECTOR,
    HEADINGS,
    child_elements,
    inline_neighbour,
    parent_of,
)
from ripperoni_scrapy.html.markdown.marks import verbatim
from ripperoni_scrapy.html.markdown.rules.list_markers import keep_markers
from ripperoni_scrapy.html.markdown.tree import Tree

_LISTS = ("ul", "ol", "menu", "dir")
_MAX_INDENT = 16  # where turbohtml gives up and writes HTML; it counts a list as two steps and a quote as one


def normalize(tree: Tree) -> None:
    for box in tree.select_by_tag("input"):
        if inline_neighbour(box, skip_space=True) is None and _opens_item(box):
            box.replace_with(verbatim("[x]" if box.checked else "[ ]"), Text(" "))
        else:
            box.extract()
    for task in tree.with_class(("inline-task-list",), template="{} > li"):  # Confluence draws its boxes in CSS
        task.insert(0, verbatim("[x] " if task.has_class("checked") else "[ ] "))
    for element in list(tree.root.iter_elements(_LISTS)):
        _hold_only_items(element)
        if element.tag == "ol":
            keep_markers(element)
    for stray in tree.select_by_tag("li:not(ul > *, ol > *)"):
        _adopt(stray)
    _free_sections(tree)
    for item in reversed(tree.select_by_tag("li")):
        if not item.text.strip() and not item.select_one("img, hr"):
            item.extract()
    for rule in tree.select_by_tag("hr:is(li *)"):
        rule.replace_with(Element("p", None, [verbatim("___")]))  # dashes would make the line above a heading
    _limit_depth(tree)


def _opens_item(box: Element) -> bool:
    item = box.closest("li")
    after = inline_neighbour(box, after=True, skip_space=True)
    return item is not None and after is not None and item.text.lstrip().startswith(after.text.strip())


def _hold_only_items(element: Element) -> None:
    if element.tag != "ol":
        element.tag = "ul"
    item: Element | None = None
    for child in list(element.children):
        if type(child) is Element and child.tag == "li":
            item = child
        elif type(child) is Element and child.tag not in _LISTS and child.select_one(":scope > li"):
            element.strip_tags(":scope > :not(li, ul, ol):has(> li)")
            _hold_only_items(element)
            return
        elif type(child) is Element or (type(child) is Text and child.data.strip()):
            if item is not None:
                item.append(child if type(child) is Element and child.tag in BLOCKS else Element("div", None, [child]))
            else:
                element.insert_before(child)
    if item is None:
        element.tag = "div"


def _adopt(stray: Element) -> None:
    before = next((node for node in stray.previous_siblings if type(node) is Element or node.text.strip()), None)
    if type(before) is Element and before.tag == "ul":
        before.append(stray)
    else:
        stray.wrap(Element("ul"))


def _free_sections(tree: Tree) -> None:
    """A list whose items have headings is a run of sections, and its headings belong in the outline."""
    sections: set[Element] = set()
    for heading in tree.root.iter_elements(HEADINGS):
        item = heading.closest("li")
        while item and item not in sections:
            sections.add(item)
            item = (parent_of(item) or tree.root).closest("li")
    for holder, count in Counter(map(parent_of, sections)).items():
        items = child_elements(holder) if holder else []
        if holder and 2 * count >= len(items) and (holder.tag == "ul" or _number_headings(holder, items)):
            for element in (holder, *items):
                element.tag = "div"


def _number_headings(steps: Element, items: list[Element]) -> bool:
    """Move the items' numbers into their headings, if each item opens with one."""
    headings = [item.select_one(HEADING_SELECTOR) for item in items]
    opening = [
        heading
        for item, heading in zip(items, headings, strict=True)
        if heading and heading.closest("li") == item and item.text.lstrip().startswith(heading.text.strip())
    ]
    if len(opening) < len(items):
        return False
    for number, heading in enumerate(opening, int(steps.attr("start") or 1)):
        if str(number) not in heading.text.lower().removeprefix("step")[:4]:
            heading.insert(0, Text(f"{number}. "))
    return True


def _limit_depth(tree: Tree) -> None:
    indents: dict[Element | None, int] = {None: 0}
    for element in list(tree.root.iter_elements(("ul", "ol", "blockquote"))):
        parent = parent_of(element)
        indent = indents[parent and parent.closest("ul, ol, blockquote")] + (1 if element.tag == "blockquote" else 2)
        is_empty = not len(element) or (
            element.tag == "blockquote" and not element.text.strip() and not element.select_one("img")
        )
        if indent <= _MAX_INDENT and not is_empty:
            indents[element] = indent
            continue
        for item in element.select(":scope > li"):
            item.tag = "div"
        element.tag = "div"
