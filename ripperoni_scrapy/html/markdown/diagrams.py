"""An inline SVG drawing cannot be saved in Markdown, but the labels of a diagram can."""

from itertools import groupby

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, spaced_words_of

_LABEL_TAGS = ("text", "foreignObject")
# A switch shows its first child only. The others are for viewers that cannot.
_NOT_DRAWN = "defs, symbol, switch > * + *"
_DECORATIVE = f"a, button, {HEADING_SELECTOR}, mjx-container, svg[aria-hidden=true], svg svg"
_FEWEST_WORDED_LABELS = 2
"""A drawing with fewer is an icon, an avatar or a logo."""


def stand_in_for(drawing: Element) -> Element | None:
    """Return a paragraph to take a diagram's place, or None if the drawing is no diagram.

    It holds an embedded image with the labels as its alt text. So it is chosen as a picture is, and leaves that text.
    """
    has_labels = next(drawing.iter_elements(_LABEL_TAGS), None) is not None
    if not has_labels or drawing.closest(_DECORATIVE):
        return None
    drawn = [element for element in drawing.iter_elements(_LABEL_TAGS) if not element.closest(_NOT_DRAWN)]
    texts = map(spaced_words_of, drawn)  # each line of a label is an element
    labels = [text for text, _ in groupby(filter(None, texts))]  # a shadow or an outline repeats its label
    worded = [label for label in labels if any(map(str.isalpha, label))]
    if len(worded) < _FEWEST_WORDED_LABELS:
        return None
    caption = " · ".join(labels)
    if title := drawing.select_one(":scope > title"):
        caption = f"{spaced_words_of(title)}: {caption}".removeprefix(": ")
    paragraph = Element("p")
    paragraph.append(Element("img", {"src": "data:,", "alt": caption}))
    return paragraph
