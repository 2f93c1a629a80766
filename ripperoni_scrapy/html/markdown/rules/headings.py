"""A heading is one line of its own words, without permalinks."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import BLOCK_SELECTOR, HEADING_SELECTOR, HEADINGS, words_of
from ripperoni_scrapy.html.markdown.tree import Tree

_PERMALINK_SIGNS = "#¶§🔗⚓∞◆♦⛓❡↵↩︎\u200b\ufe0f\xa0 \t\r\n"
_PERMALINK_CLASSES = (
    "headerlink",
    "hash-link",
    "header-anchor",
    "anchorjs-link",
    "heading-anchor",
    "doc-anchor",
    "anchor",
)
_PERMALINK_WORDS = re.compile(
    r"\[?(?:permalink|(?:perma|permanent |direct )?link to this \w+|(?:copy|anchor) link)\]?|[\ue000-\uf8ff]",
    re.IGNORECASE,
)
_LONGEST_HEADING = 300
_LONGEST_BADGE = 30


def is_permalink(link: Element) -> bool:
    """Return whether this links to its own heading, and shows only a sign, an icon or words for screen readers."""
    href = link.attr("href") or ""
    if "#" not in href:
        return False
    if link.select_one("img:not([alt=''])") and not link.attr("class"):
        heading = link.closest(HEADING_SELECTOR)
        if not (href.startswith("#") and heading and heading.text.strip()):
            return False
    text = link.text
    if not text.strip(_PERMALINK_SIGNS):
        return True
    hidden = "".join(part.text for part in link.select(".sr-only, .visually-hidden, svg, .material-icons"))
    text = text.replace(hidden, "").strip(_PERMALINK_SIGNS)
    return not text or bool(_PERMALINK_WORDS.fullmatch(text))


def remove_permalinks(tree: Tree) -> None:
    for link in tree.with_class(_PERMALINK_CLASSES, template="a{}"):
        if not link.text.strip(_PERMALINK_SIGNS):
            link.extract()
    titles = tree.root.iter_elements((*HEADINGS, "dt"))
    for link in dict.fromkeys(link for title in titles for link in title.iter_elements("a")):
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
        elif _has_markup(heading):
            _flatten(heading, text)
        if "\xa0\xa0" in text and heading.tag != "div":  # the indentation of a signature's later lines
            for node in heading.descendants:
                if type(node) is Text:
                    node.data = node.data.replace("\xa0", " ")


def _has_markup(heading: Element) -> bool:
    if len(heading) == 1:
        return type(heading[0]) is Element
    return len(heading) > 1


def _flatten(heading: Element, text: str) -> None:
    """Put the heading on one line, or move out the content that it holds by mistake."""
    blocks = heading.select(f"{BLOCK_SELECTOR},br")
    holds_prose = len(text) > _LONGEST_HEADING and any(len(block.text) > _LONGEST_BADGE for block in blocks)
    if holds_prose or any(block.tag in ("pre", "table", *HEADINGS) for block in blocks):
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
