"""From a score for each block to a text that holds together."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ripperoni_scrapy.document.content.outline import LOOSE, Outline
from ripperoni_scrapy.document.elements import HEADINGS

_UNITS = frozenset(("table", "ul", "ol", "dl", "figure", "blockquote"))
_PROSE = frozenset(("p", "pre", LOOSE, *_UNITS, *HEADINGS))
_LONGEST_ITEM = 3
"""A list or table with more blocks than this in an item or cell is a layout, and is not taken whole."""
_HOPELESS = 0.25
_MOST = 0.6


def make_coherent(outline: Outline, scores: Sequence[float], threshold: float) -> list[bool]:
    keep = [score >= threshold for score in scores]
    sizes = list(map(len, outline.texts.values()))

    def mean_score(blocks: slice) -> float:
        return sum(score * size for score, size in zip(scores[blocks], sizes[blocks], strict=True)) / sum(sizes[blocks])

    _keep_kin(outline, keep, scores)
    for box in _split_units(outline, keep):
        blocks = outline.blocks_in(box)
        _set(keep, blocks, mean_score(blocks) >= threshold)
    # Prose between kept prose of the same parent is part of the same text, unless it is plainly an insert.
    for box in _gaps(outline, keep):
        blocks = outline.blocks_in(box)
        if outline.tags[box] in ("pre", "table") or mean_score(blocks) > _HOPELESS or _is_bare(outline, box):
            _set(keep, blocks, True)
    _keep_headings(outline, keep)
    return keep


def _set(keep: list[bool], blocks: slice, value: bool) -> None:
    keep[blocks] = [value] * (blocks.stop - blocks.start)


def _keep_kin(outline: Outline, keep: list[bool], scores: Sequence[float]) -> None:
    """Where the same part of most posts or cards is kept, it is kept in the others too, however short."""
    kin: dict[int, list[int]] = {}
    for number, block in enumerate(outline.texts):
        kin.setdefault(outline.kinship[block], []).append(number)
    blocks = list(outline.texts)
    for members in kin.values():
        if len(members) > 2 and _MOST * len(members) <= sum(keep[number] for number in members) < len(members):
            parents = {outline.parents[blocks[number]] for number in members if keep[number]}
            for number in members if len(parents) > 1 else ():
                keep[number] |= outline.parents[blocks[number]] not in parents and scores[number] > _HOPELESS / 10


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


def _gaps(outline: Outline, keep: list[bool]) -> list[int]:
    tags, parents, ends, before = outline.tags, outline.parents, outline.ends, outline.blocks_before
    kept: dict[int, list[int]] = {}
    for box, tag in enumerate(tags):
        if tag in _PROSE and keep[before[box]]:
            kept.setdefault(parents[box], []).append(box)
    gaps = []
    for left, right in (pair for siblings in kept.values() for pair in pairwise(siblings)):
        box = ends[left]
        while box < right:
            # A highlighter's or a table's wrappers hold nothing else.
            last = ends[box] - 1
            if tags[box] in _PROSE or (tags[last] in ("pre", "table") and before[ends[box]] - before[box] <= 3):
                gaps.append(box if tags[box] in _PROSE else last)
            box = ends[box]
    return gaps


def _is_bare(outline: Outline, box: int) -> bool:
    has_links = any(block in outline.links for block in range(box, outline.ends[box]))
    return outline.tags[box] != LOOSE and outline.elements[box].attr("class") is None and not has_links


def _keep_headings(outline: Outline, keep: list[bool]) -> None:
    """A heading stays with the block that follows it, and the page keeps its title."""
    headings = [box for box, tag in enumerate(outline.tags) if tag in HEADINGS]
    for box in reversed(headings):
        blocks = outline.blocks_in(box)
        if blocks.stop < len(keep) and keep[blocks.stop] and not keep[blocks.start] and _introduces(outline, box):
            _set(keep, blocks, True)
    titles = [box for box in headings if outline.tags[box] == "h1"]
    if titles and True in keep and not any(keep[outline.blocks_before[box]] for box in titles):
        last = len(keep) - keep[::-1].index(True)
        candidates = [box for box in titles if outline.blocks_before[box] < last and not _is_logo(outline, box)]
        above = [box for box in candidates if outline.blocks_before[box] < keep.index(True)]
        for box in above[-1:] or candidates[:1]:
            _set(keep, outline.blocks_in(box), True)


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
