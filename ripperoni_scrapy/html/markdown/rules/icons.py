"""In a table an icon is data. A cell that shows nothing else gets the icon's label, or the sign that it draws."""

import re
from typing import cast

from turbohtml import Element

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.rules.noise import ICON_FONTS, SCREEN_READER_ONLY
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import printable

_NAMES = {
    "✓": "check check2 checkmark checked tick yes ok done true included supported available",
    "✗": "x xmark times cross close clear cancel remove no false ban excluded unsupported unavailable",
    "\u2013": "minus dash",
}
_SIGN_OF = {name: sign for sign, names in _NAMES.items() for name in names.split()}
_VARIANT = re.compile(
    r"circle|square|icon|mark|o|alt|lg|sm|small|solid|fill(?:ed)?|outlined?|bold|thick|round(?:ed)?|\d+"
)
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
# The strokes of the usual icon sets: down and then far up for a tick, two diagonals for a cross.
_STROKES = {
    "✓": re.compile(
        r"[Mm](?:5 13l4 4|4\.5 12\.75 ?l?6 6|9 12(?:\.75)? ?[lL ](?:2 2|11\.25)|5 12l5 5)|20[ ,]6[ L]9[ ,]17"
    ),
    "✗": re.compile(r"M6 18[ L]18 6|M18 6[ L]6 18|M18 6l-12 12"),
}
_COLOURS = {"✓": re.compile(r"green|emerald|success"), "✗": re.compile(r"\bred\b|\brose\b|danger")}
_BLANK_CELLS = ".//td[* or @class or @aria-label][not(normalize-space(translate(., '\xa0', ' ')))]"
_LIGATURES = ",".join(f".{name}" for name in ICON_FONTS)
_SPOKEN = ",".join(f".{name}" for name in SCREEN_READER_ONLY)
_NOT_ICONS = "a[href], img, button, input:not([type=checkbox]), textarea, iframe, video, audio, math"
_MOST_PARTS = 12
# Utility classes that start with these words are about layout, whatever they end in: "border-x" is no cross.
_LAYOUT_PREFIXES = ("border", "divide", "space", "gap", "overflow", "translate", "col", "column")


def normalize(tree: Tree) -> None:
    labels = tree.with_class((*SCREEN_READER_ONLY, *ICON_FONTS), template="{}:is(td *, th *)")
    for holder in dict.fromkeys(label.closest("td, th") for label in labels):
        if holder and holder.text.strip() and not holder.select_one("img"):
            _show_label(holder)
    if not tree.select_by_tag("td"):
        return
    for cell in cast("list[Element]", tree.root.xpath(_BLANK_CELLS)):
        parts = [cell, *cell.select("*")]
        if len(parts) <= _MOST_PARTS and not cell.select_one(_NOT_ICONS):
            meaning = _label_of(parts) or _sign_of(parts)
            if meaning:
                cell.text = printable(meaning)


def _show_label(cell: Element) -> None:
    """Make a cell's label its text, if its only words are for screen readers or spell the name of an icon."""
    ligatures = " ".join(map(words_of, cell.select(_LIGATURES)))
    spoken = " ".join(map(words_of, cell.select(_SPOKEN)))
    if len("".join(cell.text.split())) <= len((ligatures + spoken).replace(" ", "")):
        cell.text = spoken or _sign_named(ligatures) or ligatures


def _label_of(parts: list[Element]) -> str | None:
    labels = (part.attr(name) for name in ("aria-label", "title") for part in parts)
    return next((label for label in labels if label and label.strip()), None)


def _sign_of(parts: list[Element]) -> str | None:
    """Return the sign that a checkbox or an icon's name stands for, or else a drawing's strokes or colour."""
    for part in reversed(parts):
        if part.tag == "input":
            return "✓" if part.attr("checked") is not None else None
        attributes = filter(None, map(part.attr, ("data-icon", "icon", "name", "class")))
        for name in " ".join(attributes).split():
            if sign := _sign_named(name):
                return sign
    drawings = [part for part in parts if part.attr("data-outline") is not None]
    outlines = " ".join(drawing.attr("data-outline") or "" for drawing in drawings)
    names = " ".join(drawing.attr("data-icon") or "" for drawing in drawings)
    by_stroke = [sign for sign, pattern in _STROKES.items() if pattern.search(outlines)]
    by_colour = [sign for sign, pattern in _COLOURS.items() if pattern.search(names)]
    return next(iter(by_stroke + by_colour), None)


def _sign_named(name: str) -> str | None:
    words = [word for word in map(str.lower, _WORD.findall(name)) if not _VARIANT.fullmatch(word)]
    if not words or words[0] in _LAYOUT_PREFIXES:
        return None
    sign = _SIGN_OF.get(words[-1])
    is_negated = "not" in words or "no" in words
    if sign == "✓" and is_negated:
        return "✗"
    return sign
