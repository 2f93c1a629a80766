"""Notes, tips and warnings become GFM alerts."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADINGS, child_elements, parent_of, words_of
from ripperoni_scrapy.html.markdown.marks import verbatim
from ripperoni_scrapy.html.markdown.tree import Tree

_KINDS = {
    "NOTE": ("note", "info", "information", "seealso", "abstract", "example", "question", "todo"),
    "TIP": ("tip", "hint", "success", "idea"),
    "IMPORTANT": ("important",),
    "WARNING": ("warning", "attention", "warn"),
    "CAUTION": ("caution", "danger", "error", "failure", "bug"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}
_BOXES = (
    *("admonition", "admonitionblock", "theme-admonition", "markdown-alert", "custom-block", "callout", "notecard"),
    *("starlight-aside", "confluence-information-macro", "book-hint", "blockquote-tag"),
)
# These names mean a box only together with a kind.
_BOXES_WITH_KIND = ("alert", "notice", "notices", "note", "tip", "important", "warning", "caution")
_KIND_ATTRIBUTES = ("data-type", "data-variant", "data-callout-type", "data-kind")
_STYLE_VARIABLE = re.compile(r"var\(--([\w-]{1,60})")
_TINT = re.compile(r"(?<!\S)(?:\w{1,9}:)?bg-([a-z]{3,7})-(?:50|100)\b")
_KIND_OF_COLOUR = {
    **dict.fromkeys(("blue", "sky"), "NOTE"),
    **dict.fromkeys(("green", "emerald"), "TIP"),
    **dict.fromkeys(("yellow", "amber", "orange"), "WARNING"),
    **dict.fromkeys(("red", "rose"), "CAUTION"),
}
_NOT_IN_A_NOTE = "h1, h2, h3, img"
"""A card has these."""
_TITLE_CLASS = re.compile(r"title|heading|header|\blabel\b", re.IGNORECASE)
_BOX_TAGS = ":is(div, aside, section, details, blockquote, p, dl)"


def normalize(tree: Tree) -> None:
    boxes = tree.with_class(_BOXES + _BOXES_WITH_KIND, template=_BOX_TAGS + "{}")
    for box in boxes + tree.select(f"{_BOX_TAGS}[data-callout]"):
        classes = f"{box.attr('class') or ''} {box.attr('data-callout') or ''}".lower()
        kind = _kind_in(classes)
        if box.tag == "details":  # some themes style every one of these as a box
            is_box = bool(kind) and not box.has_class("alert")
        else:
            is_box = bool(kind) or not set(_BOXES).isdisjoint(classes.split())
        if is_box and _can_be_alert(box):
            _make_alert(box, kind or _kind_in_attributes(box) or "NOTE")
    for box in _boxes_with_icons(tree):
        kind = _kind_in_attributes(box) or _kind_by_colour(box)
        if kind and _can_be_alert(box) and not box.closest("blockquote") and not box.select_one(_NOT_IN_A_NOTE):
            _make_alert(box, kind)


def _can_be_alert(box: Element) -> bool:
    return bool(box.text.strip()) and not box.closest("td, th, a") and not box.select_one("[data-note]")


def _boxes_with_icons(tree: Tree) -> list[Element]:
    """Return the boxes that hold a drawing and text beside it. A theme of utility classes has no name for them."""
    boxes = []
    for holder in tree.icons:
        box = holder if holder.text.strip() else parent_of(holder)
        if box and box.tag in ("div", "aside") and box.select_one("p"):
            boxes.append(box)
    return list(dict.fromkeys(boxes))


def _kind_in_attributes(box: Element) -> str | None:
    """Read a kind from a data attribute, or from the name of a variable in the style, such as "--color-warning"."""
    values = [box.attr(name) or "" for name in _KIND_ATTRIBUTES] + _STYLE_VARIABLE.findall(box.attr("style") or "")
    return _kind_in(" ".join(values).lower())


def _kind_by_colour(box: Element) -> str | None:
    classes = box.attr("class") or ""
    colour = _TINT.search(classes)
    return _KIND_OF_COLOUR.get(colour[1]) if colour and "border" in classes else None


def _kind_in(classes: str) -> str | None:
    """Return the kind of alert that these classes name.

    An "admonition-" class decides, or else the last class that names a kind: frameworks put the general name first.
    """
    explicit = re.search(r"admonition-(\w+)", classes)
    if explicit and explicit[1] in _KIND_OF:
        return _KIND_OF[explicit[1]]
    for name in reversed(classes.split()):
        last_word = name.split("-")[-1]
        if last_word in _KIND_OF:
            return _KIND_OF[last_word]
    return None


def _make_alert(box: Element, kind: str) -> None:
    _remove_icon_column(box, kind)
    first = next(iter(child_elements(box)), None)
    if first and first.tag not in HEADINGS and _is_title(first) and first.text.strip() != box.text.strip():
        if words_of(first).rstrip(":").upper() in (kind, "INFO"):
            first.extract()
        else:
            first.wrap_children(Element("strong"))
    box.tag = "blockquote"
    box.attrs.clear()
    box.insert(0, Element("p", None, [verbatim(f"[!{kind}]")]))


def _remove_icon_column(box: Element, kind: str) -> None:
    """Undo the table in which Asciidoctor and DocBook lay a box out, with an icon on the left."""
    icon = box.select_one(":scope > table td:is(.icon, [rowspan]:has(img))")
    if not icon:
        return
    table = icon.closest("table")
    if not table:
        return
    icon.extract()
    table.attrs["role"] = "presentation"
    title = table.select_one("th")
    if title and words_of(title).upper() == kind:
        title.extract()


def _is_title(element: Element) -> bool:
    return element.matches("dt, [data-summary]") or bool(_TITLE_CLASS.search(element.attr("class") or ""))
