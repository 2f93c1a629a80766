"""`fetch`, `crawl` and their async twins hand a call to the process that crawls."""

import os
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any
lazy import asyncio

from ripperoni_scrapy.api.client import Host, SharedHost
from ripperoni_scrapy.api.messages import Call, CrawlReport
from ripperoni_scrapy.errors import FetchError, SetupError
from ripperoni_scrapy.urls import typed_url, without_login
lazy from ripperoni_scrapy.convert.page import Page
lazy from ripperoni_scrapy.mirror.pages import PageData, page_data
lazy from ripperoni_scrapy.source import Source
lazy from ripperoni_scrapy.store.files import full_fields_of

_PLUG_INS = ("rules", "extractor", "serializer", "js_actions")
_fetcher = SharedHost()


def fetch(url: str, **keywords: Any) -> PageData:
    """Return a page or document as a crawl would save it, or raise FetchError. Keywords are settings in lower case."""
    return _as_data(*start_fetch(url, keywords).result())


async def fetch_async(url: str, **keywords: Any) -> PageData:
    return _as_data(*await asyncio.wrap_future(start_fetch(url, keywords)))


def start_fetch(url: str, keywords: dict[str, Any]) -> Future[tuple[Source, Page]]:
    if typed_url(str(url)) is None:
        shown = without_login(str(url))
        raise FetchError(shown, "it is not an http(s) URL")
    _check_plug_ins(keywords)
    return _fetcher.submit(Call("fetch", keywords | {"urls": [str(url)], "RIPPERONI_DRY_RUN": True}))


def _as_data(source: Source, page: Page) -> PageData:
    return page_data(full_fields_of(source, page))


def crawl(url: str | Iterable[str], **keywords: Any) -> CrawlReport:
    """Mirror a site, or a list of URLs. Keywords are spider arguments, and settings in lower case."""
    return carry_out(_call_for(url, keywords))


def carry_out(call: Call) -> CrawlReport:
    host = Host()
    try:
        report: CrawlReport = host.submit(call).result()
    finally:
        host.stop()
    return report


async def crawl_async(url: str | Iterable[str], **keywords: Any) -> CrawlReport:
    """Do as `crawl` does. If this is cancelled, the run stops as after Ctrl-C, and the next one goes on with it."""
    call = _call_for(url, keywords)
    host = Host()
    try:
        report: CrawlReport = await asyncio.wrap_future(host.submit(call))
    finally:
        await asyncio.to_thread(host.stop)
    return report


def _call_for(url: str | Iterable[str], keywords: dict[str, Any]) -> Call:
    _check_plug_ins(keywords)
    keywords = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in keywords.items()}
    if isinstance(url, str):
        return Call("site", keywords | {"url": url})
    urls = list(map(str, url))
    if not urls:
        raise SetupError("the list of URLs is empty")
    return Call("pages", keywords | {"urls": urls})


def _check_plug_ins(keywords: dict[str, Any]) -> None:
    for name in keywords.keys() & _PLUG_INS:
        given = keywords[name]
        if not isinstance(given, list | tuple):
            given = [given]
        for plug_in in filter(callable, given):
            own_name = getattr(plug_in, "__qualname__", f"<{type(plug_in).__name__}>")
            if "<" in own_name or plug_in.__module__ == "__main__":
                raise SetupError(
                    f"{name}: {own_name} runs in another process, so define it at the top of a module "
                    "that can be imported"
                )
