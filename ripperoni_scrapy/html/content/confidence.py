"""Estimate how far a choice can be trusted, as its F1 against what a reader would have chosen."""

from collections.abc import Sequence

from turbohtml import Element, Node

from ripperoni_scrapy.html.content.outline import size_of_text
from ripperoni_scrapy.html.markdown.tree import Tree

_SHORTEST_PARAGRAPH = 100
_HALF_TRUSTED_LENGTH = 20


def of_scored(keep: Sequence[bool], scores: Sequence[float], sizes: Sequence[int]) -> float:
    """Return the F1 that the scores expect, squared. On sites that the model has not seen, that is nearer the truth."""
    content = [score * size for score, size in zip(scores, sizes, strict=True)]
    kept_content = sum(amount for amount, kept in zip(content, keep, strict=True) if kept)
    kept_size = sum(size for size, kept in zip(sizes, keep, strict=True) if kept)
    expected_f1 = 2 * kept_content / (kept_size + sum(content) + 1e-6)
    return expected_f1**2 * _trust_in_length(kept_size)


def of_unscored(tree: Tree, dropped: Sequence[Node]) -> float:
    """Return a confidence that falls with the paragraphs that were left out, and when next to nothing is left."""
    gone = set(dropped)
    outermost = [node for node in gone if gone.isdisjoint(node.ancestors)]
    kept = _length_of(tree.root) - sum(map(_length_of, outermost))
    elements = [node for node in outermost if type(node) is Element]
    lengths = [_length_of(passage) for node in elements for passage in node.iter_elements("p", include_self=True)]
    missed = sum(length for length in lengths if length >= _SHORTEST_PARAGRAPH)
    return _trust_in_length(kept) * kept / (kept + missed) if kept > 0 else 0.0


def _trust_in_length(length: int) -> float:
    """Return a factor that is 0 for no text, and nears 1 as the text grows."""
    return length / (length + _HALF_TRUSTED_LENGTH)


def _length_of(node: Node) -> int:
    return size_of_text(node.text)
