import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from tests.server import Reply, page, redirect


def robots(text, status=200):
    return Reply(text, status, type="text/plain")


@pytest.mark.parametrize(
    ("status", "wait"),
    [(429, lambda: "2"), (503, lambda: formatdate(time.time() + 3, usegmt=True)), (429, lambda: "86400")],
)
def test_retry_after_pauses_the_whole_host(site, crawl, status, wait):
    site.grow(20)
    site.pages["/p/1"] = [lambda _: Reply(status=status, headers={"Retry-After": wait()}), site.pages["/p/1"]]
    site.pages["/p/2"] = Reply(site.pages["/p/2"], delay=0.5)
    crawl(site.url, MAX_WAIT=2.5, sitemap="off")

    refused, retried = site.hits_on("/p/1")
    assert retried.time - refused.time > 1.9
    assert site.hits_on("/p/9")[0].time - refused.time > 1.9
    assert len(crawl.files()) == 21


def test_crawl_delay(site, crawl):
    site.grow(4)
    site.pages["/robots.txt"] = robots("User-agent: *\nCrawl-delay: 0.4")
    crawl(site.url, sitemap="off")
    times = [hit.time for hit in site.page_hits()]
    assert times[-1] - times[0] > 0.4 * 4 - 0.2


def test_errors_are_retried_after_growing_waits(site, crawl):
    site.pages["/"] = [Reply(status=500), Reply(status=502), page("Home")]
    crawl(site.url)
    first, second = (later.time - earlier.time for earlier, later in pairwise(site.hits_on("/")))
    assert first > 0.24
    assert second > 0.49


def test_a_failing_robots_txt_allows_nothing(site, crawl):
    site.pages |= {"/": page("Home"), "/robots.txt": robots("", 500)}
    assert "robots.txt could not be read (HTTP 500)" in crawl(site.url, expect=1).log
    assert not site.page_hits()


@pytest.mark.parametrize(
    ("make", "rule"),
    [
        (lambda path: page("Deeper", "x/y/"), "limit"),
        (lambda path: page("Deeper" + " and on" * len(path), "x/y/"), "limit"),
        (lambda path: page("Events in " + path[-7:], f"/cal/{int(path[5:9] or 2020) + 1}-01"), "spent"),
        (lambda path: page(path[:2], *(f"/list/{hash(path + n)}" for n in "abc")), "spent"),
    ],
)
def test_endless_spaces_end(site, crawl, make, rule):
    site.fallback = lambda hit: make(hit.path) if "." not in hit.path else None
    assert "RIPPERONI_CUT_TRAPS=0" in crawl(site.url).log
    assert rule in {entry.get("rule") for entry in crawl.manifest(site).values()}
    assert len(site.hits) < 200


def test_session_ids_and_redirect_loops_end(site, crawl):
    site.fallback = lambda hit: page(
        f"Shop {hit.path}", f"/a;jsessionid={time.time_ns()}?PHPSESSID={time.time_ns()}", "/x"
    )
    site.pages |= {"/x": redirect("/y"), "/y": redirect("/x"), "/robots.txt": None}
    crawl(site.url, MAX_FAILURES=1, sitemap="off")
    assert crawl.files() == ["a.md", "index.md"]
    assert "too many redirects" in crawl.read("manifest.jsonl")


def test_a_long_chain_of_real_pages_is_not_cut(site, crawl):
    site.pages |= {f"/post?n={number}": page(f"Post {number}", f"/post?n={number + 1}") for number in range(150)}
    crawl(site.url + "/post?n=0")
    assert len(crawl.files()) == 150
