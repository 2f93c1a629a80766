"""scrapy-playwright's handler, used for what it does well: launching or connecting, contexts, and page methods."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Error, Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright._loop import _ThreadedLoopAdapter
from scrapy_playwright.handler import Config, ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from ripperoni_scrapy.browser.finding import NoBrowserError, find_browser
from ripperoni_scrapy.logs import logger

_ARGUMENTS = ("--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--blink-settings=imagesEnabled=false")
_CLOSE_TIMEOUT = 5


def browser_loop(crawler: Crawler) -> asyncio.AbstractEventLoop:
    """Where Playwright can run. On Windows the reactor's loop cannot start a process, so it has one in a thread."""
    if not Config.from_settings(crawler.settings).use_threaded_loop:
        return asyncio.get_running_loop()
    _ThreadedLoopAdapter.start(id(browser_loop))  # never stopped, since it could not be started again
    return _ThreadedLoopAdapter._loop  # type: ignore[no-any-return]


class _Provider(PlaywrightBrowserProvider):  # type: ignore[misc]
    async def launch_browser(self) -> Browser:
        config = self.config
        if config.cdp_url or config.connect_url or config.browser_type_name != "chromium":
            return await super().launch_browser()  # type: ignore[no-any-return]
        options = dict(config.launch_options)
        options["args"] = [*_ARGUMENTS, *options.get("args", ())]
        if "channel" not in options:
            options["executable_path"] = find_browser(options.get("executable_path"), self.browser_type.executable_path)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if "chromium_sandbox" not in options and not is_root:
            try:
                return await self.browser_type.launch(**options, chromium_sandbox=True)  # type: ignore[no-any-return]
            except Error as error:
                if "sandbox" not in error.message.lower():
                    raise
                logger.warning("Chromium's sandbox cannot run on this system, so pages render without it")
        return await self.browser_type.launch(**options)  # type: ignore[no-any-return]


class Driver(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """It is not registered as a download handler, so a project's own handlers stay in place."""

    def __init__(self, crawler: Crawler, executable: str | None) -> None:
        super().__init__(crawler)
        if executable:
            self.config.launch_options["executable_path"] = executable
        if not crawler.settings.get("PLAYWRIGHT_BROWSER_PROVIDER"):
            self.browser_provider_cls = _Provider

    @property
    def has_own_network(self) -> bool:
        """Whether the browser's traffic leaves from somewhere that we do not control."""
        return bool(self.config.cdp_url or self.config.connect_url or self.config.launch_options.get("proxy"))

    async def start(self) -> None:
        try:
            await self._launch()
            await self._maybe_launch_browser()
        except Error as error:
            raise NoBrowserError(f"the browser did not start: {error.message.splitlines()[0]}") from None

    async def is_alive(self) -> bool:
        with suppress(Exception):  # a dead driver raises plain Exceptions
            async with asyncio.timeout(_CLOSE_TIMEOUT):
                await (await self.browser.new_browser_cdp_session()).detach()
                return True
        return False

    async def new_page(self, context: str, context_options: dict[str, Any]) -> Page:
        request = Request(
            "about:blank", meta={"playwright_context": context, "playwright_context_kwargs": context_options}
        )
        return await self._create_page(request, self._crawler.spider)  # type: ignore[no-any-return]

    async def apply_page_methods(self, page: Page, request: Request) -> None:
        await self._apply_page_methods(page, request, self._crawler.spider)

    async def stop(self) -> None:
        for step in (self._close, getattr(getattr(self, "browser_provider", None), "close", None)):
            with suppress(Exception):
                async with asyncio.timeout(_CLOSE_TIMEOUT):
                    if step:
                        await step()
