"""A listing keeps every entry, with its price or date, though the scores of the later ones tend to fall."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from ripperoni_scrapy.html.content.outline import Outline

_PRICE_OR_DATE = re.compile(r"[$€£¥₹] ?\d|\d ?[€$]|\b(?:19|20)\d\d\b")
_CHROME = "nav, footer, aside, [role=navigation]"
_FEWEST_ENTRIES = 4
_MOST_BLOCKS = 40
_SHARE_OF_CONTENT = 0.4
_LONGEST_FACT = 40


def keep_entries(outline: Outline, keep: list[bool]) -> None:
    """Where a run of linked entries is much of the content, keep in each the parts that were chosen in any."""
    kept_before = [0, *accumulate(outline.kept_sizes(keep))]
    for run in _runs_of_entries(outline):
        spans = list(map(outline.blocks_in, run))
        size = sum(kept_before[span.stop] - kept_before[span.start] for span in spans)
        if not size or size < _SHARE_OF_CONTENT * kept_before[-1] or outline.elements[run[0]].closest(_CHROME):
            continue
        linked = [span for span in spans if any(outline.linked_sizes[span])]
        if len(linked) < _FEWEST_ENTRIES:
            continue
        blocks = [block for span in linked for block in range(span.start, span.stop)]
        parts = {outline.kinship[outline.blocks[block]] for block in blocks if keep[block]}
        for block in blocks:
            is_fact = outline.sizes[block] < _LONGEST_FACT and _PRICE_OR_DATE.search(outline.block_texts[block])
            if is_fact or outline.kinship[outline.blocks[block]] in parts:
                keep[block] = True


def _runs_of_entries(outline: Outline) -> Iterator[list[int]]:
    kin: defaultdict[int, list[int]] = defaultdict(list)
    before = outline.blocks_before
    for box, end in enumerate(outline.ends):
        if 1 < before[end] - before[box] <= _MOST_BLOCKS:
            kin[outline.kinship[box]].append(box)
    return (run for run in kin.values() if len(run) >= _FEWEST_ENTRIES)
