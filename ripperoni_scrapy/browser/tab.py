"""Show a page in a browser tab, and wait for it to settle."""

import asyncio
import time
from contextlib import suppress
from importlib.resources import files
from typing import Self

from playwright.async_api import CDPSession, Error, Page, Request, Response

from ripperoni_scrapy.browser.requests import RequestLog
from ripperoni_scrapy.browser.traffic import PATTERNS, Event, Traffic

_SETTLE = files(__package__).joinpath("settle.js").read_text()
_PANELS = files(__package__).joinpath("panels.js").read_text()
_DIAGRAMS = files(__package__).joinpath("diagrams.js").read_text()
_SNAPSHOT = files(__package__).joinpath("snapshot.js").read_text()
_CARRY_CONTENT = ("document", "script", "xhr", "fetch", "stylesheet")
_LONG_POLL_SECONDS = 5
_CLOSE_TIMEOUT = 5


class Tab:
    """Opening a tab starts a process, which costs more than most pages do, so a tab shows many pages in turn."""

    def __init__(self, page: Page, session: CDPSession, frame: str) -> None:
        self.page = page
        self.frame = frame
        self.uses = 0
        self.status = 200
        self._session = session
        self._traffic: Traffic | None = None
        self._pending: dict[Request, float] = {}
        self._requests = RequestLog("")
        self._activity = asyncio.Event()

    @classmethod
    async def open(cls, page: Page) -> Self:
        session = await page.context.new_cdp_session(page)
        frames = await session.send("Page.getFrameTree")
        tab = cls(page, session, frames["frameTree"]["frame"]["id"])
        session.on("Fetch.requestPaused", tab._on_paused)
        page.on("request", tab._on_request)
        page.on("response", tab._on_response)
        page.on("requestfinished", tab._on_request_end)
        page.on("requestfailed", tab._on_request_end)
        page.on("popup", lambda popup: popup.close())
        await session.send("Fetch.enable", {"patterns": PATTERNS})
        await page.add_init_script(_SETTLE)
        return tab

    async def show(self, url: str, traffic: Traffic) -> None:
        self.uses += 1
        self._traffic = traffic
        self.status = 200
        self._pending.clear()
        self._requests = RequestLog(url)
        await self.page.goto(url, wait_until="domcontentloaded", timeout=0)

    async def settle(self, until: float) -> None:
        """Return when timers and requests have nothing more to add, or at `until`."""
        while True:
            patience = until - time.monotonic()
            if patience <= 0:
                return
            self._activity.clear()
            state = await self.page.evaluate("ms => __ripperoni.rest(ms)", patience * 1000)
            waiting_since = max(self._pending.values(), default=0)
            if self._activity.is_set():
                continue
            # A page that looks finished does not wait long for a request, which may be a long poll.
            until_long_poll = waiting_since + _LONG_POLL_SECONDS - time.monotonic()
            wait = patience if state["unfinished"] else until_long_poll
            if not self._pending or wait <= 0:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._activity.wait(), min(wait, until - time.monotonic()))

    async def reveal(self, *, to_the_end: bool) -> bool:
        """Scroll to whatever loads only once it is in view, and return whether there was anything."""
        return bool(await self.page.evaluate("end => __ripperoni.reveal(end)", to_the_end))

    async def unfold(self, patience: float) -> None:
        """Bring into the page what only a click would show, and the source of its diagrams."""
        if self._traffic:
            self._traffic.only_reads = True
        with suppress(Error):  # a page that breaks these scripts still has the rest of its text
            await self.page.evaluate(_PANELS, patience * 1000)
            await self.page.evaluate(_DIAGRAMS)

    async def snapshot(self, limit: int) -> str | None:
        """Return the page's HTML as it is shown, or None if it is longer than `limit`."""
        return await self.page.evaluate(_SNAPSHOT, limit)  # type: ignore[no-any-return]

    async def lacks_data(self) -> bool:
        return self._requests.lacks_data(await self.page.evaluate("__ripperoni.text().trim().length"))

    async def clear(self) -> None:
        """Stop the page's scripts."""
        await self.page.goto("about:blank", wait_until="commit", timeout=0)

    async def close(self) -> None:
        with suppress(Exception):  # the browser may be dead
            await asyncio.wait_for(self.page.close(), _CLOSE_TIMEOUT)

    async def _on_paused(self, event: Event) -> None:
        if self._traffic:
            await self._traffic.answer(self._session, event)

    def _on_request(self, request: Request) -> None:
        self._requests.begin(request)
        if request.resource_type in _CARRY_CONTENT and not self._requests.is_polled(request):
            self._pending[request] = time.monotonic()
            self._activity.set()

    def _on_response(self, response: Response) -> None:
        self._requests.respond(response)
        if response.request.is_navigation_request() and response.frame is self.page.main_frame:
            self.status = response.status

    def _on_request_end(self, request: Request) -> None:
        self._requests.end(request)
        if self._pending.pop(request, None):
            self._activity.set()
