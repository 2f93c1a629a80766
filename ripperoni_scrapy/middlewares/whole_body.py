"""Fail a response whose compressed stream is cut short or corrupt. Scrapy would pass on as much as it can unpack."""

import asyncio
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from io import BytesIO
from typing import Self

import brotli
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response

from ripperoni_scrapy.responses import PageFailedError, visit_of

_GZIP_START = b"\x1f\x8b"
_GZIP_WINDOW = zlib.MAX_WBITS + 16  # the 16 tells zlib to expect gzip's header and trailer
_PIECE = 1 << 16
_ZLIB_INPUT = 4096  # it unpacks to 4 MB at most
_WORTH_A_THREAD = 1 << 16


class WholeBodyMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._settings = crawler.settings

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response | Request:
        coding = _coding_of(request, response)
        if coding is None or coding not in _UNPACKERS:
            return response
        limit = request.meta.get("download_maxsize", self._settings.getint("DOWNLOAD_MAXSIZE"))
        if len(response.body) < _WORTH_A_THREAD:
            is_damaged = is_broken(response.body, coding, limit)
        else:
            is_damaged = await asyncio.to_thread(is_broken, response.body, coding, limit)
        if not is_damaged:
            return response
        if self._settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry"):
            assert self._crawler.spider
            if retry := get_retry_request(request, spider=self._crawler.spider, reason="broken stream"):
                return retry
        raise PageFailedError(f"the {coding} stream is cut short or corrupt")


def _coding_of(request: Request, response: Response) -> str | None:
    """Return how the body is compressed, or None if it is not, or is not going to be read."""
    if response.status != 200 or request.method == "HEAD" or "download_stopped" in response.flags:
        return None
    if not response.body and "partial" not in response.flags:  # the server said that there is none
        return None
    if declared := response.headers.get("Content-Encoding"):
        outermost = declared.rpartition(b",")[2]
        return outermost.strip().lower().decode("latin-1").removeprefix("x-")
    visit = visit_of(request)
    if visit is None:
        return None
    may_be_sitemap = visit.is_sitemap or visit.may_be_sitemap
    return "gzip" if may_be_sitemap and response.body.startswith(_GZIP_START) else None


def is_broken(body: bytes, coding: str, limit: int) -> bool:
    """Return whether a compressed body is cut short or corrupt.

    This keeps nothing, and stops at `limit` bytes, since a larger body is refused for its size.
    """
    size = 0
    try:
        for piece in _UNPACKERS[coding](body):
            size += len(piece)
            if 0 < limit < size:
                break
    except EOFError, zlib.error, brotli.error, zstd.ZstdError:
        return True
    return False


def _gzip(body: bytes) -> Iterator[bytes]:
    """Unpack each member of a gzip stream. Whatever else follows the last one does no harm."""
    stream = BytesIO(body)
    yield from _zlib(stream, _GZIP_WINDOW)
    while body.startswith(_GZIP_START, stream.tell()):
        yield from _zlib(stream, _GZIP_WINDOW)


def _deflate(body: bytes) -> Iterator[bytes]:
    # By RFC 1950, a zlib header has the method in its low four bits, and its two bytes are a multiple of 31.
    has_header = len(body) > 1 and body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    return _zlib(BytesIO(body), zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


def _zlib(stream: BytesIO, window: int) -> Iterator[bytes]:
    unpacker = zlib.decompressobj(window)
    while not unpacker.eof:
        packed = stream.read(_ZLIB_INPUT)
        if not packed:
            raise EOFError
        yield unpacker.decompress(packed)
    stream.seek(stream.tell() - len(unpacker.unused_data))


def _brotli(body: bytes) -> Iterator[bytes]:
    unpacker = brotli.Decompressor()
    yield unpacker.process(body, output_buffer_limit=_PIECE)
    while not unpacker.is_finished():
        piece = unpacker.process(b"", output_buffer_limit=_PIECE)
        if not piece and not unpacker.is_finished():
            raise EOFError
        yield piece


def _zstd(body: bytes) -> Iterator[bytes]:
    with zstd.ZstdFile(BytesIO(body)) as file:
        while piece := file.read(_PIECE):
            yield piece


_UNPACKERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
