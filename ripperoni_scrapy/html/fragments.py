"""Find the heading that each of a page's ids falls under. In Markdown only headings have anchors."""

from collections.abc import Mapping

from turbohtml import Document, Element, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, HEADINGS, next_element

_MOST_STEPS_TO_HEADING = 8


def map_fragments(dom: Document, lines: Mapping[Element, int]) -> dict[str, int]:
    fragments: dict[str, int] = {}
    current = 0
    for element in dom.select(f"[id], a[name], {HEADING_SELECTOR}"):
        if element.tag in HEADINGS:
            current = lines.get(element, current)
        name = element.attr("id") or element.attr("name")
        if not name:
            continue
        heading = _heading_opened_by(element)
        heading_line = lines.get(heading) if heading else None
        line = heading_line or current
        if line:
            fragments.setdefault(name, line)
    return fragments


def _heading_opened_by(start: Element) -> Element | None:
    """Return the heading that comes before any text, as in a section or after an empty anchor."""
    element: Element | None = start
    for _ in range(_MOST_STEPS_TO_HEADING):
        if element is None or element.tag in HEADINGS:
            return element
        first = next((child for child in element if type(child) is Element or child.text.strip()), None)
        if type(first) is Text:
            break
        element = first if type(first) is Element else next_element(element)
    return None
