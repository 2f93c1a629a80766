"""Count by rule what a run has left out on purpose, for its summary."""

from collections import Counter
from collections.abc import Iterator

from ripperoni_scrapy.classify.rules import Rule

_LONGEST_EXAMPLE = 200


class Omissions:
    def __init__(self) -> None:
        self.counts: Counter[Rule] = Counter()
        self._examples: dict[Rule, str] = {}

    def add(self, rule: Rule, url: str, count: int = 1) -> None:
        self.counts[rule] += count
        self._examples.setdefault(rule, url[:_LONGEST_EXAMPLE])

    def summary(self) -> Iterator[str]:
        for rule in Rule:
            if count := self.counts[rule]:
                meaning = rule.meaning
                yield f"  {count} left out: {meaning.plural} (such as {self._examples[rule]}); {meaning.remedy}"
