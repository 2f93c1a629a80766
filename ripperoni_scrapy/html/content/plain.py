"""A plain document is a hand-written or generated page with none of a publishing site's boxes.

What little is not content on such a page is either named as boilerplate or sits at its edges. So everything else
stays, short sections and link-only indexes too.
"""

import re

from turbohtml import Element, Node

from ripperoni_scrapy.html.content.boilerplate import boilerplate_in
from ripperoni_scrapy.html.content.choice import spare
from ripperoni_scrapy.html.content.names import holds_publishing_boxes
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.content.pagers import pager_in, trail_in
from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.html.markdown.tree import Tree

_MOST_CLASS_NAMES = 120
_DIGEST = re.compile(r"[0-9a-f]{16,}")
_LONGEST_LABEL = 80
_MOST_OF_PAGE = 0.8


def outside_plain_document(tree: Tree) -> list[Node] | None:
    """Return what is not content, or None for a page that is not plain."""
    if holds_publishing_boxes(tree.root) or _count_styles(tree) > _MOST_CLASS_NAMES:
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
    # Links above the first heading, code or paragraph are navigation.
    openings = (block for block, box in enumerate(outline.blocks) if keep[block] and _opens_content(outline, box))
    for block in range(next(openings, 0)):
        if outline.blocks[block] in outline.links:
            keep[block] = False
    return outline.dropped_nodes(keep)


def _count_styles(tree: Tree) -> int:
    """Return the number of class names. Those that differ only in a digest tag entries of one kind, and count once."""
    return len({_DIGEST.sub("", name) for name in tree.class_names})


def main_landmark(tree: Tree) -> Element | None:
    """Return the page's one `<main>`, or the innermost of nested ones."""
    places = tree.select("main, [role=main]")
    if not places:
        return None
    *outer, innermost = places
    if set(outer) <= set(innermost.ancestors) and innermost.text.strip():
        return innermost
    return None


def outside_landmark(tree: Tree, landmark: Element) -> list[Node]:
    """Return the boilerplate in the landmark, and everything outside it but the page's title."""
    titles = [] if landmark.select_one("h1") else tree.select("h1:not(nav *, :has(a))")
    inside = [*boilerplate_in(landmark), *pager_in(landmark, tree), *trail_in(landmark, tree)]
    return [*spare(tree.root.children, [landmark, *titles[:1]]), *inside]


def _lone_article(outline: Outline, keep: list[bool]) -> Element | None:
    """Return the page's only `<article>`, if it holds most of the page, and no text leads up to it."""
    if outline.tags.count("article") != 1:
        return None
    box = outline.tags.index("article")
    inside = outline.blocks_in(box)
    sizes = outline.kept_sizes(keep)
    if sum(sizes[inside]) <= _MOST_OF_PAGE * sum(sizes):
        return None
    above = [outline.tags[outline.blocks[block]] for block in range(inside.start) if keep[block]]
    has_title = outline.elements[box].select_one("h1") is not None
    if not has_title and "h1" in above and "p" in above[above.index("h1") :]:
        return None
    return outline.elements[box]


def _opens_content(outline: Outline, box: int) -> bool:
    unlinked = len(outline.texts[box]) - sum(map(len, outline.links.get(box, ())))
    return outline.tags[box] in ("pre", *HEADINGS) or unlinked > _LONGEST_LABEL
