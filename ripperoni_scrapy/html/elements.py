"""Tell what kind of thing an element is, and what stands next to it on its line."""

from typing import Literal

from turbohtml import Document, Element, Node, Text

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CONTAINERS = (
    *("address", "article", "aside", "center", "dialog", "div", "fieldset", "figcaption", "figure", "footer"),
    *("form", "header", "hgroup", "legend", "main", "nav", "search", "section"),
)
BLOCKS = frozenset(
    (
        *HEADINGS,
        *CONTAINERS,
        *("body", "blockquote", "details", "summary", "hr", "p", "pre", "xmp", "listing", "plaintext"),
        *("ul", "ol", "menu", "dir", "li", "dl", "dt", "dd"),
        *("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
    )
)
HEADING_SELECTOR = ",".join(HEADINGS)
BLOCK_SELECTOR = ",".join(sorted(BLOCKS))
HTML_SPACE = " \t\r\n\f"


def part_of(dom: Document, tag: Literal["head", "body"]) -> Element:
    """Return the page's head or body, or an empty one if it has none."""
    for child in child_elements(dom.root or dom):
        if child.tag == tag:
            return child
    return Element(tag)


def words_of(node: Node) -> str:
    """Return the node's text with its whitespace collapsed."""
    return " ".join(node.text.split())


def spaced_words_of(node: Node) -> str:
    """Return the node's text as `words_of` does, but with a space wherever an element starts or ends."""
    return " ".join(" ".join(node.strings).split())


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


def parent_of(node: Node) -> Element | None:
    parent = node.parent
    return parent if type(parent) is Element else None


def child_elements(element: Node) -> list[Element]:
    return [child for child in element.children if type(child) is Element]


def next_element(node: Node) -> Element | None:
    """Return the sibling element that follows with nothing but whitespace between."""
    for sibling in node.next_siblings:
        if type(sibling) is Element:
            return sibling
        if type(sibling) is Text and sibling.data.strip():
            break
    return None


def inline_neighbour(node: Node, *, after: bool = False, skip_space: bool = False) -> Node | None:
    """Return the text, image, break, link or code before (or after) `node` in its paragraph, seen through wrappers."""
    while True:
        sibling = node.next_sibling if after else node.previous_sibling
        if sibling is None:
            parent = node.parent
            if type(parent) is not Element or parent.tag in BLOCKS:
                return None
            node = parent
            continue
        node = sibling
        while type(node) is Element:
            if node.tag in BLOCKS:
                return None
            if node.tag in ("img", "br", "code", "input"):
                return node
            if not len(node):
                break
            node = node[0 if after else len(node) - 1]
        if type(node) is Text:
            text = node.data.strip() if skip_space else node.data
            if text:
                return node
