"""Find what a page's HTML lacks until a script mounts it: the panels of tabs and accordions, and drawn parts."""

from typing import cast

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, next_element, parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import printable

_CONTROLS = "button:is([role=tab], [aria-expanded=false]), li[role=tab]:not(:has(a)), div[role=tab]:not(:has(a))"
# The definitions of footnotes leave a hole too, and an author writes the same comment to end a list.
_AFTER_OTHER_GAPS = "[data-footnotes], :is(ul, ol) + :is(ul, ol, pre)"
_LEVELS_SEARCHED = 3
_LONGEST_LABEL = 80


def controls_without_panels(root: Element) -> list[Element]:
    controls = [control for control in root.select(_CONTROLS) if control.text.strip()]
    if not controls:
        return []
    panels = {name: element for element in root.select("[id]") if (name := element.attr("id"))}
    labelled = {element.attr("aria-labelledby"): element for element in root.select("[role=tabpanel], [role=region]")}
    labelled.pop(None, None)
    lacking = []
    for control in controls:
        panel = panels.get(control.attr("aria-controls") or "") or labelled.get(control.attr("id"))
        if _lacks_panel(control, panel):
            lacking.append(control)
    return lacking


def has_hole(tree: Tree) -> bool:
    """Return whether a component between two blocks has rendered nothing on the server, as a diagram does.

    React puts an empty comment between two texts that touch, and MDX a newline on either side of each block.
    """
    if not tree.loads_scripts:
        return False
    for comment in cast("list[Node]", tree.root.xpath(".//comment()[. = ' ']")):
        if not (_is_newline(comment.previous_sibling) and _is_newline(comment.next_sibling)):
            continue
        following = next_element(comment)
        if following is None or not following.matches(_AFTER_OTHER_GAPS):
            return True
    return False


def _is_newline(node: Node | None) -> bool:
    return type(node) is Text and node.data == "\n"


def label_of(control: Element) -> str:
    return printable(words_of(control)[:_LONGEST_LABEL])


def _lacks_panel(control: Element, panel: Element | None) -> bool:
    if control.attr("aria-haspopup") not in (None, "false") or (panel is not None and _is_filled(panel)):
        return False
    if control.attr("role") == "tab":
        return control.attr("aria-selected") != "true" and _has_too_few_panels(control)
    # Any other button may open a menu, so it must be the heading of an accordion.
    heading = control.closest(HEADING_SELECTOR)
    if heading is None:
        return panel is not None and panel.attr("role") == "region"
    return panel is not None or next_element(heading) is None


def _has_too_few_panels(tab: Element) -> bool:
    """Tabs with no panel at all are only a filter or a menu."""
    bar = tab.closest("[role=tablist]")
    box = parent_of(bar) if bar else None
    for _ in range(_LEVELS_SEARCHED):
        if bar is None or box is None:
            break
        first = box.select_one("[role=tabpanel]")
        if first and (holder := parent_of(first)):
            filled = sum(map(_is_filled, holder.select(":scope > [role=tabpanel]")))
            return filled == 1 and len(bar.select("[role=tab]")) > 1
        box = parent_of(box)
    return False


def _is_filled(panel: Element) -> bool:
    return bool(panel.text.strip()) or panel.select_one("img, iframe, video") is not None
