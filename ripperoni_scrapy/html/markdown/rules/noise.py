"""Remove what a reader never sees, and controls that mean nothing on paper."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, classes_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import NOT_PRINTABLE, printable

NEVER_SHOWN = frozenset(
    (
        *("script", "style", "template", "svg", "canvas", "select", "textarea", "datalist", "title", "link", "meta"),
        *("noembed", "noframes", "rp", "map", "iframe", "object", "embed", "video", "audio"),
    )
)
_NEVER_SHOWN = ",".join(sorted(NEVER_SHOWN))
SCREEN_READER_ONLY = (
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "show-for-sr"),
    *("is-sr-only", "u-visually-hidden", "govuk-visually-hidden", "usa-sr-only", "element-invisible"),
)
ICON_FONTS = (
    *("material-icons", "material-icons-outlined", "material-icons-round"),
    *("material-symbols-outlined", "material-symbols-rounded", "material-symbols-sharp"),
)
"""Fonts that draw a word as a picture."""
_CHROME = ("mw-editsection", "mw-jump-link", "mw-cite-backlink", "notable-facts", "srclink")
# Names that are a documentation generator's controls only in this position.
_CHROME_IN_PLACE = {
    "hideme": "{}[data-summary]",
    "ttc": "div{}:has(> .ttname)",
    "out-of-band": ":is(.main-heading, h1) > {}",
    "rightside": "{}:has(> .srclink, > .src, > .since)",
    "dynheader": "{} > img",
    "inherit_header": "{} img",
}
HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_OPENS_ON_DEMAND = re.compile(
    r"accordion|collaps|tab-?pane|tab-?content|answer|faq|spoiler|expand|toggle", re.IGNORECASE
)
_OVERLAY = re.compile(r"modal|popup|dialog|tooltip|cookie|consent|error|mobile|desktop|hidden", re.IGNORECASE)
_OPENERS = frozenset(("h2", "h3", "h4", "h5", "h6", "button", "a", "label", "dt"))
_SHORTEST_PANEL = 120
_STREAMED_ID = re.compile(r"S:\w+")  # a late part of a React page, for which the page has no place
_ICON_GLYPHS = re.compile(r"\s*[\ue000-\uf8ff][\ue000-\uf8ff\s/]*")


def remove_marks(tree: Tree) -> None:
    if NOT_PRINTABLE.search(tree.root.text):
        for node in tree.root.descendants:
            if type(node) is Text:
                node.data = printable(node.data)


def normalize(tree: Tree) -> None:
    for element in tree.select("[hidden], [style*=none i], [style*=hidden i]"):
        if _is_hidden(element) and not _is_revealed_later(element, tree):
            element.extract()
    for name, template in _CHROME_IN_PLACE.items():
        for element in tree.with_class((name,), template=template):
            element.extract()
    for element in tree.with_class(SCREEN_READER_ONLY + ICON_FONTS + _CHROME):
        if element.tag != "h1":
            element.extract()
    for element in list(tree.root.iter_elements(("button", "noscript", "input", "dialog", "label"))):
        if not _holds_content(element):
            element.extract()
    tree.root.remove(_NEVER_SHOWN)


def _is_hidden(element: Element) -> bool:
    return element.attr("hidden") not in (None, "until-found") or bool(HIDING_STYLE.search(element.attr("style") or ""))


def _is_revealed_later(element: Element, tree: Tree) -> bool:
    """Panels that a click opens, and whole pages that hide until their scripts have run."""
    identifier = element.attr("id") or ""
    return (
        element.attr("role") in ("tabpanel", "region")
        or identifier in tree.controlled_ids
        or bool(_STREAMED_ID.fullmatch(identifier) or _OPENS_ON_DEMAND.search(element.attr("class") or ""))
        or (len(element) > 0 and element.tag != "span" and len(element.text.strip()) > 0.8 * tree.text_length)
        or _looks_like_panel(element)
    )


def _looks_like_panel(element: Element) -> bool:
    """A passage under the heading or control that opens it, or one in a row of slides."""
    before = next((node for node in element.previous_siblings if type(node) is Element), None)
    if before is None or element.tag == "span" or _OVERLAY.search(f"{element.attr('class')} {element.attr('id')}"):
        return False
    name = classes_of(element)[:1]
    is_introduced = before.tag in _OPENERS or (bool(name) and classes_of(before)[:1] == name)
    return is_introduced and len(words_of(element)) > _SHORTEST_PANEL and not element.select_one("form, input")


def _holds_content(element: Element) -> bool:
    if element.tag == "input":
        return (element.attr("type") or "").lower() == "checkbox" and "toggle" not in (element.attr("class") or "")
    if element.tag == "label":
        return not _ICON_GLYPHS.fullmatch(element.text)
    if element.tag == "dialog":
        return element.attr("open") is not None
    if element.tag == "noscript":
        text = element.text
        return len(text) > 400 or "javascript" not in text.lower()
    if not element.text.strip() and element.closest(HEADING_SELECTOR):
        return False
    is_label = element.attr("aria-expanded") is not None and element.attr("aria-haspopup") in (None, "false")
    return is_label or bool(
        element.closest(f"{HEADING_SELECTOR},dt,th,summary") or element.select_one(f"{HEADING_SELECTOR},p,img[alt]")
    )
