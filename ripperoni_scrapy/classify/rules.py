"""Name the rules by which a URL is left out."""

from enum import StrEnum, auto


class Rule(StrEnum):
    """Each verdict names one rule. The ledger and the manifest store the names, so none may be renamed."""

    ACTION = auto()
    PLATFORM = auto()
    SPENT = auto()
    LIMIT = auto()
    SOURCE = auto()
    DUPLICATE = auto()
    VIEW = auto()
    LISTING = auto()
    DISOWNED = auto()
    MISSING = auto()
    FORM = auto()

    @property
    def proves_coverage(self) -> bool:
        """Return whether saved pages hold all the text of a page that this rule leaves out."""
        return self in (Rule.DUPLICATE, Rule.VIEW, Rule.LISTING)
