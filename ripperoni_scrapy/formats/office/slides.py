"""Put the shapes of each slide in reading order, which anydoc takes in the order of their drawing."""

from typing import NamedTuple

from lxml import etree

from ripperoni_scrapy.formats.office.marks import Marks
from ripperoni_scrapy.formats.office.parts import Element, Parts, attribute, text_of
from ripperoni_scrapy.formats.symbol_fonts import symbol_text

_SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic")
_MOST_SHAPES = 300


class _Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def is_above(self, other: _Box) -> bool:
        overlaps = self.left < other.left + other.width and other.left < self.left + self.width
        return overlaps and self.top + self.height // 2 < other.top


def mend(parts: Parts, marks: Marks) -> None:
    people = (person for name in parts.named(r"ppt/(?:commentA|a)uthors\.xml") for person in parts.parse(name))
    authors = {attribute(person, "id"): attribute(person, "name") for person in people}
    for name in parts.named(r"ppt/slides/\w+\.xml"):
        root = parts.parse(name)
        before = etree.tostring(root)
        for holder in list(root.iter("{*}spTree", "{*}grpSp")):
            shapes = list(holder.iterchildren(*_SHAPES))
            if (ordered := _in_reading_order(shapes)) != shapes:
                holder.extend(ordered)
        for font in root.iter("{*}sym"):
            for run in font.iterancestors("{*}r"):
                for text in run.iter("{*}t"):
                    text.text = "".join(
                        _symbol(character, attribute(font, "typeface")) for character in text.text or ""
                    )
        citations = ""
        for part in parts.related(name, "comments"):
            for comment in parts.parse(part).iter("{*}cm"):
                words = comment.findtext("{*}text") or text_of(comment)
                citations += marks.comment(authors.get(attribute(comment, "authorId"), ""), words)
        texts = list(root.iter("{*}t"))
        if texts:
            texts[-1].text = (texts[-1].text or "") + citations
        if etree.tostring(root) != before:
            parts.write(name, root)


def _symbol(character: str, font: str) -> str:
    """A run's font of symbols is only for its characters for private use."""
    return symbol_text(character, font) if "\uf000" <= character <= "\uf0ff" else character


def _in_reading_order(shapes: list[Element]) -> list[Element]:
    """The title comes first, and any other shape before those that lie under it. Otherwise the order stays."""
    titles = list(filter(_is_title, shapes))
    ordered: list[tuple[Element, _Box | None]] = []
    for shape in shapes:
        if shape in titles:
            continue
        box = _box_of(shape) if len(shapes) <= _MOST_SHAPES else None
        below = (
            place for place, (_, other) in enumerate(ordered if box else ()) if box and other and box.is_above(other)
        )
        ordered.insert(next(below, len(ordered)), (shape, box))
    return titles + [shape for shape, _ in ordered]


def _is_title(shape: Element) -> bool:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type") in ("title", "ctrTitle")


def _box_of(shape: Element) -> _Box | None:
    frame = next(shape.iter("{*}xfrm"), None)
    if frame is None:  # it stands where its layout says
        return None
    corner, extent = frame.find("{*}off"), frame.find("{*}ext")
    values = attribute(corner, "x"), attribute(corner, "y"), attribute(extent, "cx"), attribute(extent, "cy")
    return _Box(*map(int, values)) if all(value.removeprefix("-").isdecimal() for value in values) else None
