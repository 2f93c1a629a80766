"""Name the rules by which a URL is left out."""

from enum import StrEnum, auto
from typing import NamedTuple

MAX_URL_LENGTH = 2000
MAX_DEPTH = 2500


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
    def meaning(self) -> Meaning:
        return _MEANINGS[self]


class Meaning(NamedTuple):
    reason: str
    """The manifest says this of one URL. `{}` stands for the page that covers it."""
    plural: str
    """The summary says this of all of them."""
    remedy: str = "--pages all saves them"
    proves_coverage: bool = False
    """Saved pages hold all the text of such a page, so an earlier copy of it may be pruned."""
    is_other_address: bool = False
    """A link to such a page is as good as a link to the page that covers it."""


_FOLLOW_TRAPS = "RIPPERONI_CUT_TRAPS=0 follows them"
_MEANINGS = {
    Rule.ACTION: Meaning("a link that acts", "links that act", "--save GLOB requests one all the same"),
    Rule.PLATFORM: Meaning(
        "a view that the site's software is known to have", "views that the site's software is known to have"
    ),
    Rule.SPENT: Meaning(
        "links like it brought nothing new", "links like others that brought nothing new", _FOLLOW_TRAPS
    ),
    Rule.LIMIT: Meaning(
        "the URL is too long, too deep or too repetitive",
        f"URLs over {MAX_URL_LENGTH} characters, {MAX_DEPTH} links deep, or that repeat their folders",
        _FOLLOW_TRAPS,
    ),
    Rule.SOURCE: Meaning("the source of {}", "sources of pages", is_other_address=True),
    Rule.DUPLICATE: Meaning("same page as {}", "duplicates", proves_coverage=True, is_other_address=True),
    Rule.VIEW: Meaning("a view of {}", "views", proves_coverage=True, is_other_address=True),
    Rule.LISTING: Meaning("a listing of saved pages, such as {}", "listings", proves_coverage=True),
    Rule.DISOWNED: Meaning(
        "a variant of {} that the site disowns", "variants that the site disowns", is_other_address=True
    ),
    Rule.MISSING: Meaning("the site answers the same for an address that cannot exist", "pages that do not exist"),
    Rule.FORM: Meaning("only a form", "bare forms"),
}
