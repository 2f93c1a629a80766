"""Let trafilatura choose. The blocks still come from our DOM, so code, tables and headings stay intact."""

import re
import warnings
from itertools import chain, pairwise

from ripperoni_scrapy.html.content import confidence
from ripperoni_scrapy.html.content.choice import Choice
from ripperoni_scrapy.html.content.coherence import make_coherent
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.markdown.tree import Tree

with warnings.catch_warnings(action="ignore"):  # its downloader, which we never use, misses a SOCKS library
    import trafilatura

_NOT_LETTERS = re.compile(r"[\W_]+")
_SHINGLE_LENGTH = 24
"""A block is looked for in trafilatura's text in pieces of this many letters."""
_THRESHOLD = 0.5


def choose(tree: Tree) -> Choice:
    outline = Outline(tree.root)
    scores = _score_blocks(tree, outline)
    if not any(scores):
        return Choice([], "full", 0.0)
    dropped = outline.dropped_nodes(make_coherent(outline, scores, _THRESHOLD, tree.url))
    return Choice(dropped, "trafilatura", confidence.of_unscored(tree, dropped))


def _score_blocks(tree: Tree, outline: Outline) -> list[float]:
    """Return, for each block, the share of its text that trafilatura kept."""
    extracted = trafilatura.extract(f"<html>{tree.root.html}</html>", include_comments=False, fast=True) or ""
    lines = {_NOT_LETTERS.sub("", line) for line in re.split(r"[\n|]", extracted)} - {""}
    whole = _NOT_LETTERS.sub("", extracted)
    shingles = {whole[start : start + _SHINGLE_LENGTH] for start in range(len(whole) - _SHINGLE_LENGTH + 1)}
    # On a short page trafilatura falls back to all of the text, navigation included.
    texts = [
        "" if outline.tags[block] in ("nav", "footer") else _NOT_LETTERS.sub("", text)
        for block, text in outline.texts.items()
    ]
    scores = []
    for text in texts:
        starts = range(0, len(text) - _SHINGLE_LENGTH + 1, _SHINGLE_LENGTH)
        found = sum(text[start : start + _SHINGLE_LENGTH] in shingles for start in starts)
        scores.append(found / len(starts) if starts else 0.0)
    # A short text such as "Home" may be anywhere, so it counts only next to a block that was kept.
    numbers = range(len(texts))
    for neighbour, number in chain(pairwise(numbers), pairwise(reversed(numbers))):
        if scores[neighbour] and len(texts[number]) < _SHINGLE_LENGTH and texts[number] in lines:
            scores[number] = 1.0
    if any(scores):
        return scores
    return [1.0 if text in lines else 0.0 for text in texts]
