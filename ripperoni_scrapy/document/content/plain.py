"""Plain documents: hand-written or generated pages with none of a publishing site's machinery.

What little is not content on such a page is either named as furniture or sits at its edges. So everything else
stays, short sections and link-only indexes too.
"""

from __future__ import annotations

from turbohtml import Node

from ripperoni_scrapy.document.content.choice import spare
from ripperoni_scrapy.document.content.furniture import furniture_in
from ripperoni_scrapy.document.content.outline import Outline
from ripperoni_scrapy.document.elements import HEADINGS
from ripperoni_scrapy.document.markdown.tree import Tree

_MACHINERY = "meta[property^='og:'], meta[name^='twitter:'], script[type='application/ld+json'], link[type*='+xml']"
_MOST_CLASS_NAMES = 45
_LONGEST_LABEL = 80


def outside_plain_document(tree: Tree) -> list[Node] | None:
    """What is not content, or None for a page that is not plain."""
    if tree.head.select_one(_MACHINERY) or len(tree.class_names) > _MOST_CLASS_NAMES:
        return None
    places = tree.select("main, [role=main]") or tree.select("article")
    if len(places) == 1 and places[0].text.strip():
        titles = [] if places[0].select_one("h1") else tree.select("h1:not(nav *, :has(a))")
        return spare(tree.root.children, [places[0], *titles[:1]]) + list(furniture_in(places[0]))

    outline = Outline(tree.root)
    keep = [True] * len(outline.texts)
    furniture = set(furniture_in(tree.root))
    for box, element in enumerate(outline.elements):
        if element in furniture and box not in outline.runs:
            blocks = outline.blocks_in(box)
            keep[blocks] = [False] * (blocks.stop - blocks.start)
    start = next(
        (number for number, block in enumerate(outline.texts) if keep[number] and _is_substance(outline, block)), 0
    )
    keep[:start] = [
        kept and block not in outline.links for kept, block in zip(keep[:start], outline.texts, strict=False)
    ]
    return outline.dropped_nodes(keep)


def _is_substance(outline: Outline, block: int) -> bool:
    unlinked = len(outline.texts[block]) - sum(map(len, outline.links.get(block, ())))
    return outline.tags[block] in ("pre", *HEADINGS) or unlinked > _LONGEST_LABEL
