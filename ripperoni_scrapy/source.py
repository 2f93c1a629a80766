"""What was fetched or read."""

import msgspec

HTML, XHTML = "text/html", "application/xhtml+xml"


class Validators(msgspec.Struct, frozen=True, omit_defaults=True):
    """What tells, next time, that the source has not changed."""

    etag: str | None = None
    last_modified: str | None = None
    body_hash: str = ""
    encoding: str = "utf-8"
    """The same bytes say something else once a header corrects it."""
    is_personal: bool = False
    """Its request had cookies or headers of its own, so the answer to a bare one says nothing about it."""


class Source(msgspec.Struct, frozen=True):
    """A URL that gave no page has a source too, with no body."""

    url: str
    body: str | bytes = b""
    """Text, where whoever fetched it knew its encoding."""
    media_type: str = HTML
    status: int | None = None
    validators: Validators = Validators()
    headers: dict[str, str] = {}
    """Those that say something about the page, by their names in lower case."""
    rendered: bool = False
    is_incomplete: bool = False
    """It was rendered, and a request for its own data or scripts failed or had not ended."""
    depth: int = 0
    """Links from the start page."""
    encoding: str = "utf-8"
    """The one that a body of text came in, and that the queries of its links are sent in."""
    file_name: str | None = None
    """The one that its headers give a download."""

    @property
    def is_document(self) -> bool:
        return self.media_type not in (HTML, XHTML)
