"""Ask the server only for what has changed, and flag each response that shows the saved page to be current."""

from typing import Self

from msgspec.structs import replace
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.encoding import http_content_type_encoding

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.responses import AnsweredFromStore, page_visit_of, validators_of
from ripperoni_scrapy.run import replay
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.item_fields import is_personal
from ripperoni_scrapy.run.task import Task
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.urls import page_url

_SAVED = "ripperoni_saved"
"""A request has here the hash and the encoding of the body that the saved page came from."""
_UNCONDITIONAL = "ripperoni_unconditional"


class RevalidateMiddleware:
    """This middleware acts on a walk's requests for pages, and on any that asks for it with `ripperoni_revalidate`."""

    def __init__(self, task: Task, faults: Faults, walk: Walk | None, *, sends_validators: bool) -> None:
        self._task = task
        self._faults = faults
        self._walk = walk
        self._sends_validators = sends_validators

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        walk = run.bundled.walk if run.bundled else None
        # Scrapy's cache would keep a 304, and give it to a later request that needs the page.
        return cls(run.task, run.faults, walk, sends_validators=not crawler.settings.getbool("HTTPCACHE_ENABLED"))

    async def process_request(self, request: Request) -> None:
        url = _name_of(request)
        if url is None or self._faults.is_stopping:
            return
        request.headers.pop("If-None-Match", None)  # those of the request that redirected here
        request.headers.pop("If-Modified-Since", None)
        request.meta.pop(_SAVED, None)
        with self._faults.catching():
            store = self._task.open()
            record = store.pages.record(url)
            validators = record.cached.validators
            is_current = bool(record.cached.signature) and await store.without_blocking(store.is_current, record)
            visit = page_visit_of(request)
            if visit and self._walk:
                if answer := self._walk.answer_from_store(visit, is_current=is_current):
                    raise AnsweredFromStore(answer)
            elif is_current:  # the spider's own callback needs the last full response
                is_current = await replay.find(store, url, request, validators.body_hash) is not None
            if not is_current:
                return
            request.meta[_SAVED] = validators.body_hash, validators.encoding
            if self._sends_validators and _UNCONDITIONAL not in request.meta:
                _make_conditional(request, validators)

    async def process_response(self, request: Request, response: Response) -> Response | Request:
        saved = request.meta.get(_SAVED)
        url = _name_of(request)
        if saved is None or url is None or response.status not in (200, 304):
            return response
        saved_hash, saved_encoding = saved
        if response.status == 304 and _UNCONDITIONAL not in request.meta:
            content_type = response.headers.get("Content-Type") or b""
            declared = http_content_type_encoding(content_type.decode("latin-1"))
            if declared not in (None, saved_encoding):
                return request.replace(meta=request.meta | {_UNCONDITIONAL: True}, dont_filter=True)
        validators = validators_of(response) if response.status == 200 else Validators()
        if response.status == 200 and (validators.body_hash, validators.encoding) != (saved_hash, saved_encoding):
            return response
        if page_visit_of(request):
            response.flags.append(meta.UNCHANGED)
            return response
        with self._faults.catching():
            store = self._task.open()
            validators = replace(validators, is_personal=is_personal(request))
            store.confirm(Source(url, status=response.status, validators=validators), store.pages.record(url))
            if kept := await replay.find(store, url, request, saved_hash):
                replayed = replay.response_from(kept)
                return replayed.replace(flags=[*replayed.flags, meta.UNCHANGED])
        return response


def _name_of(request: Request) -> str | None:
    """Return the page's URL as the ledger knows it, if the request is to be revalidated."""
    if visit := page_visit_of(request):
        return visit.url
    if request.meta.get(meta.REVALIDATE) and request.method == "GET":
        return page_url(request.url)
    return None


def _make_conditional(request: Request, validators: Validators) -> None:
    if validators.etag:
        request.headers["If-None-Match"] = validators.etag.encode("latin-1")
    if validators.last_modified:
        request.headers["If-Modified-Since"] = validators.last_modified.encode("latin-1")
