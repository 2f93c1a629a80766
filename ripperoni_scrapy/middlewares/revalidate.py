"""Ask the server only for what has changed, and flag each response that shows the saved page to be current."""

from collections.abc import Callable
from typing import Self

from msgspec.structs import replace
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.encoding import http_content_type_encoding

from ripperoni_scrapy import meta
from ripperoni_scrapy.crawling.frontier import Visit
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.responses import DoneAlready, validators_of
from ripperoni_scrapy.run import replay
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.run.faults import Faults
from ripperoni_scrapy.run.item_fields import is_personal
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.store.folder import call_without_blocking
from ripperoni_scrapy.store.states import Duplicate, Saved
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import page_url

_SAVED = "ripperoni_saved"
"""The hash and the encoding of the body that the saved page came from."""
_UNCONDITIONAL = "ripperoni_unconditional"


class RevalidateMiddleware:
    def __init__(
        self, open_store: Callable[[], Store], faults: Faults, policy: Policy | None, *, sends_validators: bool
    ) -> None:
        self._open_store, self._faults, self._sends_validators = open_store, faults, sends_validators
        self._policy = policy

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        # Scrapy's cache would keep a 304, and give it to a later request that needs the page.
        return cls(
            run.open_store, run.faults, run.policy, sends_validators=not crawler.settings.getbool("HTTPCACHE_ENABLED")
        )

    async def process_request(self, request: Request) -> Response | None:
        if (url := _name_of(request)) is None or self._faults.is_stopping:
            return None
        request.headers.pop("If-None-Match", None)  # those of the request that redirected here
        request.headers.pop("If-Modified-Since", None)
        request.meta.pop(_SAVED, None)
        with self._faults.catching():
            store = self._open_store()
            record = store.ledger.record(url)
            was_converted = bool(record.cached.signature)
            is_current = was_converted and await call_without_blocking(store.folder, store.is_current, record)
            lacks_files = isinstance(record.state, Saved | Duplicate) and not is_current
            if store.run.has_done(record) and not lacks_files and url not in request.meta.get(meta.VIA, ()):
                raise DoneAlready
            if is_current and meta.URL not in request.meta:
                is_current = await self._find_kept(url, request, record.cached.validators.body_hash) is not None
            if is_current:
                request.meta[_SAVED] = record.cached.validators.body_hash, record.cached.validators.encoding
            if is_current and self._policy and self._policy.skips(Visit(url, request.meta.get(meta.DEPTH, 0))):
                return Response(request.url, status=304, flags=[meta.NOT_REQUESTED])
            if is_current and self._sends_validators and _UNCONDITIONAL not in request.meta:
                _make_conditional(request, record.cached.validators)
        return None

    async def process_response(self, request: Request, response: Response) -> Response | Request:
        saved, url = request.meta.get(_SAVED), _name_of(request)
        if saved is None or url is None or response.status not in (200, 304):
            return response
        saved_hash, saved_encoding = saved
        if response.status == 304 and _UNCONDITIONAL not in request.meta:
            declared = http_content_type_encoding((response.headers.get("Content-Type") or b"").decode("latin-1"))
            if declared not in (None, saved_encoding):
                return request.replace(meta=request.meta | {_UNCONDITIONAL: True}, dont_filter=True)
        validators = validators_of(response) if response.status == 200 else Validators()
        if response.status == 200 and (validators.body_hash, validators.encoding) != (saved_hash, saved_encoding):
            return response
        if meta.URL in request.meta:
            response.flags.append(meta.UNCHANGED)
            return response
        with self._faults.catching():
            store = self._open_store()
            validators = replace(validators, is_personal=is_personal(request))
            store.confirm(Source(url, status=response.status, validators=validators), store.ledger.record(url))
            if kept := await self._find_kept(url, request, saved_hash):
                replayed = replay.response_from(kept)
                return replayed.replace(flags=[*replayed.flags, meta.UNCHANGED])
        return response

    async def _find_kept(self, url: str, request: Request, body_hash: str) -> bytes | None:
        folder = self._open_store().folder
        return await call_without_blocking(folder, replay.find, folder, url, request, body_hash)


def _name_of(request: Request) -> str | None:
    if request.meta.get(meta.REVALIDATE) and meta.URL not in request.meta and request.method == "GET":
        return page_url(request.url)
    return request.meta.get(meta.URL)


def _make_conditional(request: Request, validators: Validators) -> None:
    if validators.etag:
        request.headers["If-None-Match"] = validators.etag.encode("latin-1")
    if validators.last_modified:
        request.headers["If-Modified-Since"] = validators.last_modified.encode("latin-1")
