"""Lines that a page marks as added or removed get their signs. Without them, the code would have both versions."""

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import classes_of

_ADDED = frozenset(("add", "added", "ins", "insert", "inserted", "addition"))
_REMOVED = frozenset(("remove", "removed", "del", "delete", "deleted", "deletion"))
_MAY_BE_MARKED = "ins, del, [data-diff], [class*=add], [class*=ins], [class*=remove], [class*=del]"
_SIGNS = {"+": "\ue010", "-": "\ue011"}
"""These stand at the start of a marked line while the block is turned into text."""


def mark_lines(block: Element) -> bool:
    """Put a mark on each element that is a whole added or removed line, and return whether there is one."""
    lines = {line.strip() for line in block.text.split("\n")}
    marked = False
    for element in block.select(_MAY_BE_MARKED):
        sign = _sign_of(element)
        is_line = element.tag == "div" or element.has_class("line") or element.text.strip() in lines
        is_token = element.has_class("token") or element.text.startswith(sign or "+")
        if sign and is_line and not is_token:
            element.insert(0, Text(_SIGNS[sign]))
            marked = True
    return marked


def with_signs(text: str) -> str:
    """Return the text of a marked block as a diff."""
    lines = []
    for line in text.strip("\n").split("\n"):
        sign = next((sign for sign, mark in _SIGNS.items() if mark in line), " ")
        code = line.replace(_SIGNS["+"], "").replace(_SIGNS["-"], "")
        lines.append(f"{sign}{code}".rstrip())
    return "\n".join(lines)


def _sign_of(element: Element) -> str | None:
    """Read a class such as "add", "diff-add" or "line-removed", a data attribute or the tag."""
    words = {element.tag, element.attr("data-diff") or ""}
    for name in classes_of(element):
        parts = name.lower().replace("_", "-").split("-")
        if len(parts) == 1 or "diff" in parts or "line" in parts:
            words.update(parts)
    if not _ADDED.isdisjoint(words):
        return "+"
    return None if _REMOVED.isdisjoint(words) else "-"
