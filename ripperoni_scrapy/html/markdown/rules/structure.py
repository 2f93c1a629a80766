"""Markdown nests one way only: blocks hold inlines, to a modest depth."""

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import BLOCK_SELECTOR, CONTAINERS, HEADING_SELECTOR, HEADINGS, parent_of
from ripperoni_scrapy.html.markdown.tree import Tree

_WRAPPERS = ("a", "strong", "em", "del")
_RENAMED = (*(tag for tag in CONTAINERS if tag != "div"), "details")
_BREAKING = f"{BLOCK_SELECTOR},br"


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(_RENAMED)):
        element.tag = "div"
    for wrapper in list(tree.root.iter_elements(_WRAPPERS)):
        only = wrapper[0] if len(wrapper) == 1 else None
        if type(only) is Text:
            if only.data.isspace() or not only.data:
                wrapper.unwrap()
            continue
        breaks = wrapper.select(_BREAKING)
        if not breaks:
            if wrapper.tag != "a" and not _shows_something(wrapper):
                wrapper.unwrap()
        elif wrapper.tag == "a" and all(element.tag == "br" for element in breaks):
            for line_break in breaks:
                line_break.replace_with(Text(" "))
        else:
            _push_inside(wrapper, breaks)


def _push_inside(wrapper: Element, breaks: list[Element]) -> None:
    """Replace a link or emphasis that spans blocks with one for each run of inline content."""
    holders = {wrapper}
    for element in breaks:
        holder: Element | None = element
        while holder is not None and holder not in holders:
            holders.add(holder)
            holder = parent_of(holder)
    # A card that is one big link reads best with the link on its heading and images alone.
    is_card = wrapper.tag == "a" and wrapper.select_one(HEADING_SELECTOR) is not None
    attributes = {"href": wrapper.attr("href")} if wrapper.tag == "a" else None
    for holder in holders:
        is_bold_already = wrapper.tag == "strong" and holder.tag in HEADINGS
        if holder.tag == "pre" or is_bold_already:
            continue
        for run in _runs_in(holder, holders):
            has_text = any(node.text.strip() for node in run)
            if is_card and has_text and not holder.closest(HEADING_SELECTOR):
                continue
            if any(map(_shows_something, run)):
                run[0].wrap_siblings(Element(wrapper.tag, attributes), until=run[-1])
    wrapper.unwrap()


def _runs_in(holder: Element, boundaries: set[Element]) -> list[list[Node]]:
    """Return the holder's children in runs, split at those that are among `boundaries`."""
    runs: list[list[Node]] = [[]]
    for child in holder.children:
        if child in boundaries:
            runs.append([])
        else:
            runs[-1].append(child)
    return runs


def _shows_something(node: Node) -> bool:
    if type(node) is Element:
        return bool(node.text.strip()) or node.tag == "img" or node.select_one("img") is not None
    return type(node) is Text and bool(node.data.strip())
