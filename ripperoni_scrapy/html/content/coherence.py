"""From a score for each block to a text that holds together."""

from collections.abc import Sequence

from ripperoni_scrapy.html.content.comments import drop_comments
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.content.regions import Regions
from ripperoni_scrapy.html.elements import HEADINGS

_UNITS = frozenset(("table", "ul", "ol", "dl", "figure", "blockquote"))
_LONGEST_ITEM = 3
"""A list or table with more blocks than this in an item or cell is a layout, and is not taken whole."""
_HOPELESS = 0.025
_MOST = 0.6


def make_coherent(outline: Outline, scores: Sequence[float], threshold: float, url: str | None) -> list[bool]:
    chosen = [score >= threshold for score in scores]
    _keep_kin(outline, chosen, scores)
    for box in _split_units(outline, chosen):
        blocks = outline.blocks_in(box)
        content = sum(score * size for score, size in zip(scores[blocks], outline.sizes[blocks], strict=True))
        outline.mark(chosen, box, content >= threshold * outline.size_of(box))
    drop_comments(outline, chosen, scores, url)
    keep = Regions(outline, chosen, scores).content()
    _keep_headings(outline, keep)
    return keep


def _keep_kin(outline: Outline, keep: list[bool], scores: Sequence[float]) -> None:
    """Where the same part of most posts or cards is kept, it is kept in the others too, however short."""
    kin: dict[int, list[int]] = {}
    for number, block in enumerate(outline.texts):
        kin.setdefault(outline.kinship[block], []).append(number)
    blocks = outline.blocks
    for members in kin.values():
        if len(members) > 2 and _MOST * len(members) <= sum(keep[number] for number in members) < len(members):
            parents = {outline.parents[blocks[number]] for number in members if keep[number]}
            for number in members if len(parents) > 1 else ():
                keep[number] |= outline.parents[blocks[number]] not in parents and scores[number] > _HOPELESS


def _split_units(outline: Outline, keep: list[bool]) -> list[int]:
    """The tables, lists and figures that are partly kept, innermost first."""
    tags, before, ends = outline.tags, outline.blocks_before, outline.ends
    return [
        box
        for box in reversed([box for box, tag in enumerate(tags) if tag in _UNITS and ends[box] > box + 1])
        if len(set(keep[outline.blocks_in(box)])) > 1
        and not any(
            tags[inner] in ("td", "li", "dd") and before[ends[inner]] - before[inner] > _LONGEST_ITEM
            for inner in range(box + 1, ends[box])
        )
    ]


def _keep_headings(outline: Outline, keep: list[bool]) -> None:
    """A heading stays with the block that follows it, and the page keeps its title."""
    headings = [box for box, tag in enumerate(outline.tags) if tag in HEADINGS]
    for box in reversed(headings):
        blocks = outline.blocks_in(box)
        if blocks.stop < len(keep) and keep[blocks.stop] and not keep[blocks.start] and _introduces(outline, box):
            outline.mark(keep, box, True)
    titles = [box for box in headings if outline.tags[box] == "h1"]
    if titles and True in keep and not any(keep[outline.blocks_before[box]] for box in titles):
        last = len(keep) - keep[::-1].index(True)
        candidates = [box for box in titles if outline.blocks_before[box] < last and not _is_logo(outline, box)]
        above = [box for box in candidates if outline.blocks_before[box] < keep.index(True)]
        for box in above[-1:] or candidates[:1]:
            outline.mark(keep, box, True)


def _introduces(outline: Outline, heading: int) -> bool:
    """Whether the heading opens a box that goes on after it, rather than ending a box of other things."""
    box = heading
    while box and outline.ends[box] <= outline.ends[heading]:
        if outline.blocks_before[box] != outline.blocks_before[heading]:
            return False
        box = outline.parents[box]
    return not _is_logo(outline, heading)


def _is_logo(outline: Outline, box: int) -> bool:
    return outline.elements[box].matches("nav *, [class*=logo i], [class*=site-t i], :has(a[href='/'], a[rel=home])")
