"""A list holds items and nothing else, and lists and quotes nest only as deep as Markdown readers follow."""

import re
from collections import Counter
from string import ascii_lowercase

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
from ripperoni_scrapy.html.markdown.tree import Tree

_LISTS = ("ul", "ol", "menu", "dir")
_MAX_INDENT = 16  # where turbohtml gives up and writes HTML; it counts a list as two steps and a quote as one
_NUMBER_PREFIX_LENGTH = 4  # a heading that has its own number has it within this many characters
_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_TYPES |= {"lower-roman": "i", "upper-roman": "I", "decimal": "1"}
_PROPERTY = r"list-style(?:-type)?\s*:"
# The search gives up at the next such property, where it starts anew, so that no text is read twice.
_LIST_STYLE = re.compile(rf"{_PROPERTY}(?:(?!{_PROPERTY})[^;])*?({'|'.join(_TYPES)})")
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_NUMERAL = 3999
_LETTER_TYPES = ("a", "A", "i", "I")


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
            _keep_markers(element)
    for stray in tree.select_by_tag("li:not(ul > *, ol > *)"):
        _adopt(stray)
    _unwrap_sections(tree)
    for item in reversed(tree.select_by_tag("li")):
        if not item.text.strip() and not item.select_one("img, hr"):
            item.extract()
    for divider in tree.select_by_tag("hr:is(li *)"):
        divider.replace_with(Element("p", None, [verbatim("___")]))  # dashes would make the line above a heading
    _limit_depth(tree)


def _opens_item(box: Element) -> bool:
    item = box.closest("li")
    after = inline_neighbour(box, after=True, skip_space=True)
    return item is not None and after is not None and item.text.lstrip().startswith(after.text.strip())


def _hold_only_items(element: Element) -> None:
    """Move whatever is not an item into the item before it, or else in front of the list."""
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
            _move_stray_content(child, item, element)
    if item is None:
        element.tag = "div"


def _move_stray_content(node: Element | Text, item: Element | None, holder: Element) -> None:
    if item is None:
        holder.insert_before(node)
    elif type(node) is Element and node.tag in BLOCKS:
        item.append(node)
    else:
        item.append(Element("div", None, [node]))


def _adopt(stray: Element) -> None:
    """Put an item that has no list into the <ul> before it, or into a new one."""
    before = next((node for node in stray.previous_siblings if type(node) is Element or node.text.strip()), None)
    if type(before) is Element and before.tag == "ul":
        before.append(stray)
    else:
        stray.wrap(Element("ul"))


def _unwrap_sections(tree: Tree) -> None:
    """Turn a list whose items have headings into a run of sections, as its headings belong in the outline."""
    sections: set[Element] = set()
    for heading in tree.root.iter_elements(HEADINGS):
        item = heading.closest("li")
        while item and item not in sections:
            sections.add(item)
            item = (parent_of(item) or tree.root).closest("li")
    for holder, count in Counter(map(parent_of, sections)).items():
        if not holder:
            continue
        items = child_elements(holder)
        if count < len(items) / 2:
            continue
        if holder.tag == "ul" or _number_headings(holder, items):
            for element in (holder, *items):
                element.tag = "div"


def _number_headings(steps: Element, items: list[Element]) -> bool:
    """Move the items' numbers into their headings if each item opens with one, and return whether it does."""
    headings = [item.select_one(HEADING_SELECTOR) for item in items]
    opening = [
        heading
        for item, heading in zip(items, headings, strict=True)
        if heading and heading.closest("li") == item and item.text.lstrip().startswith(heading.text.strip())
    ]
    if len(opening) < len(items):
        return False
    for number, heading in enumerate(opening, int(steps.attr("start") or 1)):
        if str(number) not in heading.text.lower().removeprefix("step")[:_NUMBER_PREFIX_LENGTH]:
            heading.insert(0, Text(f"{number}. "))
    return True


def _limit_depth(tree: Tree) -> None:
    """Turn the lists and quotes that are empty or too deep into plain blocks."""
    indents: dict[Element | None, int] = {None: 0}
    for element in list(tree.root.iter_elements(("ul", "ol", "blockquote"))):
        parent = parent_of(element)
        outer = parent.closest("ul, ol, blockquote") if parent else None
        if element.tag == "blockquote":
            indent = indents[outer] + 1
            is_empty = not element.text.strip() and not element.select_one("img")
        else:
            indent = indents[outer] + 2
            is_empty = not len(element)
        if indent <= _MAX_INDENT and not is_empty:
            indents[element] = indent
            continue
        for item in element.select(":scope > li"):
            item.tag = "div"
        element.tag = "div"


def _keep_markers(ordered: Element) -> None:
    """Keep the markers of an <ol> as text, unless it counts 1, 2, 3, which is all that Markdown can do."""
    items = child_elements(ordered)
    styled = _LIST_STYLE.search(ordered.attr("style") or "") or _LIST_STYLE.search(items[0].attr("style") or "")
    kind = _TYPES[styled[1]] if styled else ordered.attr("type")
    numbers = _numbers_of(ordered, items)
    counts_up = numbers[0] >= 0 and numbers == list(range(numbers[0], numbers[0] + len(items)))
    if counts_up and kind not in _LETTER_TYPES:
        ordered.attrs["start"] = str(numbers[0])
        return
    ordered.tag = "ul"
    for item, number in zip(items, numbers, strict=True):
        if item.text.strip():
            _first_line_of(item).insert(0, Text(f"{_spell_marker(number, kind)}. "))


def _numbers_of(ordered: Element, items: list[Element]) -> list[int]:
    is_reversed = "reversed" in ordered.attrs
    step = -1 if is_reversed else 1
    default_start = len(items) if is_reversed else 1
    number = _integer(ordered.attr("start"), default_start)
    numbers = []
    for item in items:
        numbers.append(_integer(item.attr("value"), number))
        number = numbers[-1] + step
    return numbers


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,8}", text) else default


def _first_line_of(item: Element) -> Element:
    while True:
        first = next((child for child in item.children if child.text.strip()), None)
        if type(first) is not Element or first.tag not in ("p", "div", *HEADINGS):
            return item
        item = first


def _spell_marker(number: int, kind: str | None) -> str:
    if kind not in _LETTER_TYPES or not 0 < number <= _LARGEST_NUMERAL:
        return str(number)
    marker = ""
    if kind in "aA":
        while number:
            number, letter = divmod(number - 1, len(ascii_lowercase))
            marker = ascii_lowercase[letter] + marker
    else:
        for value, numeral in _NUMERALS:
            count, number = divmod(number, value)
            marker += numeral * count
    return marker.upper() if kind.isupper() else marker
