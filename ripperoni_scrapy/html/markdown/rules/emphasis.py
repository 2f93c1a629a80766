"""Every way to say bold, italic or struck out becomes <strong>, <em> or <del>, never nested in itself."""

import re

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import BLOCK_SELECTOR, HEADING_SELECTOR, inline_neighbour, parent_of
from ripperoni_scrapy.html.markdown.rules.styles import MONOSPACE
from ripperoni_scrapy.html.markdown.tree import Tree

_SYNONYMS = {"b": "strong", "i": "em", "cite": "em", "dfn": "em", "var": "em", "s": "del", "strike": "del"}
_STYLES = {
    "strong": re.compile(r"(?<![\w-])font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE),
    "em": re.compile(r"(?<![\w-])font-style\s*:\s*(?:italic|oblique)", re.IGNORECASE),
    "del": re.compile(r"line-through", re.IGNORECASE),
}
_NOT_BOLD = re.compile(r"(?<![\w-])font-weight\s*:\s*(?:normal|[1-4]00)", re.IGNORECASE)
_LONGEST_STYLED_CODE = 100
_REDUNDANT = f"strong strong, em em, del del, :is({HEADING_SELECTOR}) strong"


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(_SYNONYMS)):
        element.tag = _SYNONYMS[element.tag]
    for element in tree.select("span[style], font[style], strong[style], p[style]"):
        style = element.attr("style") or ""
        if element.tag == "strong" and _NOT_BOLD.search(style):
            element.tag = "span"
        if element.tag != "p" and MONOSPACE.search(style) and _is_among_prose(element):
            element.wrap_children(Element("code"))
        for tag, pattern in _STYLES.items():
            if pattern.search(style):
                element.wrap_children(Element(tag))
    tree.root.strip_tags("span, font")
    tree.root.strip_tags(_REDUNDANT)


def _is_among_prose(element: Element) -> bool:
    """Return whether this is a short run beside text in another font. Only there does monospace mean code."""
    if len(element.text) > _LONGEST_STYLED_CODE or element.select_one(f"{BLOCK_SELECTOR},br,img"):
        return False
    beside = (inline_neighbour(element, after=after, skip_space=True) for after in (False, True))
    holders = [parent_of(node) for node in beside if node]
    return any(holder and not MONOSPACE.search(holder.attr("style") or "") for holder in holders)


def trim(tree: Tree) -> None:
    """Move spaces out of the edges of emphasis, where the serializer can collapse them with their neighbours."""
    for element in list(tree.root.iter_elements(_STYLES)):
        text = element.text
        if text[:1].isspace() and _strip_edge(element, at_end=False):
            element.insert_before(Text(" "))
        if text[-1:].isspace() and _strip_edge(element, at_end=True):
            element.insert_after(Text(" "))


def _strip_edge(element: Element, *, at_end: bool) -> bool:
    """Strip the whitespace from one edge of the element, and return whether there was any."""
    nodes: list[Node] = list(element.descendants)
    if at_end:
        nodes.reverse()
    stripped = False
    for node in nodes:
        if type(node) is Text:
            rest = node.data.rstrip() if at_end else node.data.lstrip()
            if rest != node.data:
                stripped = True
            node.data = rest
            if rest:
                break
        elif type(node) is Element and node.tag == "img":
            break
    return stripped
