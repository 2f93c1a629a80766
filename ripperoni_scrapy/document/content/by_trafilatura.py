"""trafilatura chooses; the blocks still come from our DOM, so code, tables and headings stay intact."""

from __future__ import annotations

import re

import trafilatura

from ripperoni_scrapy.document.content.choice import Choice
from ripperoni_scrapy.document.content.coherence import make_coherent
from ripperoni_scrapy.document.content.outline import Outline
from ripperoni_scrapy.document.markdown.tree import Tree

_NOT_LETTERS = re.compile(r"[\W_]+")
_DISTINCTIVE_LENGTH = 24


def choose(tree: Tree) -> Choice:
    outline = Outline(tree.root)
    scores = opinion(tree, outline)
    if not any(scores):
        return Choice([], "full", 0.0)
    return Choice(outline.dropped_nodes(make_coherent(outline, scores)), "trafilatura")


def opinion(tree: Tree, outline: Outline) -> list[float]:
    """1 for each block whose text trafilatura kept, else 0."""
    extracted = trafilatura.extract(f"<html>{tree.root.html}</html>", include_comments=False, fast=True) or ""
    lines = [_NOT_LETTERS.sub("", line) for line in re.split(r"[\n|]", extracted)]
    whole, short_lines = "".join(lines), set(lines)
    length = _DISTINCTIVE_LENGTH
    pieces = {whole[start : start + length] for start in range(len(whole) - length + 1)}
    texts = [_NOT_LETTERS.sub("", block.text) for block in outline.blocks]
    for number, box in enumerate(outline.boxes):  # on a short page, trafilatura falls back to all of its text
        if box.tag in ("nav", "footer"):
            first, end = outline.first_blocks[number], outline.end_blocks[number]
            texts[first:end] = ["-"] * (end - first)
    scores = [float(len(text) >= length and (text[:length] in pieces or text[-length:] in pieces)) for text in texts]
    # A short text such as "Home" may be anywhere, so it counts only next to a block that was kept.
    numbers = range(len(texts))
    for order, step in ((numbers[1:], -1), (numbers[-2::-1], 1)):
        for number in order:
            if scores[number + step] and len(texts[number]) < length and texts[number] in short_lines:
                scores[number] = 1.0
    return scores if any(scores) else [float(bool(text) and text in short_lines) for text in texts]
