"""trafilatura chooses; the blocks still come from our DOM, so code, tables and headings stay intact."""

import re
import warnings

from ripperoni_scrapy.html.content import confidence
from ripperoni_scrapy.html.content.choice import Choice
from ripperoni_scrapy.html.content.coherence import make_coherent
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.markdown.tree import Tree

with warnings.catch_warnings(action="ignore"):  # its downloader, which we never use, misses a SOCKS library
    import trafilatura

_NOT_LETTERS = re.compile(r"[\W_]+")
_PIECE = 24


def choose(tree: Tree) -> Choice:
    outline = Outline(tree.root)
    scores = opinion(tree, outline)
    if not any(scores):
        return Choice([], "full", 0.0)
    dropped = outline.dropped_nodes(make_coherent(outline, scores, 0.5, tree.url))
    return Choice(dropped, "trafilatura", confidence.of_unscored(tree, dropped))


def opinion(tree: Tree, outline: Outline) -> list[float]:
    """For each block, the share of its text that trafilatura kept."""
    extracted = trafilatura.extract(f"<html>{tree.root.html}</html>", include_comments=False, fast=True) or ""
    lines = {_NOT_LETTERS.sub("", line) for line in re.split(r"[\n|]", extracted)} - {""}
    whole = _NOT_LETTERS.sub("", extracted)
    pieces = {whole[start : start + _PIECE] for start in range(len(whole) - _PIECE + 1)}
    # On a short page trafilatura falls back to all of the text, navigation included.
    texts = [
        "" if outline.tags[block] in ("nav", "footer") else _NOT_LETTERS.sub("", text)
        for block, text in outline.texts.items()
    ]
    starts = [range(0, len(text) - _PIECE + 1, _PIECE) for text in texts]
    scores = [
        sum(text[at : at + _PIECE] in pieces for at in each) / (len(each) or 1)
        for text, each in zip(texts, starts, strict=True)
    ]
    # A short text such as "Home" may be anywhere, so it counts only next to a block that was kept.
    numbers = range(len(texts))
    for order, step in ((numbers[1:], -1), (numbers[-2::-1], 1)):
        for number in order:
            if scores[number + step] and not starts[number] and texts[number] in lines:
                scores[number] = 1.0
    return scores if any(scores) else [float(text in lines) for text in texts]
