"""An extractor gives back a `Choice`, which says what to drop from a page."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from turbohtml import Node

from ripperoni_scrapy.html.markdown.tree import Tree


class Choice(NamedTuple):
    dropped: list[Node]
    """These elements and text nodes are not content."""
    method: str
    confidence: float = 1.0


type Extractor = Callable[[Tree], Choice]
"""An extractor only chooses, and changes nothing in the tree."""


def spare(dropped: Iterable[Node], kept: Iterable[Node]) -> list[Node]:
    """Return `dropped`, less the `kept` nodes and everything in them."""
    kept = set(kept)
    if not kept:
        return list(dropped)
    holders: set[Node] = set()
    for element in kept:
        for ancestor in element.ancestors:
            if ancestor in holders:
                break
            holders.add(ancestor)
    pending = [node for node in dropped if kept.isdisjoint(node.ancestors)]
    remaining: list[Node] = []
    while pending:
        node = pending.pop()
        if node in kept:
            continue
        if node in holders:
            pending += node.children
        else:
            remaining.append(node)
    return remaining
