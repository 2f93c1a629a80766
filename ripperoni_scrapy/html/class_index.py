"""Matching a class is the slow part of a selector, and a page lacks most of the classes that we look for."""

import re
from collections.abc import Iterable
from functools import cache

from turbohtml import Element

_CLASS = re.compile(r"(?:\.|\[class\*=)([\w-]+)")


class ClassIndex:
    """This knows a page's class names, so that a search can leave out those that it lacks."""

    def __init__(self, class_names: Iterable[str]) -> None:
        self._names = " ".join(class_names).lower()

    def mentions(self, part: str) -> bool:
        """Return whether some class name has this lower-case part."""
        return part in self._names

    def select(self, root: Element, selectors: str) -> list[Element]:
        """Select like `root.select`, by a list of selectors that have no commas of their own."""
        possible = [selector for selector, name in _with_first_class(selectors) if self.mentions(name)]
        return root.select(",".join(possible)) if possible else []


@cache
def _with_first_class(selectors: str) -> list[tuple[str, str]]:
    """Return each selector with the class that it starts with, or with "" if it starts with none."""
    pairs = []
    for selector in selectors.split(", "):
        first = _CLASS.match(selector)
        pairs.append((selector, first[1].lower() if first else ""))
    return pairs
