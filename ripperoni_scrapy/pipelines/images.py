"""RIPPERONI_IMAGES=download: save the content's images, each once, under the hash of its bytes."""

from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.pipelines.media import FileInfo, FileInfoOrError, MediaPipeline
from twisted.python.failure import Failure

from ripperoni_scrapy import meta
from ripperoni_scrapy.responses import media_type
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.item_fields import name_of
from ripperoni_scrapy.store.layout import image_path
lazy from ripperoni_scrapy.exports.local_links import image_urls

MAX_IMAGE_SIZE = 16 * 1024 * 1024

_NOT_REDIRECTS = frozenset(range(200, 600)) - frozenset(range(300, 400))
_EXTENSIONS = {f"image/{name}": f".{name}" for name in ("png", "gif", "webp", "avif", "bmp", "tiff", "apng", "jpg")}
_EXTENSIONS |= {
    "image/jpeg": ".jpg",
    "image/svg+xml": ".svg",
    "image/x-icon": ".ico",
    "image/vnd.microsoft.icon": ".ico",
}


class ImagesPipeline(MediaPipeline):
    LOG_FAILED_RESULTS = False

    def __init__(self, *, crawler: Crawler) -> None:
        run = Run.of(crawler)
        if run.options.images != "download" or run.options.dry_run:
            raise NotConfigured
        self._saver = run.saver
        self._task = run.task
        super().__init__(crawler=crawler)
        self.handle_httpstatus_list = _NOT_REDIRECTS  # type: ignore[assignment]  # whatever MEDIA_ALLOW_REDIRECTS says

    def get_media_requests(self, item: Any, info: MediaPipeline.SpiderInfo) -> list[Request]:
        urls = self._image_urls(item)
        if not urls:
            return []
        own = {meta.SITE: name_of(item), meta.JS: False, "download_maxsize": MAX_IMAGE_SIZE, "allow_offsite": True}
        return [Request(url, meta=own, headers={"Accept": "image/*"}) for url in urls]

    def _image_urls(self, item: Any) -> list[str]:
        if not self._saver.takes(item):
            return []
        page = self._saver.page_of(item)
        return image_urls(page.markdown) if page else []

    def media_to_download(self, request: Request, info: MediaPipeline.SpiderInfo, *, item: Any = None) -> None:
        """Let every image be downloaded, since its name depends on its bytes."""

    async def media_downloaded(
        self, response: Response, request: Request, info: MediaPipeline.SpiderInfo, *, item: Any = None
    ) -> FileInfo:
        path = ""
        if response.status == 200 and response.body:
            path = self.file_path(request, response)
        if path:
            store = self._task.open()
            await store.without_blocking(store.write_image, path, response.body)
        return FileInfo(url=request.url, path=path, checksum=None, status="downloaded")

    def media_failed(self, failure: Failure, request: Request, info: MediaPipeline.SpiderInfo) -> Any:
        """Raise nothing, or Scrapy would log a traceback for each broken image."""

    def file_path(
        self, request: Request, response: Response | None = None, info: Any = None, *, item: Any = None
    ) -> str:
        assert response
        declared = media_type(response.headers.get("Content-Type"))
        if declared in ("", "application/octet-stream", "binary/octet-stream"):
            without_query = request.url.partition("?")[0]
            extension = without_query.rpartition(".")[2]
            declared = f"image/{extension.lower()}"
        return image_path(response.body, _EXTENSIONS[declared]) if declared in _EXTENSIONS else ""

    def item_completed(self, results: list[FileInfoOrError], item: Any, info: MediaPipeline.SpiderInfo) -> Any:
        if not results:
            return item
        if urls := self._image_urls(item):
            paths = [result["path"] if isinstance(result, dict) else "" for _, result in results]
            self._saver.set_images(item, {url: path or None for url, path in zip(urls, paths, strict=True)})
            for path in paths:
                self.crawler.stats.inc_value(f"ripperoni/images/{'success' if path else 'error'}")
        return item
