import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import aiohttp
import pytest
from aiohttp import web
from scrapy.http import HtmlResponse

from ripperoni_scrapy import Document, FetchError, SetupError, crawl, crawl_async, fetch, fetch_async
from tests.crawler import wait_for
from tests.formats.pdfs import simple_pdf
from tests.server import Reply, page, redirect


def test_fetch_is_a_crawl_that_writes_nothing(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.pages |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
        "/old": redirect("/a"),
        "/a": page("A", "/b", body='<p class="ad">Buy</p><i class="price">4</i>'),
        "/r.pdf": Reply(simple_pdf("Sales rose."), type="application/pdf"),
        "/frame": '<frameset><frame src="https://elsewhere.test/x"></frameset>',
    }
    fetched = fetch(f"{site.url}/old", drop=".ad", fields={"price": ".price::text"}, auth="me:secret", user_agent="Me")
    assert (fetched.url, fetched.title, fetched.data) == (f"{site.url}/a", "A", {"price": "4"})
    assert fetched.links == [f"{site.url}/b"] and fetched.symbols[0]["name"] == "A" and "Buy" not in fetched.markdown
    assert site.hits_on("/a")[0].headers.keys() >= {"authorization"} and site.hits[0].headers["user-agent"] == "Me"
    assert fetch(f"{site.url}/r.pdf").markdown == "Sales rose.\n"
    assert "authorization" not in site.hits_on("/r.pdf")[0].headers
    for path, reason in {
        "/gone": "HTTP 404",
        "/private": "robots.txt",
        "/frame": "elsewhere.test/x .* start from",
    }.items():
        with pytest.raises(FetchError, match=reason):
            fetch(site.url + path)
    assert not list(tmp_path.iterdir()) and not site.hits_on("/b")


class Unloadable:
    def __reduce__(self):
        return int, ("as a class from a notebook is",)


def test_mistakes_are_named(site):
    with pytest.raises(TypeError, match="did you mean drop"):
        fetch(site.url, dorp=".ad")
    with pytest.raises(SetupError, match="not a CSS selector"):
        fetch(site.url, drop="[[")
    with pytest.raises(SetupError, match="top of a module"):
        fetch(site.url, rules=[lambda tree: None])
    with pytest.raises(FetchError, match="not an http"):
        fetch("file:///etc/hostname")
    with pytest.raises(SetupError, match="check its keywords"):
        fetch(site.url, js=Unloadable())
    assert not site.hits


def test_a_web_handler_serves_ten_fetches_at_once(site):
    all_there = Barrier(10, timeout=60)
    site.fallback = lambda hit: None if "robots" in hit.path else (all_there.wait(), page(hit.path))[1]

    async def handle(request):
        return web.Response(text=(await fetch_async(site.url + request.path)).title)

    async def ask(session, address):
        async with session.get(address) as response:
            return await response.text()

    async def main():
        runner = web.ServerRunner(web.Server(handle))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        async with aiohttp.ClientSession(f"http://127.0.0.1:{runner.addresses[0][1]}") as session:
            titles = await asyncio.gather(*(ask(session, f"/{number}") for number in range(10)))
        await runner.cleanup()
        return titles

    assert asyncio.run(main()) == [f"/{number}" for number in range(10)]


def test_crawls_run_side_by_side_and_report(site, tmp_path):
    site.grow(3)
    with ThreadPoolExecutor() as threads:
        whole = threads.submit(crawl, site.url, task="a", output_dir=tmp_path, exclude=["/p/2"])
        some = threads.submit(crawl, [f"{site.url}/p/1", f"{site.url}/no"], output_dir=tmp_path, download_delay=0)
        none = threads.submit(crawl, f"{site.url}/no/", output_dir=tmp_path)
    report = whole.result()
    assert report.ok and (report.counts["new"], report.counts["failed"]) == (3, 0)
    assert [saved.title for saved in report.mirror.pages()] == ["Home", "Page 0", "Page 1"]
    assert some.result().counts == {"new": 1, "failed": 1}
    assert not none.result().ok and "HTTP 404" in none.result().faults[0]


def test_a_cancelled_crawl_stops_and_frees_its_task(site, tmp_path):
    site.pages |= {"/": page("Home", "/slow"), "/slow": [Reply(page("Slow"), delay=0.5), page("Slow")]}

    async def main():
        running = asyncio.create_task(crawl_async(site.url, output_dir=tmp_path))
        await asyncio.to_thread(wait_for, lambda: site.hits_on("/slow"))
        running.cancel()
        await asyncio.wait([running])
        return await crawl_async(site.url, output_dir=tmp_path)

    assert asyncio.run(main()).counts["new"] == 2


def test_the_caller_is_left_alone(site):
    site.pages["/"] = page("Home")
    script = (
        "import logging, signal, sys; from ripperoni_scrapy import fetch; handler = signal.getsignal(2);"
        f"fetch('{site.url}'); print(logging.root.handlers, signal.getsignal(2) is handler, 'twisted' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("[] True False\n", "")


def test_document_takes_a_response():
    body = '<p>Café <a href="b">b</a>'.encode("cp1252")
    assert (
        Document(HtmlResponse("https://x.test/a", body=body, encoding="cp1252")).content()
        == "Café [b](https://x.test/b)"
    )
