"""Put the parts of a page where a browser would show them: streamed sections, and the children of shadow hosts."""

import re

from turbohtml import Comment, Element, Node, Text

# React sends a late part hidden, as segment S:n, with a call that moves it to a boundary B:n or a placeholder P:n.
_PLACE = re.compile(r"^(.*)[BP]:(\w+)")
_MOVE = re.compile(r"""\$R[CRS]\(\s*["']([^"']{1,80})["']\s*,\s*["']([^"']{1,80})["']""")


def assemble(root: Element, templates: list[Element]) -> None:
    """Move streamed segments to their places and shadow hosts' children to their slots, as `templates` say."""
    places = [template for template in templates if _PLACE.fullmatch(template.attr("id") or "")]
    if places:
        _place_segments(root, places)
    for template in reversed(templates):
        if template.attr("shadowrootmode") or template.attr("shadowroot"):
            _fill_slots(template)


def _place_segments(root: Element, places: list[Element]) -> None:
    segments = {segment.attr("id"): segment for segment in root.select("[id*='S:']")}
    partners: dict[str, str] = {}
    for script in root.select("[hidden] + script"):
        for first, second in _MOVE.findall(script.text):
            partners[first] = second
            partners[second] = first
    for place in places:
        segment = segments.pop(_segment_id(place, partners), None)
        if segment is None or place.parent is None or segment in place.ancestors:
            continue
        for node in _fallback_after(place):
            node.extract()
        place.replace_with(segment)
        segment.unwrap()


def _segment_id(place: Element, partners: dict[str, str]) -> str | None:
    """Return the id of the segment that a script moves to this place, or else of the free one with its number."""
    place_id = place.attr("id") or ""
    if place_id in partners:
        return partners[place_id]
    same_number = _PLACE.sub(r"\1S:\2", place_id)
    return None if same_number in partners else same_number


def _fallback_after(place: Element) -> list[Node]:
    """Return the nodes that show while a boundary waits: everything up to the comment that closes it."""
    opener = place.previous_sibling
    if type(opener) is not Comment or not opener.data.startswith("$"):
        return []
    fallback: list[Node] = []
    depth = 1
    for node in place.next_siblings:
        if type(node) is Comment:
            if node.data.startswith("$"):
                depth += 1
            elif node.data == "/$":
                depth -= 1
            if depth == 0:
                return fallback
        fallback.append(node)
    return []


def _fill_slots(template: Element) -> None:
    """Replace a declarative shadow root with its content, and each of its slots with the host's children."""
    host = template.parent
    if host is None:
        return
    assigned: dict[str, list[Node]] = {}
    for child in host.children:
        if child != template:
            name = child.attr("slot") if type(child) is Element else None
            assigned.setdefault(name or "", []).append(child)
    for slot in template.select("slot"):
        nodes = assigned.pop(slot.attr("name") or "", [])
        if any(type(node) is Element or node.text.strip() for node in nodes):
            slot.replace_with(*nodes)
        else:
            slot.unwrap()
    template.replace_with(*(node for fragment in template.children for node in fragment.children), Text(""))
