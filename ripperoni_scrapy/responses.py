"""Turn Scrapy's responses and download errors into sources and states."""

import re
from collections.abc import Iterator
from email.message import Message
from email.utils import collapse_rfc2231_value
from functools import lru_cache
from urllib.parse import urlsplit

from OpenSSL import SSL
from scrapy import Request
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.http import Headers, Response, TextResponse
from service_identity import CertificateError, VerificationError
from twisted.python.failure import Failure
from w3lib.encoding import resolve_encoding
from w3lib.url import safe_url_string

from ripperoni_scrapy import media_types, meta
from ripperoni_scrapy.convert.sessions import without_secrets
from ripperoni_scrapy.crawling.visits import DoneAlready, NoPage, Unchanged, Visit
from ripperoni_scrapy.errors import DocumentError, PageError
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.source import HTML, XHTML, Source, Validators
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason, failure_of
from ripperoni_scrapy.urls import resolve

_REDIRECTS = (301, 302, 303, 307, 308)
_PERMANENT_REDIRECTS = (301, 308)
_HEADERS_ABOUT_THE_PAGE = ("link", "refresh", "x-robots-tag")
_BYTES_TO_SNIFF = 1000
_BOM_AND_WHITESPACE = b"\xef\xbb\xbf \t\r\n"
_QUOTED = re.compile(rb'"[^"]*"')
_REASONS: dict[type[BaseException], Reason] = {
    DownloadTimeoutError: Reason.TIMEOUT,
    DownloadConnectionRefusedError: Reason.REFUSED,
    CannotResolveHostError: Reason.UNKNOWN_HOST,
    DownloadCancelledError: Reason.TOO_LARGE,  # the only cause while the engine runs
    CertificateError: Reason.CERTIFICATE,
    VerificationError: Reason.CERTIFICATE,
}


class PageFailedError(PageError, IgnoreRequest):
    """A middleware raises this to fail a page for the given reason, with no retry."""


class DocumentTooLargeError(DocumentError, IgnoreRequest):
    """A middleware raises this for a document that exceeds the size limit."""


class AnsweredFromStore(IgnoreRequest):
    """A middleware drops a request that the store can answer.

    Only an exception drops one. A response in its place would count as a page fetched, as for CLOSESPIDER_PAGECOUNT.
    """

    def __init__(self, answer: DoneAlready | Unchanged | NoPage) -> None:
        super().__init__()
        self.answer = answer


class ForbiddenByRobots(IgnoreRequest):
    """The site's robots.txt forbids the request."""


def visit_of(request: Request | None) -> Visit | None:
    """Return what a walk has made this request for, or None if no walk made it."""
    stored = request.meta.get(meta.VISIT) if request else None
    if stored is None or isinstance(stored, Visit):
        return stored
    visit = Visit(*stored)  # a queue has stored it as a list
    return visit._replace(via=tuple(visit.via))


def page_visit_of(request: Request | None) -> Visit | None:
    """Return the visit, unless the request is for a sitemap, which Scrapy fetches in its own way."""
    visit = visit_of(request)
    return None if visit is None or visit.is_sitemap else visit


def source_of(response: Response, url: str, depth: int = 0) -> Source:
    # A rendered page may change while its shell does not, so it gets nothing to be revalidated by.
    is_rendered = meta.RENDERED in response.flags
    kind = document_type(response)
    markup_type = XHTML if is_xhtml(response) else HTML
    return Source(
        url=url,
        body=document_body(response, kind) if kind else text_of(response),
        media_type=kind or markup_type,
        status=response.status,
        validators=Validators() if is_rendered else validators_of(response),
        headers={name: _header(response, name) for name in _HEADERS_ABOUT_THE_PAGE if name in response.headers},
        rendered=is_rendered,
        is_incomplete=meta.INCOMPLETE in response.flags,
        depth=depth,
        encoding=encoding_of(response),
        file_name=_download_name(response.headers) if kind else None,
    )


def _secrets_of(response: Response) -> list[str]:
    return list(response.request.meta.get(meta.SECRETS, ())) if response.request else []


def _header(response: Response, name: str) -> str:
    return without_secrets(b", ".join(response.headers.getlist(name)).decode(errors="replace"), _secrets_of(response))


def validators_of(response: Response) -> Validators:
    etag = response.headers.get("ETag")
    modified = response.headers.get("Last-Modified")
    # Changed within the second that it was sent, a page could change again and keep its date.
    if modified == response.headers.get("Date"):
        modified = None
    return Validators(
        etag=etag.decode("latin-1") if etag else None,
        last_modified=modified.decode("latin-1") if modified else None,
        body_hash=short_hash(response.body),
        encoding=encoding_of(response),
    )


@lru_cache(maxsize=64)
def media_type(content_type: bytes | None) -> str:
    """Return the type that a Content-Type names. Of several, as when a proxy has joined two headers, the last wins."""
    unquoted = _QUOTED.sub(b"", content_type or b"")
    listed = [value.partition(b";")[0].strip() for value in unquoted.split(b",")]
    named = [kind for kind in listed if b"/" in kind and kind != b"*/*"]
    return named[-1].lower().decode("latin-1") if named else ""


def is_html(response: Response) -> bool:
    if declared := media_type(response.headers.get("Content-Type")):
        return declared in (HTML, XHTML) and not is_binary(response)
    if not isinstance(response, TextResponse):
        return False
    return response.body[:_BYTES_TO_SNIFF].lstrip(_BOM_AND_WHITESPACE).startswith(b"<")


def file_name(url: str, headers: Headers) -> str:
    return _download_name(headers) or urlsplit(url).path


def _download_name(headers: Headers) -> str | None:
    disposition = Message()
    disposition["Content-Disposition"] = (headers.get("Content-Disposition") or b"").decode(errors="replace")
    # The parser gives a name that was spelled as `filename*` as a tuple, and that is the truer one.
    names = [value for key, value in disposition.get_params([], "Content-Disposition") if key == "filename"]
    best = max(names, key=lambda value: isinstance(value, tuple), default="")
    name = printable(collapse_rfc2231_value(best))
    return " ".join(name.split()) or None


def document_type(response: Response) -> str | None:
    """Return the media type of a PDF, an office file, Markdown or the like, or None for anything else."""
    if not response.body:
        return None
    declared = media_type(response.headers.get("Content-Type"))
    if declared in (HTML, XHTML) and not media_types.has_signature(response.body):
        return None
    return media_types.document_type(response.body, declared, file_name(response.url, response.headers))


def document_body(response: Response, kind: str) -> str | bytes:
    return text_of(response) if media_types.is_text(kind) and isinstance(response, TextResponse) else response.body


def is_binary(response: Response) -> bool:
    return media_types.is_binary(response.body, is_utf_16=encoding_of(response).startswith("utf-16"))


def encoding_of(response: Response) -> str:
    """Return the response's encoding, by the name of Python's codec."""
    if not isinstance(response, TextResponse):
        return "utf-8"
    return resolve_encoding(response.encoding) or "utf-8"


def is_xhtml(response: Response) -> bool:
    return media_type(response.headers.get("Content-Type")) == XHTML


def text_of(response: Response) -> str:
    """Return the response's text, without the secret cookies that it echoes."""
    return without_secrets(response.text, _secrets_of(response)) if isinstance(response, TextResponse) else ""


def without_echoed_secrets(response: Response) -> Response:
    secrets = _secrets_of(response)
    if not secrets or not isinstance(response, TextResponse) or media_types.has_signature(response.body):
        return response
    return response.replace(
        url=without_secrets(response.url, secrets),
        headers={name: _header(response, name.decode()) for name in response.headers},
        body=text_of(response).encode(response.encoding, "xmlcharrefreplace"),
    )


def is_redirect(response: Response) -> bool:
    return response.status in _REDIRECTS and bool(response.headers.get("Location"))


def is_permanent_redirect(response: Response) -> bool:
    return response.status in _PERMANENT_REDIRECTS and is_redirect(response)


def redirect_target(response: Response) -> str | None:
    """Return the absolute URL that a redirect leads to, or None if it is malformed."""
    try:
        return resolve(response.url, safe_url_string(response.headers.get("Location") or b"", quote_path=False))
    except ValueError:
        return None


def state_after(error: BaseException) -> LeftOut | Failed:
    causes = list(_causes_of(error))
    if isinstance(error, PageError):
        return failure_of(error)
    if isinstance(error, ForbiddenByRobots):
        return LeftOut(Reason.ROBOTS)
    if isinstance(error, IgnoreRequest):
        # Scrapy refuses a body that unpacks to too much by ignoring the request, with the size on the cause.
        if hasattr(error.__cause__, "decompressed_size"):
            return Failed(Reason.TOO_LARGE)
        message = _one_line(error) or "ignored by a middleware"
        return LeftOut(Reason.OTHER, message[0].lower() + message[1:])
    for cause in causes:
        if isinstance(cause, SSL.Error) and _failed_to_verify(cause):
            return Failed(Reason.CERTIFICATE)
        for kind, reason in _REASONS.items():
            if isinstance(cause, kind):
                return Failed(reason)
    return Failed(Reason.OTHER, f"{type(error).__name__}: {_one_line(causes[-1])[:160]}")


def _failed_to_verify(error: SSL.Error) -> bool:
    """Return whether OpenSSL has rejected the server's certificate."""
    if not error.args or not isinstance(error.args[0], list):
        return False
    # OpenSSL reports each error as its library, its function and the name of its reason code.
    return any(code == "certificate verify failed" for _, _, code in error.args[0])


def _causes_of(error: BaseException) -> Iterator[BaseException]:
    """Yield the error, and what lies behind it. Twisted wraps causes in a list of failures."""
    yield error
    wrapped = [failure.value for failure in getattr(error, "reasons", ()) if isinstance(failure, Failure)]
    for cause in (error.__cause__, *wrapped):
        if cause is not None:
            yield from _causes_of(cause)


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split())
