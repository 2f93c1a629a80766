"""Scrapy's own features, with the bundled spiders."""

import signal

from tests.crawler import wait_for
from tests.server import Reply, page


def test_a_run_that_is_cut_short_says_so_and_the_next_goes_on(site, crawl):
    site.pages |= {f"/{number}": page(f"Page {number}", min(number + 1, 24)) for number in range(25)}
    limit = {"CLOSESPIDER_PAGECOUNT": 20}
    assert "cut short (closespider_pagecount)" in crawl(site.url + "/0", scrapy=limit).log
    assert len(crawl.files()) < 20
    assert "cut short" not in crawl(site.url + "/0", scrapy=limit).log
    assert len(crawl.files()) == 25


def test_the_http_cache_hides_neither_a_new_option_nor_a_missing_file(site, crawl):
    site.grow(2)
    crawl(site.url)
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": crawl.cwd / "cache"}
    crawl(site.url, scrapy=cache)
    (crawl.task / "p/1.md").unlink()
    site.hits.clear()
    crawl(site.url, scrapy=cache, DROP="h1")
    assert [crawl.read(path)[:9] for path in crawl.files()] == ["This page"] * 3
    assert not site.hits


def test_a_job_directory_and_autothrottle(site, crawl):
    site.grow(60)
    site.pages = {path: Reply(html, delay=0.02) for path, html in site.pages.items()}
    settings = {"JOBDIR": "job", "AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.01}
    process = crawl.start(site.url, scrapy=settings)
    wait_for(lambda: len(crawl.files()) > 15)
    process.send_signal(signal.SIGINT)
    crawl.wait(process, expect=1)
    finished = {path for path, outcome in crawl.outcomes(site).items() if outcome == "new"}
    assert len(finished) > 10
    for outcome, spared in (("new", finished), ("unchanged", set())):
        site.hits.clear()
        assert "Traceback" not in crawl(site.url, scrapy=settings).log
        assert list(crawl.outcomes(site).values()) == [outcome] * 61
        assert {hit.path for hit in site.page_hits()} == site.pages.keys() - spared
    assert len(site.page_hits()) == 61
