"""What a run left out on purpose, counted by kind for its summary."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum

_ALL = "--pages all saves them"
_LONGEST_EXAMPLE = 200


class Omission(Enum):
    ACTION = "links that act", "they are never requested"
    VIEW = "views", _ALL
    LISTING = "listings", _ALL
    DUPLICATE = "duplicates", _ALL
    MISSING = "pages that say they do not exist", _ALL


class Omissions:
    def __init__(self) -> None:
        self.counts: Counter[Omission] = Counter()
        self._examples: dict[Omission, str] = {}

    def add(self, kind: Omission, url: str) -> None:
        self.counts[kind] += 1
        self._examples.setdefault(kind, url[:_LONGEST_EXAMPLE])

    def update(self, other: Omissions) -> None:
        self.counts += other.counts
        self._examples = other._examples | self._examples

    def summary(self) -> Iterator[str]:
        for kind in filter(self.counts.get, Omission):
            name, remedy = kind.value
            yield f"  {self.counts[kind]} left out: {name} (such as {self._examples[kind]}); {remedy}"
