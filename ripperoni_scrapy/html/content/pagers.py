"""Find the links to the pages before and after, and the trail above the title, where no name marks them."""

import re

from turbohtml import Element, Node

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.tree import Tree

_DIRECTION = re.compile(
    r"[←«‹ ]{0,2}(?:prev(?:ious)?|next|zurück|weiter|précédent|suivant|anterior|siguiente|上一页|下一页|前へ|次へ)"
    r"(?: page)?[ →»›]{0,2}",
    re.IGNORECASE,
)
_ARROW = re.compile(r"(?:chevron|arrow|caret|angle)-?(?:left|right)", re.IGNORECASE)
_LONGEST_STEP = 40
_LONGEST_TRAIL = 150


def pager_in(content: Element, tree: Tree) -> list[Element]:
    """Return the box of one or two links that ends the content, if each link points back or on."""
    box = _last_box(content)
    while box is not None and box.tag == "div" and not _holds_only_links(box):
        box = _last_box(box)
    if box is None or box.tag != "div":
        return []
    links = box.select("a[href]")
    return [box] if len(links) <= 2 and all(_points_along(link, tree) for link in links) else []


def _last_box(holder: Element) -> Element | None:
    last = _last_with_text(holder)
    while type(last) is Element and last.tag in ("article", "section", "main"):
        last = _last_with_text(last)
    return last if type(last) is Element else None


def _last_with_text(holder: Element) -> Node | None:
    return next((child for child in reversed(list(holder.children)) if child.text.strip()), None)


def _holds_only_links(box: Element) -> bool:
    return all(type(child) is Element and child.tag == "a" for child in box.children if child.text.strip())


def _points_along(link: Element, tree: Tree) -> bool:
    if link.attr("rel") in ("prev", "next") or any(_DIRECTION.fullmatch(text.strip()) for text in link.strings):
        return True
    # A card that somebody wrote may have an arrow too, but it has a heading.
    has_arrow = any(_ARROW.search(tree.icons.get(holder, "")) for holder in (link, *link.iter_elements()))
    return has_arrow and link.select_one("h2, h3, h4") is None


def trail_in(content: Element, tree: Tree) -> list[Element]:
    """Return the line of short steps that stands right before the title, with arrows between them."""
    title = content.select_one("h1")
    before = next((node for node in title.previous_siblings if node.text.strip()), None) if title else None
    if type(before) is not Element or before.tag != "div" or len(words_of(before)) > _LONGEST_TRAIL:
        return []
    has_arrows = any(_ARROW.search(tree.icons.get(holder, "")) for holder in (before, *before.iter_elements()))
    return [before] if has_arrows and all(len(text) <= _LONGEST_STEP for text in before.strings) else []
