"""Scrapy's HTTP handler, able to read what a browser reads: long headers, and certificates on any system."""

import os
import sys

import certifi
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.web._newclient import HTTPClientParser

_LONGEST_HEADER = 256 * 1024  # as in Chromium


class HeaderTooLongError(Exception):
    pass


class DownloadHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        supply_root_certificates()
        _allow_long_headers()
        super().__init__(crawler)


def supply_root_certificates() -> None:
    """Twisted leaves them to OpenSSL, which does not know the stores of Windows and macOS."""
    if sys.platform in ("win32", "darwin") and "SSL_CERT_DIR" not in os.environ:
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())


def _allow_long_headers() -> None:
    """Neither Scrapy nor Twisted has a setting for the limit."""
    HTTPClientParser.MAX_LENGTH = _LONGEST_HEADER
    HTTPClientParser.lineLengthExceeded = _refuse  # type: ignore[method-assign,assignment]


def _refuse(self: HTTPClientParser, line: bytes) -> None:
    raise HeaderTooLongError(f"a header is longer than {_LONGEST_HEADER >> 10} KiB")
