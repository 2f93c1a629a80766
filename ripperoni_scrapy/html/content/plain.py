"""Plain documents: hand-written or generated pages with none of a publishing site's boxes.

What little is not content on such a page is either named as boilerplate or sits at its edges. So everything else
stays, short sections and link-only indexes too.
"""

from turbohtml import Element, Node

from ripperoni_scrapy.html.content.boilerplate import boilerplate_in
from ripperoni_scrapy.html.content.choice import spare
from ripperoni_scrapy.html.content.names import holds_publishing_boxes
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.html.markdown.tree import Tree

_MOST_CLASS_NAMES = 120
_LONGEST_LABEL = 80
_MOST_OF_PAGE = 0.8


def outside_plain_document(tree: Tree) -> list[Node] | None:
    """What is not content, or None for a page that is not plain."""
    if holds_publishing_boxes(tree.root) or len(tree.class_names) > _MOST_CLASS_NAMES:
        return None
    if landmark := main_landmark(tree):
        return outside_landmark(tree, landmark)
    outline = Outline(tree.root)
    keep = [True] * len(outline.texts)
    boilerplate = set(boilerplate_in(tree.root))
    for box, element in enumerate(outline.elements):
        if element in boilerplate and box not in outline.runs:
            outline.mark(keep, box, False)
    if article := _lone_article(outline, keep):
        return outside_landmark(tree, article)
    start = next((block for block, box in enumerate(outline.blocks) if keep[block] and _is_substance(outline, box)), 0)
    for block in range(start):
        if outline.blocks[block] in outline.links:
            keep[block] = False
    return outline.dropped_nodes(keep)


def main_landmark(tree: Tree) -> Element | None:
    """The page's one `<main>`. Of nested ones, the innermost."""
    places = tree.select("main, [role=main]")
    if places and set(places[:-1]) <= set(places[-1].ancestors) and places[-1].text.strip():
        return places[-1]
    return None


def outside_landmark(tree: Tree, landmark: Element) -> list[Node]:
    titles = [] if landmark.select_one("h1") else tree.select("h1:not(nav *, :has(a))")
    return spare(tree.root.children, [landmark, *titles[:1]]) + list(boilerplate_in(landmark))


def _lone_article(outline: Outline, keep: list[bool]) -> Element | None:
    """An `<article>` stands for the page only if it holds most of it."""
    if outline.tags.count("article") != 1:
        return None
    box = outline.tags.index("article")
    sizes = [size * kept for size, kept in zip(outline.sizes, keep, strict=True)]
    return outline.elements[box] if sum(sizes[outline.blocks_in(box)]) > _MOST_OF_PAGE * sum(sizes) else None


def _is_substance(outline: Outline, box: int) -> bool:
    unlinked = len(outline.texts[box]) - sum(map(len, outline.links.get(box, ())))
    return outline.tags[box] in ("pre", *HEADINGS) or unlinked > _LONGEST_LABEL
