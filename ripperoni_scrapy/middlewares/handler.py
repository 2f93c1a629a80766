"""Scrapy's HTTP handler, able to read what a browser reads: long headers, and certificates on any system."""

from __future__ import annotations

import os
import sys
from typing import Any

import certifi
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler

_LONGEST_HEADER = 256 * 1024  # as in Chromium


class HeaderTooLongError(Exception):
    pass


class DownloadHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        supply_root_certificates()
        super().__init__(crawler)
        # Neither Scrapy nor Twisted has a setting for the limit, and Twisted makes a new parser for each request.
        pool: Any = self._pool

        class Factory(pool._factory):  # type: ignore[misc]
            def buildProtocol(self, address: Any) -> Any:  # noqa: N802
                return _with_long_headers(super().buildProtocol(address))

        pool._factory = Factory


def supply_root_certificates() -> None:
    """Twisted leaves them to OpenSSL, which does not know the stores of Windows and macOS."""
    if sys.platform in ("win32", "darwin") and "SSL_CERT_DIR" not in os.environ:
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())


def _with_long_headers(connection: Any) -> Any:
    send = connection.request

    def request(message: Any) -> Any:
        answer = send(message)
        connection._parser.MAX_LENGTH = _LONGEST_HEADER
        connection._parser.lineLengthExceeded = _refuse
        return answer

    connection.request = request
    return connection


def _refuse(line: bytes) -> None:
    raise HeaderTooLongError(f"a header is longer than {_LONGEST_HEADER >> 10} KiB")
