"""What became of a URL. Each state is a value that code can test, and is worded only for people."""

from enum import StrEnum, auto
from typing import Literal

import msgspec

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.rules import Rule
from ripperoni_scrapy.errors import DocumentError, PageError
from ripperoni_scrapy.printable import printable

type Change = Literal["new", "changed", "unchanged"]
type Outcome = Change | Literal["removed", "skipped", "failed"]
CHANGES: tuple[Change, ...] = ("new", "changed", "unchanged")
OUTCOMES: tuple[Outcome, ...] = (*CHANGES, "removed", "skipped", "failed")
GONE_STATUSES = (404, 410)


class Reason(StrEnum):
    """The ledger stores the names, so one may be added but not renamed."""

    OTHER = auto()
    HTTP_STATUS = auto()
    TIMEOUT = auto()
    REFUSED = auto()
    UNKNOWN_HOST = auto()
    CERTIFICATE = auto()
    TOO_LARGE = auto()
    BAD_REDIRECT = auto()
    REDIRECT_LOOP = auto()
    LOGIN_REDIRECT = auto()
    START_MOVED = auto()
    CHALLENGE = auto()
    LOGIN_FORM = auto()
    NOT_RENDERED = auto()
    NOTHING_RENDERED = auto()
    EMPTIED = auto()
    WRITE_FAILED = auto()
    PARSE_RAISED = auto()
    PIPELINE_RAISED = auto()
    INTERNAL_ERROR = auto()
    NOT_VISITED = auto()
    UNANSWERED = auto()
    NOT_HTML = auto()
    EMPTY = auto()
    FILTERED = auto()
    OTHER_EDITION = auto()
    NO_ITEM = auto()
    DROPPED = auto()
    NOT_WRITTEN = auto()
    FILE_DELETED = auto()
    ROBOTS = auto()
    NOT_FOUND = auto()
    SITEMAP = auto()
    NOT_LOADED = auto()
    HELD_BACK = auto()
    BAD_DOCUMENT = auto()
    SCAN = auto()
    OUT_OF_SCOPE = auto()
    FOREIGN_FRAME = auto()
    GROWN_ALIKE = auto()
    DWINDLED = auto()
    FORGOTTEN = auto()


_WORDING = {
    Reason.OTHER: "{}",
    Reason.HTTP_STATUS: "HTTP {}",
    Reason.TIMEOUT: "timed out",
    Reason.REFUSED: "connection refused",
    Reason.UNKNOWN_HOST: "the host name is unknown",
    Reason.CERTIFICATE: "the TLS certificate could not be verified; for a private one, name its root in SSL_CERT_FILE",
    Reason.TOO_LARGE: "the body is larger than DOWNLOAD_MAXSIZE",
    Reason.BAD_REDIRECT: "redirects to an address that is not http(s)",
    Reason.REDIRECT_LOOP: "too many redirects",
    Reason.LOGIN_REDIRECT: "redirects to a login page; give a login with RIPPERONI_COOKIES or RIPPERONI_AUTH",
    Reason.START_MOVED: "it now redirects to {}",
    Reason.CHALLENGE: "the server sent a bot challenge",
    Reason.LOGIN_FORM: "the server sent a login form; give a login with RIPPERONI_COOKIES",
    Reason.NOT_RENDERED: "the page is built by scripts, and no browser rendered it",
    Reason.NOTHING_RENDERED: "the page's scripts built no content",
    Reason.EMPTIED: "the page is suddenly empty",
    Reason.WRITE_FAILED: "write failed: {}",
    Reason.PARSE_RAISED: "parse() raised {}",
    Reason.PIPELINE_RAISED: "a pipeline raised {}",
    Reason.INTERNAL_ERROR: "an error in Ripperoni: {}",
    Reason.NOT_VISITED: "not visited in this run",
    Reason.UNANSWERED: "its request or item was dropped on the way, as by a middleware",
    Reason.NOT_HTML: "not HTML: {}",
    Reason.EMPTY: "nothing to read",
    Reason.OTHER_EDITION: "of another version or language than the start page",
    Reason.FILTERED: "left out by include or exclude",
    Reason.NO_ITEM: "parse() yielded no page",
    Reason.DROPPED: "dropped by a pipeline: {}",
    Reason.NOT_WRITTEN: "no pipeline wrote it",
    Reason.FILE_DELETED: "the file is no longer in the folder",
    Reason.ROBOTS: "forbidden by robots.txt",
    Reason.NOT_FOUND: "the page says that it does not exist",
    Reason.SITEMAP: "a sitemap or a feed",
    Reason.NOT_LOADED: "the page's own requests failed, and it shows next to nothing",
    Reason.HELD_BACK: "held back with the run{}",
    Reason.GROWN_ALIKE: "quarantined: it now says the same as others, which a later run accepts if it still does",
    Reason.DWINDLED: "quarantined: its own requests failed, and most of its text is gone; --force accepts that",
    Reason.FORGOTTEN: "its start was taken out of the task",
    Reason.BAD_DOCUMENT: "not converted: {}",
    Reason.FOREIGN_FRAME: "it only frames {} from another site; start from there",
    Reason.SCAN: "the document has no text, as in a scan",
    Reason.OUT_OF_SCOPE: "a page outside the scope, where a document was expected",
}
_UNWANTED = frozenset((Reason.FILTERED, Reason.OTHER_EDITION, Reason.NO_ITEM, Reason.DROPPED, Reason.FORGOTTEN))


class _State(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="is", tag=str.lower):
    pass


class Saved(_State, frozen=True):
    change: Change


class Redirected(_State, frozen=True):
    target: str
    is_permanent: bool
    leaves_scope: bool = False


class Duplicate(_State, frozen=True):
    original: str
    rule: Rule = Rule.DUPLICATE
    """It may show the original in another way, such as sorted, for print, or as it once was."""


class Omitted(_State, frozen=True):
    """A rule leaves it out, and it is no other address of one page."""

    rule: Rule
    covered_by: str | None = None
    was_requested: bool = True
    more: int = 0
    """This many further URLs of its family were not requested either, and have no record."""


class Waiting(_State, frozen=True):
    """It may be covered by other pages, and its response is kept until they have arrived."""


class Held(_State, frozen=True):
    """It would replace a good copy with something quite different, and waits for the run to be judged."""

    facts: PageFacts
    wording: str
    is_incomplete: bool = False


class _Explained(_State, frozen=True):
    reason: Reason
    detail: str = ""


class LeftOut(_Explained, frozen=True):
    @property
    def is_unwanted(self) -> bool:
        """Return whether the URL was left out on purpose, so that an earlier copy is not wanted either."""
        return self.reason in _UNWANTED


class Gone(_Explained, frozen=True):
    """Only a page that was saved can be gone."""

    is_news: bool = True
    """No earlier run has reported it."""


class Failed(_Explained, frozen=True):
    alias_of: str | None = None
    """The URL led here before it failed."""

    @property
    def is_quarantine(self) -> bool:
        return self.reason in (Reason.GROWN_ALIKE, Reason.DWINDLED)


type State = Saved | Redirected | Duplicate | Omitted | Waiting | Held | LeftOut | Gone | Failed
NOT_VISITED = LeftOut(Reason.NOT_VISITED)
SCAN = LeftOut(Reason.SCAN)
WAITING = Waiting()


def is_judged(state: State) -> bool:
    """Return whether a page came, and it is up to the rules of coverage whether it is saved."""
    if isinstance(state, Omitted):
        return state.was_requested
    return isinstance(state, Saved | Duplicate | Waiting)


def failure_of(error: PageError) -> Failed:
    return Failed(
        Reason.BAD_DOCUMENT if isinstance(error, DocumentError) else Reason.OTHER, " ".join(str(error).split())
    )


def outcome_of(state: State) -> Outcome:
    match state:
        case Saved(change):
            return change
        case Gone(is_news=True):
            return "removed"
        case Failed():
            return "failed"
    return "skipped"


def explain(state: State) -> str | None:
    match state:
        case Saved():
            return None
        case Redirected(target):
            return f"moved to {target}"
        case Duplicate(other, rule) | Omitted(rule, other):
            return rule.meaning.reason.format(other)
        case Waiting():
            return "other pages may cover it, and the run ended before it was judged"
        case Held():
            return "it differs drastically, and waits for the end of the run"
    wording = printable(_WORDING[state.reason].format(state.detail))
    if isinstance(state, Gone) and not state.is_news:
        return f"removed earlier: {wording}"
    return wording
