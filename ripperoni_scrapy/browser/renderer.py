"""Turn a fetched response into the page that a browser shows for it, under one deadline."""

import asyncio
import pkgutil
import time
from collections import defaultdict
from collections.abc import Coroutine
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from playwright.async_api import Error as BrowserError
from playwright.async_api import TimeoutError as BrowserTimeoutError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.browser.driver import Driver, apply_page_methods, browser_loop
from ripperoni_scrapy.browser.finding import NoBrowserError
from ripperoni_scrapy.browser.proxy import PublicOnlyProxy
from ripperoni_scrapy.browser.tab import Tab
from ripperoni_scrapy.browser.traffic import Network, ScriptCache, Traffic
from ripperoni_scrapy.convert.sessions import without_added_session, without_secrets
from ripperoni_scrapy.crawling.credentials import Credentials, cookies_sent_with
from ripperoni_scrapy.crawling.networks import Addresses
from ripperoni_scrapy.html.markup import MAX_PAGE_SIZE
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import PageFailedError, page_visit_of
from ripperoni_scrapy.urls import origin_of

_TABS = 6
_PAGES_PER_TAB = 50  # a tab's memory only grows
_ATTEMPTS = 3
_SETTLING_SHARE = 1 / 3
"""A page gets this share of the deadline to settle. One that is still changing by then is taken as it is."""
_LEAST_SECONDS_AFTER_ACTIONS = 1


class Renderer:
    def __init__(self, crawler: Crawler, options: Options, credentials: Credentials, addresses: Addresses) -> None:
        self._crawler = crawler
        self._options = options
        self._settings = crawler.settings
        self._addresses = addresses
        self._state = options.js_state and Path(options.js_state).expanduser()
        self._driver: Driver | None = None
        self._no_browser_reason: str | None = None
        self._starting = asyncio.Lock()
        self._places = asyncio.Semaphore(self._settings.getint("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT") or _TABS)
        self._idle: defaultdict[bool, list[Tab]] = defaultdict(list)
        """Tabs wait here to be used again, by whether they are for public sites."""
        self._network = Network(self._download, credentials, addresses, ScriptCache())
        self._proxy = PublicOnlyProxy(addresses)
        self._reactors_loop = asyncio.get_running_loop()
        self._browsers_loop = browser_loop(self._settings)

    async def render(self, request: Request, response: Response) -> Response:
        """Return the rendered page, or a redirect if a script sent the reader elsewhere, or raise PageFailedError."""
        return await _run_in(self._browsers_loop, self._render(request, response))

    async def _download(self, request: Request) -> Response:
        return await _run_in(self._reactors_loop, self._crawler.engine.download_async(request))

    async def _render(self, request: Request, response: Response) -> Response:
        async with self._places:
            for _ in range(_ATTEMPTS):
                if not self._crawler.engine.running:
                    raise PageFailedError("the run is stopping")
                driver = await self._running_driver()
                try:
                    return await self._render_in_tab(driver, request, response)
                except PageFailedError:
                    raise
                except Exception as error:  # a user's actions can raise anything, and so does a dead driver
                    first_line = str(error).partition("\n")[0]
                    reason = f"failed: {first_line:.160}"
                    if isinstance(error, TimeoutError):
                        reason = f"took more than {self._options.js_timeout:g} s"
                    if not await driver.is_alive():
                        await self._discard(driver)
                    elif not isinstance(error, BrowserError) or isinstance(error, BrowserTimeoutError):
                        break  # unlike a tab that crashed, closed or navigated away, this would only happen again
        raise PageFailedError(f"rendering {reason}")

    async def _running_driver(self) -> Driver:
        async with self._starting:
            if self._no_browser_reason:
                raise NoBrowserError(self._no_browser_reason)
            if self._driver is None:
                if not self._settings.getbool("TWISTED_REACTOR_ENABLED"):
                    raise NoBrowserError("the page needs a browser, which needs TWISTED_REACTOR_ENABLED")
                driver = Driver(self._settings, self._options.browser)
                try:
                    await driver.start()
                except NoBrowserError as error:
                    self._no_browser_reason = str(error)
                    await driver.stop()
                    raise
                self._driver = driver
            return self._driver

    async def _discard(self, driver: Driver) -> None:
        if self._driver is driver:
            self._driver = None
            self._idle.clear()
            await driver.stop()

    async def _render_in_tab(self, driver: Driver, request: Request, response: Response) -> Response:
        is_public = not await self._addresses.is_private(urlsplit(response.url).hostname)
        tab = None
        is_reusable = False
        try:
            async with asyncio.timeout(self._options.js_timeout):
                idle = self._idle[is_public]
                tab = idle.pop() if idle else await Tab.open(await self._new_page(driver, is_public))
                traffic = Traffic(self._network, response, tab.frame, public_only=is_public)
                reading = asyncio.ensure_future(self._read(tab, traffic, request, response))
                try:
                    await asyncio.wait((reading, traffic.left_for), return_when=asyncio.FIRST_COMPLETED)
                finally:
                    reading.cancel()
                    await asyncio.gather(reading, return_exceptions=True)
                if traffic.left_for.done():
                    target = _without_session(traffic.left_for.result(), request)
                    return Response(response.url, status=302, headers={"Location": target}, flags=[meta.RENDERED])
                rendered = reading.result()
                has_page_methods = bool(request.meta.get("playwright_page_methods"))
                if tab.uses < _PAGES_PER_TAB and driver is self._driver and not has_page_methods:
                    await tab.clear()
                    is_reusable = True
                return rendered
        finally:
            if tab and is_reusable:
                self._idle[is_public].append(tab)
            elif tab:
                await tab.close()

    async def _new_page(self, driver: Driver, is_public: bool) -> Any:
        options: dict[str, Any] = {
            "user_agent": self._settings["USER_AGENT"],
            "ignore_https_errors": not self._settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            "service_workers": "block",
            "accept_downloads": False,
            "storage_state": self._state,
        }
        if not is_public:  # Chromium takes a page that we hand it for a public one
            options["permissions"] = ["local-network-access"]
        # Behind somebody else's proxy, the check of each request in `Traffic` is all that we can do.
        if is_public and not driver.has_own_network and getproxies().keys().isdisjoint(("http", "https", "all")):
            options["proxy"] = await self._proxy.proxy()
        return await driver.new_page("ripperoni-public" if is_public else "ripperoni-private", options)

    async def _read(self, tab: Tab, traffic: Traffic, request: Request, response: Response) -> Response:
        options = self._options
        cookies = [(name, value) for name, value in cookies_sent_with(request).items() if name]
        if cookies:
            await tab.page.context.add_cookies(
                [{"name": name, "value": value, "url": origin_of(request.url)} for name, value in cookies]
            )
        await tab.show(request.url, traffic)
        if options.js_wait_for:
            await tab.page.wait_for_selector(options.js_wait_for, state="attached", timeout=0)
        until = time.monotonic() + options.js_timeout * _SETTLING_SHARE
        await tab.settle(until)
        if options.js_actions or request.meta.get("playwright_page_methods"):
            if options.js_actions:
                await pkgutil.resolve_name(options.js_actions)(tab.page)
            await apply_page_methods(tab.page, request)
            await tab.settle(max(until, time.monotonic() + _LEAST_SECONDS_AFTER_ACTIONS))
        until = max(until, time.monotonic()) + options.js_timeout * _SETTLING_SHARE
        for scroll in range(options.js_scrolls or 1):
            if time.monotonic() < until and await tab.reveal(to_the_end=scroll < options.js_scrolls):
                await tab.settle(until)
        limit = min(MAX_PAGE_SIZE, self._settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_SIZE)
        flags = [meta.RENDERED, meta.INCOMPLETE] if await tab.lacks_data() else [meta.RENDERED]
        await tab.unfold(max(until - time.monotonic(), _LEAST_SECONDS_AFTER_ACTIONS))
        html = await tab.snapshot(limit)
        if html is None:
            raise PageFailedError("the rendered page is larger than DOWNLOAD_MAXSIZE")
        self._crawler.stats.inc_value("ripperoni/rendered")
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return HtmlResponse(
            _without_session(tab.page.url, request),
            status=tab.status,
            headers=headers,
            body=html,
            encoding="utf-8",
            flags=flags,
        )

    async def close(self) -> None:
        await _run_in(self._browsers_loop, self._close())

    async def _close(self) -> None:
        if self._driver:
            await self._discard(self._driver)
        self._proxy.close()


async def _run_in[Result](loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, Result]) -> Result:
    if loop is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


def _without_session(url: str, request: Request) -> str:
    bare = without_secrets(url, request.meta.get(meta.SECRETS, ()))
    visit = page_visit_of(request)
    return without_added_session(bare, visit.url if visit else "")
