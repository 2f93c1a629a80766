"""A server's answers set the number of requests that it gets at a time."""

import threading
from statistics import mean

import pytest

from tests.server import Reply, page


def test_a_server_that_keeps_up_gets_sixteen_requests_after_a_gentle_start(site, crawl):
    site.grow(120)
    site.pages["/p/2"] = Reply(status=500)  # a broken page is no sign of load
    crowds = site.work_with(100, 0.3)
    crawl(site.url)
    assert max(crowds[:4]) <= 4 and 12 <= max(crowds) <= 16


def test_a_server_with_one_worker_is_not_crowded(site, crawl):
    site.grow(60)
    crowds = site.work_with(1, 0.08)
    crawl(site.url)
    assert len(crawl.files()) == 61 and mean(crowds) <= 3


@pytest.mark.parametrize("status", [429, 500])
def test_a_server_that_refuses_a_crowd_loses_no_page(site, crawl, status):
    site.grow(80)
    site.work_with(4, 0.05, refusal=status)
    crawl(site.url)
    assert len(crawl.files()) == 81
    assert sum(hit.status == status for hit in site.hits) <= 30


@pytest.mark.parametrize(
    ("settings", "most"),
    [
        ({"CONCURRENT_REQUESTS_PER_DOMAIN": 5}, 5),
        ({"DOWNLOAD_SLOTS": {"127.0.0.1": {"concurrency": 5}}}, 5),
        ({"CONCURRENT_REQUESTS": 1}, 1),
    ],
)
def test_a_users_own_limit_wins(site, crawl, settings, most):
    site.grow(25)
    crowds = site.work_with(1, 0.08)
    crawl(site.url, scrapy=settings)
    assert max(crowds) == most


def test_refusals_that_were_under_way_together_count_as_one(site, crawl):
    site.pages["/"] = page("Home", *(f"/p/{number}" for number in range(50)))
    together = threading.Barrier(45, timeout=20)

    def refuse(hit):
        together.wait()
        return Reply(status=429)

    for number in range(50):
        refusals = [refuse] if number < 45 else []
        site.pages[f"/p/{number}"] = [*refusals, page(f"Page {number}")]
    crawl(site.url, sitemap="off", scrapy={"CONCURRENT_REQUESTS": 50, "CONCURRENT_REQUESTS_PER_DOMAIN": 50})
    assert len(crawl.files()) == 51
