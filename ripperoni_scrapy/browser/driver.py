"""Run a browser. scrapy-playwright's provider launches or connects to it, so its settings apply."""

import asyncio
import functools
import inspect
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Page
from scrapy import Request
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy_playwright.handler import Config
from scrapy_playwright.provider import PlaywrightBrowserProvider

from ripperoni_scrapy.browser.finding import NoBrowserError, find_browser
from ripperoni_scrapy.logs import logger

_ARGUMENTS = ("--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--blink-settings=imagesEnabled=false")
_CLOSE_TIMEOUT = 5


def browser_loop(settings: BaseSettings) -> asyncio.AbstractEventLoop:
    """Return the event loop that Playwright can run in.

    On Windows the reactor's loop cannot start a process, so Playwright gets a loop of its own in a thread.
    """
    if Config.from_settings(settings).use_threaded_loop:
        return _loop_in_a_thread()
    return asyncio.get_running_loop()


@functools.cache
def _loop_in_a_thread() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        loop = asyncio.ProactorEventLoop()
    else:
        loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


class _Provider(PlaywrightBrowserProvider):  # type: ignore[misc]
    async def launch_browser(self) -> Browser:
        config = self.config
        if config.cdp_url or config.connect_url or config.browser_type_name != "chromium":
            return await super().launch_browser()  # type: ignore[no-any-return]
        options = dict(config.launch_options)
        options["args"] = [*_ARGUMENTS, *options.get("args", ())]
        if "channel" not in options:
            options["executable_path"] = find_browser(options.get("executable_path"), self.browser_type.executable_path)
        launch: Callable[..., Awaitable[Browser]] = functools.partial(self.browser_type.launch, **options)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if "chromium_sandbox" in options or is_root:
            return await launch()
        with suppress(Error):
            return await launch(chromium_sandbox=True)
        browser = await launch()
        logger.warning("Chromium's sandbox cannot run on this system, so pages render without it")
        return browser


class Driver:
    """This owns a browser and its contexts.

    scrapy-playwright's download handler is not used, so a project's own handlers stay in place.
    """

    def __init__(self, settings: BaseSettings, executable: str | None) -> None:
        self._config = Config.from_settings(settings)
        if executable:
            self._config.launch_options["executable_path"] = executable
        provider_class = load_object(settings.get("PLAYWRIGHT_BROWSER_PROVIDER") or _Provider)
        self._provider = provider_class(self._config)
        self._browser: Browser | None = None
        self._contexts: dict[str, BrowserContext] = {}
        self._opening = asyncio.Lock()

    @property
    def has_own_network(self) -> bool:
        """Return whether the browser's traffic leaves from somewhere that we do not control."""
        return bool(self._config.cdp_url or self._config.connect_url or self._config.launch_options.get("proxy"))

    async def start(self) -> None:
        try:
            await self._provider.start()
            self._browser = await self._provider.launch_browser()
        except Error as error:
            raise NoBrowserError(f"the browser did not start: {error.message.splitlines()[0]}") from None

    async def is_alive(self) -> bool:
        assert self._browser
        with suppress(Exception):  # a dead driver raises plain Exceptions
            async with asyncio.timeout(_CLOSE_TIMEOUT):
                session = await self._browser.new_browser_cdp_session()
                await session.detach()
                return True
        return False

    async def new_page(self, context: str, context_options: dict[str, Any]) -> Page:
        assert self._browser
        async with self._opening:
            if context not in self._contexts:
                self._contexts[context] = await self._browser.new_context(**context_options)
        return await self._contexts[context].new_page()

    async def stop(self) -> None:
        for opened in filter(None, (*self._contexts.values(), self._browser, self._provider)):
            with suppress(Exception):
                async with asyncio.timeout(_CLOSE_TIMEOUT):
                    await opened.close()


async def apply_page_methods(page: Page, request: Request) -> None:
    """Run the request's `playwright_page_methods`, a list or dict of scrapy-playwright's PageMethod."""
    steps = request.meta.get("playwright_page_methods") or ()
    if isinstance(steps, dict):
        steps = steps.values()
    for step in steps:
        method = functools.partial(step.method, page) if callable(step.method) else getattr(page, step.method)
        result = method(*step.args, **step.kwargs)
        if inspect.isawaitable(result):
            result = await result
        step.result = result
        await page.wait_for_load_state()
