"""Stop a download as soon as it shows itself to be neither a page nor a document, and let a document be large."""

import re
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, StopDownload
from scrapy.http import Headers
from scrapy.settings import SETTINGS_PRIORITIES

from ripperoni_scrapy import media_types
from ripperoni_scrapy.classify.attachments import names_specification
from ripperoni_scrapy.responses import DocumentTooLargeError, file_name, media_type, page_visit_of
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.source import HTML, XHTML

_LIST_OF_URLS = re.compile(r"xml|gzip|text/plain|text/markdown|octet-stream")
_IS_DOCUMENT = "ripperoni_is_document"
_AWAITS_SIGNATURE = "ripperoni_awaits_signature"
_MEBIBYTE = 2**20


class ReadableOnlyMiddleware:
    def __init__(self, *, reads_documents: bool, users_limit: int | None) -> None:
        self._reads_documents = reads_documents
        self._users_limit = users_limit

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        has_own_limit = (settings.getpriority("DOWNLOAD_MAXSIZE") or 0) > SETTINGS_PRIORITIES["addon"]
        middleware = cls(
            reads_documents=Run.of(crawler).options.documents,
            users_limit=settings.getint("DOWNLOAD_MAXSIZE") if has_own_limit else None,
        )
        crawler.signals.connect(middleware._check_headers, signals.headers_received)
        crawler.signals.connect(middleware._check_start, signals.bytes_received)
        return middleware

    def _check_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        declared = media_type(headers.get("Content-Type"))
        visit = page_visit_of(request)
        if visit is None or declared in (HTML, XHTML, "") or body_length == 0:
            return
        name = file_name(request.url, headers)
        may_be_api = media_types.is_data(declared, name) and (visit.depth == 0 or names_specification(request.url))
        is_labelled = self._reads_documents and (may_be_api or media_types.claimed_type(declared, name) is not None)
        is_unlabelled = self._reads_documents and media_types.is_unlabelled(declared, name)
        request.meta[_IS_DOCUMENT] = is_labelled or is_unlabelled
        if is_labelled:
            return
        if visit.may_be_sitemap and _LIST_OF_URLS.search(declared):
            return
        if not is_unlabelled:
            raise StopDownload(fail=False)
        request.meta[_AWAITS_SIGNATURE] = "Content-Encoding" not in headers

    def _check_start(self, data: bytes, request: Request) -> None:
        if request.meta.pop(_AWAITS_SIGNATURE, False) and not media_types.has_signature(data):
            raise StopDownload(fail=False)

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """Request a large document again with a higher limit, since Scrapy fixes it before it sees the headers."""
        if not (isinstance(exception, DownloadCancelledError) and request.meta.get(_IS_DOCUMENT)):
            return None
        if self._users_limit is None and "download_maxsize" not in request.meta:
            roomy = {"download_maxsize": media_types.MAX_DOCUMENT_SIZE, "download_warnsize": 0, "download_timeout": 600}
            return request.replace(meta=request.meta | roomy)
        limit = self._users_limit or request.meta["download_maxsize"]
        raise DocumentTooLargeError(f"the document is larger than the limit of {limit / _MEBIBYTE:.3g} MiB")
