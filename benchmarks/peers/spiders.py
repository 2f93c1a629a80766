"""The spiders that a crawl is compared with. They obey robots.txt, and make as many requests as Ripperoni may."""

import asyncio
import sys
import time
from pathlib import Path
from urllib.parse import urljoin

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor

SETTINGS = {"LOG_LEVEL": "ERROR", "CONCURRENT_REQUESTS_PER_DOMAIN": 16, "ROBOTSTXT_OBEY": True}
SETTINGS |= {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}


class FetchOnly(scrapy.Spider):
    """The floor: fetch each page once, take its links the fastest way we know, and keep nothing."""

    name = "fetch-only"
    has_response = False

    async def start(self):
        self.seen = {self.url}
        yield self.request(self.url)

    def request(self, url):
        return scrapy.Request(url, dont_filter=True)

    def parse(self, response):
        import turbohtml

        FetchOnly.has_response = True
        if isinstance(response, scrapy.http.HtmlResponse):
            self.keep(response)
            dom = turbohtml.parse(response.text)
            base = urljoin(response.url, dom.xpath("string(/html/head/base/@href)"))
            references = {href.partition("#")[0] for href in dom.xpath("//a/@href") if "[" not in href}
            for url in {urljoin(base, reference) for reference in references} - self.seen:
                self.seen.add(url)
                if url.startswith(self.url):
                    yield self.request(url)

    def keep(self, response):
        pass


class WithTrafilatura(scrapy.Spider):
    name = "trafilatura"
    links = LinkExtractor()

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        import trafilatura

        options = {"include_links": True, "include_images": True, "include_formatting": True}
        save(self.out, response.url, trafilatura.extract(response.text, output_format="markdown", **options) or "")
        for link in self.links.extract_links(response):
            if link.url.startswith(self.url):
                yield scrapy.Request(link.url)


class Playwright(FetchOnly):
    """scrapy-playwright on every page, as its README sets it up."""

    name = "playwright"
    wait_until = "load"

    def request(self, url):
        meta = {"playwright": True, "playwright_page_goto_kwargs": {"wait_until": self.wait_until}}
        return scrapy.Request(url, meta=meta, dont_filter=True)

    def keep(self, response):
        save(self.out, response.url, " ".join(response.css("main ::text").getall()))


class PlaywrightIdle(Playwright):
    name = "playwright-idle"
    wait_until = "networkidle"


def time_callbacks(pauses):
    """Record how long each of the event loop's callbacks takes, from the first response on."""
    run = asyncio.Handle._run

    def timed(handle):
        has_begun, started = FetchOnly.has_response, time.thread_time()
        run(handle)
        if has_begun:
            pauses.append(time.thread_time() - started)

    asyncio.Handle._run = timed


def save(folder, url, text):
    Path(folder, url.partition("://")[2].replace("/", "_") + ".md").write_text(text, "utf-8")


if __name__ == "__main__":
    name, url, out, *notes = sys.argv[1:]
    if name == "captured":
        name = "fetch-only"
        SETTINGS |= {"ADDONS": {"ripperoni_scrapy.Addon": 500}, "RIPPERONI_CAPTURE": True, "RIPPERONI_OUTPUT_DIR": out}
    if name.startswith("playwright"):
        import shutil

        handler = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
        SETTINGS["DOWNLOAD_HANDLERS"] = {"http": handler}
        SETTINGS["PLAYWRIGHT_LAUNCH_OPTIONS"] = {"executable_path": shutil.which("chromium")}
    process = AsyncCrawlerProcess(SETTINGS)
    spider = next(spider for spider in (FetchOnly, WithTrafilatura, Playwright, PlaywrightIdle) if spider.name == name)
    process.crawl(spider, url=url, out=out)
    if notes:
        time_callbacks(pauses := [])
    process.start()
    if notes:
        longest = ", ".join(f"{pause * 1000:.0f}" for pause in sorted(pauses)[:-6:-1])
        Path(notes[0]).write_text(f"the five longest turns of the reactor took {longest} ms of CPU")
