"""Turn a score for each block into a text that holds together."""

from collections.abc import Sequence

from ripperoni_scrapy.html.content.comments import drop_comments
from ripperoni_scrapy.html.content.entries import keep_entries
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.content.regions import Regions
from ripperoni_scrapy.html.elements import HEADINGS

_UNITS = frozenset(("table", "ul", "ol", "dl", "figure", "blockquote"))
_LONGEST_ITEM = 3
"""A list or table with more blocks than this in an item or cell is a layout, and is not taken whole."""
_FEWEST_KIN = 3
_KIN_MAJORITY = 0.6
"""If this share of a group of kin is kept, the others follow."""
_HOPELESS_SCORE = 0.025
"""A block that scores no more than this does not follow its kin."""


def make_coherent(outline: Outline, scores: Sequence[float], threshold: float, url: str | None) -> list[bool]:
    """Return, for each block, whether it stays."""
    chosen = [score >= threshold for score in scores]
    _keep_kin(outline, chosen, scores)
    for box in _partly_kept_units(outline, chosen):
        blocks = outline.blocks_in(box)
        content = sum(score * size for score, size in zip(scores[blocks], outline.sizes[blocks], strict=True))
        outline.mark(chosen, box, content >= threshold * outline.size_of(box))
    drop_comments(outline, chosen, scores, url)
    keep = Regions(outline, chosen, scores).content()
    keep_entries(outline, keep)
    _keep_headings(outline, keep)
    return keep


def _keep_kin(outline: Outline, keep: list[bool], scores: Sequence[float]) -> None:
    """Keep a part of every post or card, however short, if the same part is kept in most of them."""
    kin: dict[int, list[int]] = {}
    for number, block in enumerate(outline.texts):
        kin.setdefault(outline.kinship[block], []).append(number)
    blocks = outline.blocks
    for members in kin.values():
        if len(members) < _FEWEST_KIN:
            continue
        kept = [number for number in members if keep[number]]
        if not _KIN_MAJORITY * len(members) <= len(kept) < len(members):
            continue
        parents = {outline.parents[blocks[number]] for number in kept}
        if len(parents) == 1:
            continue
        for number in members:
            if outline.parents[blocks[number]] not in parents and scores[number] > _HOPELESS_SCORE:
                keep[number] = True


def _partly_kept_units(outline: Outline, keep: list[bool]) -> list[int]:
    """Return the tables, lists and figures that are partly kept, innermost first."""
    ends = outline.ends
    units = [box for box, tag in enumerate(outline.tags) if tag in _UNITS and ends[box] > box + 1]
    partly_kept = [box for box in reversed(units) if len(set(keep[outline.blocks_in(box)])) > 1]
    return [box for box in partly_kept if not _is_layout(outline, box)]


def _is_layout(outline: Outline, unit: int) -> bool:
    tags = outline.tags
    before = outline.blocks_before
    ends = outline.ends
    return any(
        tags[inner] in ("td", "li", "dd") and before[ends[inner]] - before[inner] > _LONGEST_ITEM
        for inner in range(unit + 1, ends[unit])
    )


def _keep_headings(outline: Outline, keep: list[bool]) -> None:
    """Keep each heading with the block that follows it, and keep the page's title."""
    headings = [box for box, tag in enumerate(outline.tags) if tag in HEADINGS]
    for box in reversed(headings):
        blocks = outline.blocks_in(box)
        is_next_kept = blocks.stop < len(keep) and keep[blocks.stop]
        if is_next_kept and not keep[blocks.start] and _introduces(outline, box):
            outline.mark(keep, box, True)
    _keep_title(outline, keep, [box for box in headings if outline.tags[box] == "h1"])


def _keep_title(outline: Outline, keep: list[bool], titles: list[int]) -> None:
    """If no title is kept, keep the nearest one above the content, or else the first one inside it."""
    before = outline.blocks_before
    if not titles or not any(keep) or any(keep[before[box]] for box in titles):
        return
    content_start = keep.index(True)
    content_end = len(keep) - keep[::-1].index(True)
    candidates = [box for box in titles if before[box] < content_end and not _is_logo(outline, box)]
    above = [box for box in candidates if before[box] < content_start]
    if above:
        outline.mark(keep, above[-1], True)
    elif candidates:
        outline.mark(keep, candidates[0], True)


def _introduces(outline: Outline, heading: int) -> bool:
    """Return whether the heading opens a box that goes on after it, rather than ending a box of other things."""
    box = heading
    while box and outline.ends[box] <= outline.ends[heading]:
        if outline.blocks_before[box] != outline.blocks_before[heading]:
            return False
        box = outline.parents[box]
    return not _is_logo(outline, heading)


def _is_logo(outline: Outline, box: int) -> bool:
    return outline.elements[box].matches("nav *, [class*=logo i], [class*=site-t i], :has(a[href='/'], a[rel=home])")
