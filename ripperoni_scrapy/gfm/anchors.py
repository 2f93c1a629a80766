"""Work out the anchors that GitHub gives a Markdown file's headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from ripperoni_scrapy.gfm.blocks import blocks_of, read_heading


def heading_anchors(markdown: str) -> dict[int, str]:
    """Return the anchor of each heading, by its line number."""
    anchors: dict[int, str] = {}
    uses: Counter[str] = Counter()
    for block in blocks_of(markdown):
        if block.kind == "heading":
            _level, text = read_heading(markdown[block.start : block.end])
            # GitHub keeps letters, combining marks and numbers.
            kept = (c for c in text.lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
            anchor = name = "".join(kept).replace(" ", "-")
            while anchor in uses:
                uses[name] += 1
                anchor = f"{name}-{uses[name]}"
            uses[anchor] = 0
            anchors[block.line] = anchor
    return anchors


def map_anchors(markdown: str, heading_lines: Mapping[str, int]) -> dict[str, str]:
    """Map the page's own fragments to the anchors of the Markdown's headings."""
    anchors = heading_anchors(markdown)
    return {fragment: anchors[line] for fragment, line in heading_lines.items() if anchors.get(line)}


def term_anchor(fragment: str) -> str:
    """Return a term's own fragment as its anchor, as far as that is safe in a link and in an attribute."""
    return re.sub(r"[^\w.:-]", "-", fragment)
