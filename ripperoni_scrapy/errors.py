"""Define the errors that callers can expect. Each message is one line that names the cause."""


class RipperoniError(Exception):
    """Every error that is raised on purpose derives from this one."""

    exit_status = 1
    """The `ripperoni` command exits with this. Wrong usage has 2."""


class SetupError(RipperoniError):
    """A setting, an argument or the state of the output folder keeps a run from starting."""

    exit_status = 2


class UnknownKeywordError(SetupError, TypeError):
    """`fetch` or `crawl` was given a keyword that is neither an argument nor a setting."""


class FetchError(RipperoniError):
    """`fetch` got no page. `status` is that of the last response, if there was one."""

    def __init__(self, url: str, reason: str, status: int | None = None) -> None:
        super().__init__(url, reason, status)
        self.url = url
        self.reason = reason
        self.status = status

    def __str__(self) -> str:
        return f"{self.url}: {self.reason}"


class PageError(RipperoniError):
    """One page cannot be converted. A crawl goes on without it."""


class PageTooLargeError(PageError, ValueError):
    """The page is past a documented limit."""


class DocumentError(PageError):
    """A PDF, an office file or the like is encrypted, damaged or past a documented limit."""


class QueryError(RipperoniError, ValueError):
    """A query names an unknown dialect, or its pattern is not valid in that dialect."""

    exit_status = 2


class StorageError(RipperoniError):
    """The ledger or the output folder has stopped working, so the run must stop too."""
