"""Ask the server only for what has changed. Whatever is known to be current comes back as a 304."""

from __future__ import annotations

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.component import Component
from ripperoni_scrapy.crawl.responses import validators_of
from ripperoni_scrapy.store.row import CURRENT, Reading
from ripperoni_scrapy.urls import page_url

_SOURCE_HASH = "ripperoni_source_hash"


class RevalidateMiddleware(Component):
    async def process_request(self, request: Request) -> Response | None:
        if (url := _name_of(request)) is None:
            return None
        request.headers.pop("If-None-Match", None)  # those of the request that redirected here
        request.headers.pop("If-Modified-Since", None)
        request.meta.pop(_SOURCE_HASH, None)
        with self.run.guard():
            journal = self.run.journal
            row = journal.task.row(url)
            is_intact = bool(row.reading.signature) and await self.run.in_folder(journal.is_intact, row)
            is_sent_back = url in request.meta.get(meta.REDIRECTED_FROM, ())
            if journal.task.is_done_already(row) and (is_intact or row.outcome not in CURRENT) and not is_sent_back:
                return Response(request.url, status=304, flags=[meta.RESUMED])
            if is_intact:
                request.meta[_SOURCE_HASH] = row.reading.source_hash
                if row.reading.etag:
                    request.headers["If-None-Match"] = row.reading.etag.encode("latin-1")
                if row.reading.last_modified:
                    request.headers["If-Modified-Since"] = row.reading.last_modified.encode("latin-1")
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if (url := _name_of(request)) is None:
            return response
        if response.status == 200 and request.meta.get(_SOURCE_HASH):
            fresh = validators_of(response)
            if fresh.source_hash == request.meta[_SOURCE_HASH]:
                request.meta[meta.TRUE_STATUS] = 200
                self._keep_validators(url, fresh)
                response = Response(response.url, status=304)
        if meta.URL not in request.meta:
            self._account_for_guest(url, request, response)
        return response

    def _keep_validators(self, url: str, fresh: Reading) -> None:
        """A redeployed site has new validators for the same bytes."""
        with self.run.guard():
            task = self.run.journal.task
            row = task.row(url)
            if (row.reading.etag, row.reading.last_modified) != (fresh.etag, fresh.last_modified):
                row.reading.etag, row.reading.last_modified = fresh.etag, fresh.last_modified
                task.ledger.save(row)

    def _account_for_guest(self, url: str, request: Request, response: Response) -> None:
        """Another project's callback would not know what to do with a 304, so it is not called."""
        journal = self.run.journal
        if response.status == 200:
            journal.validators[url] = validators_of(response)
        elif response.status == 304:
            with self.run.guard():
                journal.confirm(journal.task.row(url), request.meta.get(meta.TRUE_STATUS, 304), 0)
            raise IgnoreRequest("the page is unchanged")


def _name_of(request: Request) -> str | None:
    return request.meta.get(meta.URL) or (page_url(request.url) if request.meta.get(meta.REVALIDATE) else None)
