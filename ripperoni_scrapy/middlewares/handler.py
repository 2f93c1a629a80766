"""Let Scrapy's HTTP handler read what a browser reads: long headers, and certificates on any system."""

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
    """Use certifi's roots on Windows and macOS. Twisted leaves roots to OpenSSL, which does not know their stores."""
    if sys.platform in ("win32", "darwin") and "SSL_CERT_DIR" not in os.environ:
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())


def _allow_long_headers() -> None:
    """Patch Twisted's limit on a header's length, for which neither Scrapy nor Twisted has a setting."""
    HTTPClientParser.MAX_LENGTH = _LONGEST_HEADER
    HTTPClientParser.lineLengthExceeded = _refuse  # type: ignore[method-assign,assignment]


def _refuse(self: HTTPClientParser, line: bytes) -> None:
    raise HeaderTooLongError(f"a header is longer than {_LONGEST_HEADER // 1024} KiB")
