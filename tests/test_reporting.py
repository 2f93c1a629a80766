import fcntl
import os
import pty
import struct
import termios
from contextlib import suppress

import pytest

from tests.server import Reply, Site, page


def test_broken_links_alone_are_not_failure(site, crawl):
    site.pages["/"] = page("Home", "a", "b", "c")
    lines = crawl(site.url).log.splitlines()
    assert lines[1].startswith("1 new, 3 failed in ")
    assert lines[2:] == [f"  3 failed: HTTP 404 (such as {site.url}/a)"]


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({}, "failed: HTTP 404"),
        ({"/": Reply(b"%PDF", type="application/pdf")}, "not HTML"),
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
