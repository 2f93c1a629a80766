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
"""These classes select fonts that draw a word as a picture."""
_CHROME = ("mw-editsection", "mw-jump-link", "mw-cite-backlink", "notable-traits", "srclink")
# These classes mark a documentation generator's controls, but only in the position that the selector gives.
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
_WHOLE_PAGE_SHARE = 0.8  # an element with more than this share of the text is the page itself
_LONGEST_SCRIPT_NOTICE = 400  # a longer <noscript> is content, even if it mentions JavaScript
_STREAMED_ID = re.compile(r"S:\w+")  # a late part of a React page, for which the page has no place
_ICON_GLYPHS = re.compile(r"\s*[\ue000-\uf8ff][\ue000-\uf8ff\s/]*")


def remove_marks(tree: Tree) -> None:
    """Remove unprintable characters from the page's text, including any that would pass for our marks."""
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
    """Return whether this is a panel that a click opens, or a whole page that hides until its scripts have run."""
    identifier = element.attr("id") or ""
    if element.attr("role") in ("tabpanel", "region") or identifier in tree.controlled_ids:
        return True
    if _STREAMED_ID.fullmatch(identifier) or _OPENS_ON_DEMAND.search(element.attr("class") or ""):
        return True
    return _is_folded_row(element) or _is_whole_page(element, tree) or _looks_like_panel(element)


def _is_folded_row(element: Element) -> bool:
    """Return whether this is a row of data that a tree, a filter or "Show more" hides, and not a form's spare row."""
    return element.tag == "tr" and bool(element.text.strip()) and not element.select_one("input, select, textarea")


def _is_whole_page(element: Element, tree: Tree) -> bool:
    if not len(element) or element.tag == "span":
        return False
    return len(element.text.strip()) > _WHOLE_PAGE_SHARE * tree.text_length


def _looks_like_panel(element: Element) -> bool:
    """Return whether this is a passage under the heading or control that opens it, or one in a row of slides."""
    before = next((node for node in element.previous_siblings if type(node) is Element), None)
    if before is None or element.tag == "span" or _OVERLAY.search(f"{element.attr('class')} {element.attr('id')}"):
        return False
    first_class = classes_of(element)[:1]
    is_next_slide = bool(first_class) and classes_of(before)[:1] == first_class
    is_introduced = before.tag in _OPENERS or is_next_slide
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
        return len(text) > _LONGEST_SCRIPT_NOTICE or "javascript" not in text.lower()
    return _button_holds_content(element)


def _button_holds_content(element: Element) -> bool:
    """Return whether a button is the label of a panel, is part of a title, or wraps content of its own."""
    if not element.text.strip() and element.closest(HEADING_SELECTOR):
        return False
    is_label = element.attr("aria-expanded") is not None and element.attr("aria-haspopup") in (None, "false")
    return is_label or bool(
        element.closest(f"{HEADING_SELECTOR},dt,th,summary") or element.select_one(f"{HEADING_SELECTOR},p,img[alt]")
    )
