"""Tell which cookies are secret, and keep the session ids in redirects out of the names of pages."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.sessions import secrets_among, without_added_session, without_secrets
from ripperoni_scrapy.crawling.credentials import Credentials, cookies_sent_with
from ripperoni_scrapy.responses import is_redirect, page_visit_of, redirect_target, text_of
from ripperoni_scrapy.run.extension import Run
from ripperoni_scrapy.urls import page_url

_HOPS = "ripperoni_session_hops"
_MOST_HOPS = 3


class SessionsMiddleware:
    def __init__(self, credentials: Credentials) -> None:
        self._credentials = credentials

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler).credentials)

    def process_response(self, request: Request, response: Response) -> Response | Request:
        visit = page_visit_of(request)
        if visit is None:
            return response
        url = visit.url
        target = redirect_target(response) if is_redirect(response) else None
        secrets = self._secrets(request, response, target)
        if target:
            bare = without_added_session(without_secrets(target, secrets), url)
            hops = request.meta.get(_HOPS, 0)
            only_adds_session = bare != target and page_url(bare) == url and page_url(target) != url
            if only_adds_session and hops < _MOST_HOPS:
                return request.replace(url=target, meta=request.meta | {_HOPS: hops + 1})
            if page_url(bare) != page_url(target):
                response.headers["Location"] = bare
        elif secrets:
            request.meta[meta.SECRETS] = secrets
        return response

    def _secrets(self, request: Request, response: Response, target: str | None) -> list[str]:
        given = self._credentials.cookies_for(request.url)
        secrets: list[str] = []
        for cookies in (given, cookies_sent_with(request), _cookies_set_by(response)):
            if cookies:
                secrets += secrets_among(cookies, given, target or text_of(response))
        return list(dict.fromkeys(secrets))


def _cookies_set_by(response: Response) -> dict[str, str]:
    cookies = {}
    for header in response.headers.getlist("Set-Cookie"):
        without_attributes = header.decode("latin-1").partition(";")[0]
        name, _, value = without_attributes.strip().partition("=")
        cookies[name] = value
    return cookies
