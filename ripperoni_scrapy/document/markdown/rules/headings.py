"""A heading is one line of its own words, without permalink marks."""

from __future__ import annotations

from turbohtml import Element, Text

from ripperoni_scrapy.document.elements import BLOCK_SELECTOR, HEADING_SELECTOR, HEADINGS, words_of
from ripperoni_scrapy.document.markdown.tree import Tree

_MARK_CHARACTERS = "#¶§🔗⚓∞↩︎\u200b\ufe0f\xa0 \t\r\n"
_PERMALINK_CLASSES = ("headerlink", "hash-link", "header-anchor", "anchorjs-link", "heading-anchor", "doc-anchor")
_LONGEST_HEADING = 300


def is_permalink(link: Element) -> bool:
    """A link to its own heading that shows only a mark, an icon, or words meant for screen readers."""
    if "#" not in (link.attr("href") or "") or (link.select_one("img:not([alt=''])") and not link.attr("class")):
        return False
    hidden = "".join(part.text for part in link.select(".sr-only, .visually-hidden, svg, .material-icons"))
    text = link.text.replace(hidden, "")
    return not text.strip(_MARK_CHARACTERS) or text.strip().lower() in ("permalink", "link to this heading")


def remove_permalinks(tree: Tree) -> None:
    for heading in tree.select("[role=heading]"):
        level = heading.attr("aria-level") or "2"
        if heading.tag not in HEADINGS and level in tuple("123456"):
            heading.tag = f"h{level}"
    for link in tree.with_class(_PERMALINK_CLASSES, template="a{}"):
        if not link.text.strip(_MARK_CHARACTERS):
            link.extract()
    for link in tree.select(f":is({HEADING_SELECTOR},dt) a[href*='#']"):
        if is_permalink(link):
            link.extract()
        elif (link.attr("href") or "").startswith("#") and _is_whole_heading(link):
            link.unwrap()


def _is_whole_heading(link: Element) -> bool:
    heading = link.closest(HEADING_SELECTOR)
    return heading is not None and len(words_of(link)) > len(words_of(heading)) / 2


def normalize(tree: Tree) -> None:
    for heading in reversed(list(tree.root.iter_elements(HEADINGS))):
        text = heading.text
        if not text.strip() and not heading.select_one("img"):
            heading.tag = "div"
        elif len(heading) > 1 or (len(heading) == 1 and type(heading[0]) is Element):
            _flatten(heading, text)


def _flatten(heading: Element, text: str) -> None:
    blocks = heading.select(f"{BLOCK_SELECTOR},br")
    if any(
        block.tag in ("pre", "table", *HEADINGS) or (block.tag != "br" and len(text) > _LONGEST_HEADING)
        for block in blocks
    ):
        # An end tag is missing, and the heading has swallowed what follows it.
        first = next(block for block in blocks if block.tag != "br")
        if first.parent is heading and any(node.text.strip() for node in first.previous_siblings):
            heading.insert_after(first, *first.next_siblings)
            heading.remove("br")
        else:
            heading.tag = "div"
        return
    for block in blocks:
        block.insert_before(Text(" "))
        block.insert_after(Text(" "))
        block.unwrap()
