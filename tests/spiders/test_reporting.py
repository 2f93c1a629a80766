import fcntl
import os
import pty
import struct
import termios
from contextlib import suppress

import pytest

from tests.server import Reply, Site, page, redirect


def test_broken_links_alone_are_not_failure(site, crawl):
    site.pages["/"] = page("Home", "a", "b", "c")
    lines = crawl(site.url).log.splitlines()
    assert lines[1].startswith("1 new, 3 failed in ")
    assert lines[2:] == [f"  3 failed: HTTP 404 (such as {site.url}/a)"]


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({}, "failed: HTTP 404"),
        ({"/": Reply(b"GIF89a", type="image/gif")}, "not HTML"),
        ({"/robots.txt": Reply("User-agent: *\nDisallow: /", type="text/plain")}, "forbidden by robots.txt"),
        ({"/": "<p> </p>"}, "Nothing could be crawled"),
    ],
)
def test_a_run_without_a_page_fails(site, crawl, pages, cause):
    site.pages |= pages
    assert cause in crawl(site.url, expect=1).log


def test_a_server_that_is_down_gets_no_traceback(crawl):
    with Site() as stopped:
        pass
    log = crawl(stopped.url, expect=1, scrapy={"RETRY_TIMES": 1}).log
    assert "connection refused" in log
    assert "Traceback" not in log


def test_a_terminal_gets_a_progress_bar(site, crawl):
    site.pages |= {"/": page("Home", "a"), "/a": Reply(page("A"), delay=0.3)}
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    crawl(site.url, popen={"stderr": theirs})
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while True:
            shown += terminal.read(4096)
    assert b"2/2" in shown
    assert b"2 new in" in shown


def test_doubtful_pages_are_counted(site, crawl):
    site.pages["/"] = page("Home")
    crawl.write("mine.py", "from ripperoni_scrapy import Choice\ndef choose(tree): return Choice([], 'guess', 0.2)")
    assert "1 doubtful" in crawl(site.url, EXTRACTOR="mine.choose").log
    assert crawl.record("index.json")["extraction"] == {"method": "guess", "confidence": 0.2}


def test_every_url_gets_one_outcome_and_its_true_reason(site, crawl):
    long = "/" + "x" * 2100
    site.pages |= {"/bad": redirect("http://[oops/x"), long: page("Long"), "/certificates": Reply(delay=3)}
    crawl.write(
        "mine.py",
        "from scrapy.spidermiddlewares.base import BaseSpiderMiddleware\n"
        "class Sieve(BaseSpiderMiddleware):\n"
        " def get_processed_request(self, request, response): return None if 'sieved' in request.url else request",
    )
    urls = "\n".join(site.url + path for path in (*site.pages, "/sieved"))
    settings = {"DOWNLOAD_TIMEOUT": 1, "RETRY_TIMES": 0, "SPIDER_MIDDLEWARES": {"mine.Sieve": 100}}
    log = crawl(spider="pages", urls="-", stdin=urls, scrapy=settings, MAX_FAILURES=1).log

    assert "Traceback" not in log
    assert {path: entry["reason"] for path, entry in crawl.manifest(site).items()} == {
        "/bad": "redirects to an address that is not http(s)",
        "/certificates": "timed out",
        "/sieved": "its request or item was dropped on the way, as by a middleware",
        long: None,
    }


@pytest.mark.parametrize("broken", ["store.Store.finish", "store.Store.refusal", "writer.PageWriter.describe"])
def test_an_internal_error_is_never_exit_0(site, crawl, broken):
    site.pages["/"] = page("Home")
    crawl.write("mine.py", f"from ripperoni_scrapy.store import store, writer\n{broken} = None\nclass Break: ...")
    assert "internal error" in crawl(site.url, scrapy={"EXTENSIONS": {"mine.Break": 0}}, expect=1).log
