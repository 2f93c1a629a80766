"""What a run left out on purpose, counted by rule for its summary."""

from collections import Counter
from collections.abc import Iterator

from ripperoni_scrapy.classify.rules import Rule
from ripperoni_scrapy.classify.trials import MAX_DEPTH, MAX_URL_LENGTH

_ALL = "--pages all saves them"
_UNCUT = "RIPPERONI_CUT_TRAPS=0 follows them"
_LONGEST_EXAMPLE = 200
_WORDING = {
    Rule.ACTION: ("links that act", "--save GLOB requests one all the same"),
    Rule.PLATFORM: ("views that the site's software is known to have", _ALL),
    Rule.SPENT: ("links like others that brought nothing new", _UNCUT),
    Rule.LIMIT: (
        f"URLs over {MAX_URL_LENGTH} characters, {MAX_DEPTH} links deep, or that repeat their folders",
        _UNCUT,
    ),
    Rule.SOURCE: ("sources of pages", _ALL),
    Rule.DUPLICATE: ("duplicates", _ALL),
    Rule.VIEW: ("views", _ALL),
    Rule.LISTING: ("listings", _ALL),
    Rule.DISOWNED: ("variants that the site disowns", _ALL),
    Rule.MISSING: ("pages that do not exist", _ALL),
    Rule.FORM: ("bare forms", _ALL),
}


class Omissions:
    def __init__(self) -> None:
        self.counts: Counter[Rule] = Counter()
        self._examples: dict[Rule, str] = {}

    def add(self, rule: Rule, url: str, count: int = 1) -> None:
        self.counts[rule] += count
        self._examples.setdefault(rule, url[:_LONGEST_EXAMPLE])

    def summary(self) -> Iterator[str]:
        for rule in filter(self.counts.get, Rule):
            name, remedy = _WORDING[rule]
            yield f"  {self.counts[rule]} left out: {name} (such as {self._examples[rule]}); {remedy}"
