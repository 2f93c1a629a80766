"""From a score for each block to a text that holds together."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from ripperoni_scrapy.document.content.outline import Outline
from ripperoni_scrapy.document.elements import HEADINGS

_UNITS = frozenset(("table", "ul", "ol", "dl", "pre", "figure", "blockquote", *HEADINGS))
_PROSE = frozenset(("p", "pre", "table", "ul", "ol", "dl", "figure", "blockquote", *HEADINGS))
_LONGEST_ITEM = 8
"""A list or table with more blocks than this in an item or cell is a layout, and is not taken whole."""
_HOPELESS = 0.1


def make_coherent(outline: Outline, scores: Sequence[float], threshold: float = 0.5) -> list[bool]:
    keep = [score > threshold for score in scores]
    tags = [box.tag for box in outline.boxes]
    units = _find_units(outline, tags)
    sizes = [len(block.text) for block in outline.blocks]
    size_before = [0, *accumulate(sizes)]
    score_before = [0, *accumulate(score * size for score, size in zip(scores, sizes, strict=True))]

    def mean_score(first: int, end: int) -> float:
        return (score_before[end] - score_before[first]) / (size_before[end] - size_before[first])

    for box in units:
        first, end = outline.first_blocks[box], outline.end_blocks[box]
        keep[first:end] = [mean_score(first, end) > threshold] * (end - first)

    siblings: dict[int, list[int]] = {}
    for box in range(1, len(tags)):
        siblings.setdefault(outline.parents[box], []).append(box)
    for boxes in siblings.values():
        kept = [index for index, box in enumerate(boxes) if tags[box] in _PROSE and keep[outline.first_blocks[box]]]
        # Prose between kept prose of the same parent is part of the same text, unless it is plainly an insert.
        for box in (box for left, right in pairwise(kept) for box in boxes[left + 1 : right]):
            first, end = outline.first_blocks[box], outline.end_blocks[box]
            if tags[box] == "pre" or (
                tags[box] in _PROSE and (mean_score(first, end) > _HOPELESS or _is_plain(outline, box))
            ):
                keep[first:end] = [True] * (end - first)

    _keep_headings(outline, tags, keep)
    return keep


def _is_plain(outline: Outline, box: int) -> bool:
    blocks = outline.blocks[outline.first_blocks[box] : outline.end_blocks[box]]
    return outline.boxes[box].attr("class") is None and not any(block.link_length for block in blocks)


def _find_units(outline: Outline, tags: list[str]) -> list[int]:
    """The outermost tables, lists, code blocks and figures."""
    units, box = [], 1
    while box < len(tags):
        end = outline.ends[box]
        if tags[box] in _UNITS and not any(
            tags[inner] in ("td", "li") and outline.end_blocks[inner] - outline.first_blocks[inner] > _LONGEST_ITEM
            for inner in range(box + 1, end)
        ):
            units.append(box)
            box = end
        else:
            box += 1
    return units


def _keep_headings(outline: Outline, tags: list[str], keep: list[bool]) -> None:
    """A heading stays with the block that follows it, and the page keeps its title."""
    headings = [box for box, tag in enumerate(tags) if tag in HEADINGS]
    for box in reversed(headings):
        first, end = outline.first_blocks[box], outline.end_blocks[box]
        if end < len(keep) and keep[end] and _introduces(outline, box, end):
            keep[first:end] = [True] * (end - first)
    titles = [box for box in headings if tags[box] == "h1"]
    if titles and True in keep and not any(keep[outline.first_blocks[box]] for box in titles):
        start = keep.index(True)
        above = [box for box in titles if outline.first_blocks[box] < start and not _is_logo(outline, box)]
        for box in above[-1:]:
            first, end = outline.first_blocks[box], outline.end_blocks[box]
            keep[first:end] = [True] * (end - first)


def _introduces(outline: Outline, heading: int, block: int) -> bool:
    """Whether the heading opens a box that also holds the block, rather than ending a box of its own."""
    box = heading
    while box and outline.end_blocks[box] <= block:
        if outline.first_blocks[box] != outline.first_blocks[heading]:
            return False
        box = outline.parents[box]
    return not _is_logo(outline, heading)


def _is_logo(outline: Outline, box: int) -> bool:
    return outline.boxes[box].matches("nav *, [class*=logo i], [class*=site- i], :has(a[href='/'], a[rel=home])")
