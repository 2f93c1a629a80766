"""A source is what was fetched or read, before it is converted."""

import msgspec

HTML = "text/html"
XHTML = "application/xhtml+xml"


class Validators(msgspec.Struct, frozen=True, omit_defaults=True):
    """These values tell the next run whether a source has changed."""

    etag: str | None = None
    last_modified: str | None = None
    body_hash: str = ""
    encoding: str = "utf-8"
    """The same bytes say something else once a header corrects their encoding."""
    is_personal: bool = False
    """The request had cookies or headers of its own, so the answer to a bare one says nothing about the source."""


class Source(msgspec.Struct, frozen=True):
    """A URL that gave no page has a source too, with no body."""

    url: str
    body: str | bytes = b""
    """The body is text if whoever fetched it knew its encoding."""
    media_type: str = HTML
    status: int | None = None
    validators: Validators = Validators()
    headers: dict[str, str] = {}
    """Only the headers that say something about the page are kept, by their names in lower case."""
    rendered: bool = False
    is_incomplete: bool = False
    """The page was rendered, and a request for its own data or scripts failed or had not ended."""
    depth: int = 0
    """The depth counts the links from the start page."""
    encoding: str = "utf-8"
    """A body of text came in this encoding, and the queries of its links are sent in it."""
    file_name: str | None = None
    """The headers of a download gave it this name."""
    origin: str | None = None
    """The body came from this URL, where that is not the page's own."""
    files: dict[str, str] = {}
    """This has the text of the files that the body refers to, by their URLs."""

    @property
    def is_document(self) -> bool:
        return self.media_type not in (HTML, XHTML)
