"""The anchors that GitHub gives a Markdown file's headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from ripperoni_scrapy.gfm.blocks import blocks_of, read_heading


def heading_anchors(markdown: str) -> dict[int, str]:
    """By line."""
    anchors: dict[int, str] = {}
    uses: Counter[str] = Counter()
    for block in blocks_of(markdown):
        if block.kind == "heading":
            text = read_heading(markdown[block.start : block.end])[1].lower()
            kept = (c for c in text if c in " -_" or unicodedata.category(c)[0] in "LMN")
            anchor = name = "".join(kept).replace(" ", "-")
            while anchor in uses:
                uses[name] += 1
                anchor = f"{name}-{uses[name]}"
            uses[anchor] = 0
            anchors[block.line] = anchor
    return anchors


def map_anchors(markdown: str, heading_lines: Mapping[str, int]) -> dict[str, str]:
    """From the page's own fragments to the anchors of the Markdown's headings."""
    anchors = heading_anchors(markdown)
    return {fragment: anchors[line] for fragment, line in heading_lines.items() if anchors.get(line)}


def term_anchor(fragment: str) -> str:
    """A term keeps its own, as far as that is safe in a link and in an attribute."""
    return re.sub(r"[^\w.:-]", "-", fragment)
