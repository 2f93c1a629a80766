"""What a response or a failure means for a page, in words for the manifest."""

from __future__ import annotations

import re

from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.http import Response
from w3lib.url import safe_url_string

from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.row import Outcome, Reading
from ripperoni_scrapy.urls import resolve

_LOGIN_PAGE = re.compile(
    r"/(?:wp-|users?[-_])?(?:log[-_]?[io]n|sign[-_]?in|sessions?/new)(?:\.\w+)?/?(?:[?#]|$)", re.IGNORECASE
)
_LOGIN_FLOW = re.compile(
    r"(?:log-?in|sign-?in|auth|sso|saml).*[?&](?:next|return|redirect|continue|client_id|saml)", re.IGNORECASE
)
_PLAIN_REASONS: dict[type[BaseException], str] = {
    DownloadTimeoutError: "timed out",
    DownloadConnectionRefusedError: "connection refused",
    CannotResolveHostError: "the host name is unknown",
}


class PageFailedError(PageError, IgnoreRequest):
    """Raised by a middleware: the page fails for this reason, and is not retried."""


def redirect_target(response: Response) -> str | None:
    location = response.headers.get("Location") if response.status in (301, 302, 303, 307, 308) else None
    return resolve(response.url, safe_url_string(location, quote_path=False)) if location else None


def is_login_redirect(source: str, target: str, status: int) -> bool:
    """A page about logging in may move too, but then for good, and with no way back in its query."""
    is_login = _LOGIN_FLOW.search(target) or (status not in (301, 308) and _LOGIN_PAGE.search(target))
    return bool(is_login) and not _LOGIN_PAGE.search(source)


def validators_of(response: Response) -> Reading:
    etag, modified = (response.headers.get(name) for name in ("ETag", "Last-Modified"))
    # Changed within the second that it was sent, a page could change again and keep its date.
    if modified == response.headers.get("Date"):
        modified = None
    return Reading(
        etag=etag.decode("latin-1") if etag else None,
        last_modified=modified.decode("latin-1") if modified else None,
        source_hash=short_hash(response.body),
    )


def describe_failure(error: BaseException) -> tuple[Outcome, str]:
    message = " ".join(str(error).split())
    if isinstance(error, PageError):
        return "failed", message
    if isinstance(error, DownloadCancelledError | IgnoreRequest) and "size" in message.lower():
        return "failed", "the body is larger than DOWNLOAD_MAXSIZE"
    if isinstance(error, IgnoreRequest):
        return "skipped", message[:1].lower() + message[1:] or "ignored by a middleware"
    if re.search("certificate|VerificationError", message):
        return "failed", "the TLS certificate could not be verified"
    message = re.sub(r"\[?<twisted\.python\.failure\.Failure [\w.]+: |>\]?$", "", message)
    return "failed", _PLAIN_REASONS.get(type(error), f"{type(error).__name__}: {message[:160]}")
