"""Find the regions that hold a page's content. Inside one everything stays, unless it is shown to be an insert.

Scores find the regions, and decide only what lies outside them.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from turbohtml import Node

from ripperoni_scrapy.html.content.inserts import (
    is_captioned_image,
    is_declared_insert,
    is_exhibit,
    is_insert,
    is_labelled_link,
)
from ripperoni_scrapy.html.content.outline import LOOSE, Outline
from ripperoni_scrapy.html.elements import HEADINGS

_SOLID = 0.85
"""A box of which this share is chosen is one text."""
_LIKELY_SCORE_AT_EDGE = 0.3
_SURE_SCORE = 0.9
_MOST_LINKS_IN_PROSE = 0.2
_LARGEST_INSERT = 0.15
_LONGEST_SIGN_UP = 300
_FEWEST_REPEATS = 3
_TAKEN_WHOLE = frozenset(("p", "pre", "ul", "ol", "dl", "table", "blockquote", "figure", "details", LOOSE, *HEADINGS))


class Region(NamedTuple):
    holder: int
    """This is the smallest box that holds the region."""
    first: int
    last: int
    """`first` and `last` are the region's first and last chosen blocks."""


class Regions:
    """Regions are built from the blocks that were chosen by their scores."""

    def __init__(self, outline: Outline, chosen: Sequence[bool], scores: Sequence[float]) -> None:
        self._outline = outline
        self._chosen = chosen
        self._scores = scores
        self._count_before = [0, *accumulate(chosen)]
        self._size_before = [0, *accumulate(outline.kept_sizes(chosen))]

    def content(self) -> list[bool]:
        """Return, for each block, whether it stays."""
        outline = self._outline
        keep = list(self._chosen)
        for region in self._find():
            for box in self._unchosen_boxes(region):
                if region.first < outline.blocks_before[box] < region.last or self._continues(region, box):
                    self._keep_all_but_inserts(box, keep)
        if self._is_prose():
            self._drop_declared_inserts(keep)
        return keep

    def _find(self) -> list[Region]:
        """Return the chains of chosen blocks in which each belongs to the same text as the one before."""
        outline = self._outline
        # The headline often stands apart from its text, across a byline and a share bar.
        chosen = [
            block for block, box in enumerate(outline.blocks) if self._chosen[block] and outline.tags[box] != "h1"
        ]
        chains = [chosen[:1]] if chosen else []
        for left, right in pairwise(chosen):
            if right == left + 1 or self._are_one_text(left, right):
                chains[-1].append(right)
            else:
                chains.append([right])
        return [Region(self._holder_of(chain[0], chain[-1]), chain[0], chain[-1]) for chain in chains]

    def _are_one_text(self, left: int, right: int) -> bool:
        if self._parent_of(left) == self._parent_of(right):
            return True
        holder = self._holder_of(left, right)
        blocks = self._outline.blocks_in(holder)
        chosen: int = self._size_before[blocks.stop] - self._size_before[blocks.start]
        return chosen >= _SOLID * self._outline.size_of(holder)

    def _parent_of(self, block: int) -> int:
        return self._outline.parents[self._outline.blocks[block]]

    def _holder_of(self, first: int, last: int) -> int:
        box = self._parent_of(first)
        while self._outline.ends[box] <= self._outline.blocks[last]:
            box = self._outline.parents[box]
        return box

    def _unchosen_boxes(self, region: Region) -> Iterator[int]:
        """Yield the largest boxes of which nothing was chosen, in the region and out to the nearest chosen blocks."""
        outline = self._outline
        around = outline.blocks_in(region.holder)
        start = region.first
        stop = region.last + 1
        while start > around.start and not self._chosen[start - 1]:
            start -= 1
        while stop < around.stop and not self._chosen[stop]:
            stop += 1
        box = outline.blocks[start - 1] + 1 if start > around.start else region.holder + 1
        while box <= outline.blocks[stop - 1]:
            blocks = outline.blocks_in(box)
            count = self._count_before[blocks.stop] - self._count_before[blocks.start]
            if not count:
                yield box
            is_partly_chosen = 0 < count < blocks.stop - blocks.start
            if is_partly_chosen:
                box += 1
            else:
                box = outline.ends[box]

    def _continues(self, region: Region, box: int) -> bool:
        """Return whether a box before or after the region is more of its text, such as a closing table."""
        blocks = self._outline.blocks_in(box)
        edge = region.first if blocks.start < region.first else region.last
        parent = self._outline.parents[box]
        if parent not in (self._parent_of(edge), region.holder) or self._is_small(region):
            return False
        return max(self._scores[blocks]) > _LIKELY_SCORE_AT_EDGE or is_exhibit(self._outline, box)

    def _is_small(self, region: Region) -> bool:
        """Return whether the region holds less than half of the chosen text."""
        return 2 * (self._size_before[region.last + 1] - self._size_before[region.first]) < self._size_before[-1]

    def _keep_all_but_inserts(self, top: int, keep: list[bool]) -> None:
        outline = self._outline
        box = top
        while box < outline.ends[top]:
            is_repeat = outline.kinship[box] in self._repeats and not is_exhibit(outline, box)
            if is_repeat or is_insert(outline, box):
                box = outline.ends[box]
            elif box in outline.texts or outline.tags[box] in _TAKEN_WHOLE or is_captioned_image(outline, box):
                outline.mark(keep, box, True)
                box = outline.ends[box]
            else:
                box += 1

    @cached_property
    def _repeats(self) -> set[int]:
        """Return the kinships of the parts that every post or card has but were never chosen, like a poster's rank."""
        outline = self._outline
        holders: dict[int, set[int]] = {}
        chosen = set()
        for box, is_chosen in zip(outline.blocks, self._chosen, strict=True):
            if is_chosen:
                chosen.add(outline.kinship[box])
            elif not outline.elements[box].closest("figure, [class*=caption i]"):
                holders.setdefault(outline.kinship[box], set()).add(outline.parents[box])
        return {kin for kin, parents in holders.items() if len(parents) >= _FEWEST_REPEATS} - chosen

    @cached_property
    def _sign_ups(self) -> set[Node]:
        """Return every node that holds a field for an email address."""
        fields = self._outline.elements[0].iter_elements("input")
        return {holder for field in fields if field.attr("type") == "email" for holder in field.ancestors}

    def _is_prose(self) -> bool:
        """Return whether the chosen text is prose. In a listing, teasers and links are the content."""
        linked = sum(size for size, kept in zip(self._outline.linked_sizes, self._chosen, strict=True) if kept)
        return linked <= _MOST_LINKS_IN_PROSE * self._size_before[-1]

    def _drop_declared_inserts(self, keep: list[bool]) -> None:
        outline = self._outline
        box = 1
        while box < len(outline.tags):
            blocks = outline.blocks_in(box)
            if self._count_before[blocks.stop] == self._count_before[blocks.start]:
                box = outline.ends[box]
                continue
            if outline.size_of(box) < _LARGEST_INSERT * self._size_before[-1] and self._is_chosen_insert(box):
                outline.mark(keep, box, False)
            box += 1

    def _is_chosen_insert(self, box: int) -> bool:
        """Return whether a box is an insert although it was chosen.

        A name yields to a high score, as sites reuse theirs. A sign-up, or a label before a link, does not.
        """
        outline = self._outline
        if outline.elements[box] in self._sign_ups and box not in outline.runs:
            return outline.size_of(box) <= _LONGEST_SIGN_UP
        if max(self._scores[outline.blocks_in(box)]) < _SURE_SCORE:
            # An image would go with its credit.
            return is_declared_insert(outline, box) and not is_captioned_image(outline, outline.parents[box])
        return box in outline.links and is_labelled_link(outline, box)
