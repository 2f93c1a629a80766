"""Hand a page to the browser when it needs one.

The browser starts from the response that Scrapy fetched, so no page is fetched twice, and robots.txt, retries, logins
and size limits work the same with and without it.
"""

from typing import get_args

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ripperoni_scrapy import meta
from ripperoni_scrapy.browser.finding import NoBrowserError, check_browser_options
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.crawling.networks import Addresses
from ripperoni_scrapy.html.shells import Shell
from ripperoni_scrapy.options import Options
lazy from ripperoni_scrapy.browser.renderer import Renderer

_MODES = {True: "always", False: "never"}


def mode_of(request: Request, response: Response, default: str) -> str:
    """Return when an HTML response is to be rendered, as `RIPPERONI_JS` spells it."""
    if response.status != 200 or not response.body:
        return "never"
    asked = request.meta.get(meta.JS, default)
    return str(_MODES.get(asked, asked))


def needs_browser(page: Page) -> bool:
    return page.placeholder in get_args(Shell.__value__) and not page.refresh


class Rendering:
    """Nothing of Playwright is imported until a page needs it."""

    def __init__(self, crawler: Crawler, options: Options, credentials: Credentials, addresses: Addresses) -> None:
        check_browser_options(options)
        self._arguments = crawler, options, credentials, addresses
        self._renderer: Renderer | None = None

    async def render(self, request: Request, response: Response, unrendered: Page | None) -> Response:
        """Return the rendered page or a redirect. With no browser, a page with some content is returned as it is."""
        if self._renderer is None:
            self._renderer = Renderer(*self._arguments)
        try:
            rendered = await self._renderer.render(request, response)
        except NoBrowserError:
            if unrendered and unrendered.placeholder == "partial":
                return response
            raise
        rendered.request = request
        return rendered

    async def close(self) -> None:
        if self._renderer:
            await self._renderer.close()
