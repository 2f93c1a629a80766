import os
import random
import resource
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing

import pytest

from tests.crawler import Crawler, wait_for
from tests.server import Reply, page

PAGES = 2000
KILLS = int(os.environ.get("KILLS", "2"))
IN_FLIGHT = 100


def stop_after(hits, site, crawl, how):
    process = crawl.start(site.url)
    wait_for(lambda: len(site.hits) >= hits or process.poll() is not None)
    process.send_signal(how)
    return crawl.wait(process, expect=None)


def test_a_killed_run_ends_like_an_undisturbed_one(site, crawl, tmp_path_factory):
    """KILLS=20 runs it at full length."""
    site.grow(PAGES)
    crawl(site.url)
    expected = crawl.contents()
    generator = random.Random(6)
    for _ in range(KILLS):
        site.hits.clear()
        disturbed = Crawler(tmp_path_factory.mktemp("killed"))
        assert stop_after(generator.randrange(1, PAGES), site, disturbed, signal.SIGKILL).code == -signal.SIGKILL
        disturbed(site.url)

        assert disturbed.contents() == expected
        assert set(disturbed.outcomes(site).values()) == {"new"}
        assert len(site.page_hits()) <= PAGES + IN_FLIGHT
        assert not (disturbed.task / ".ripperoni/scratch").exists()


def test_ctrl_c_says_so_and_resumes(site, crawl):
    site.grow(400)
    result = stop_after(50, site, crawl, signal.SIGINT)
    assert (result.code, "The run was interrupted" in result.log, "Traceback" in result.log) == (1, True, False)
    assert "Continuing" in crawl(site.url).log
    assert Counter(crawl.outcomes(site).values()) == {"new": 401}
    assert len(site.page_hits()) <= 401 + IN_FLIGHT


def test_a_long_abandoned_run_is_revalidated(site, crawl):
    site.grow(400)
    stop_after(200, site, crawl, signal.SIGKILL)
    with closing(sqlite3.connect(crawl.task / ".ripperoni/ledger.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE pages SET value = json_set(value, '$.time', 1) WHERE key != ''")
    site.hits.clear()
    crawl(site.url)
    assert len(site.page_hits()) == 401
    assert site.hits_on("/")[0].status == 304
    assert set(crawl.outcomes(site).values()) == {"new"}  # nobody had been told of them


@pytest.mark.parametrize("big_page", [True, False])
def test_a_write_that_fails_is_reported_and_made_up_for(site, crawl, big_page):
    """A limit on file size fails the write of a page, or else of the ledger, part-way, as a full disk does."""
    site.grow(3 if big_page else 300)
    if big_page:
        site.pages["/p/2"] = page("Big", body="<p>many words</p>" * 60_000)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    log = crawl(site.url, popen={"preexec_fn": limit_file_size}, expect=1, CONTENT="full").log
    assert ("File too large" if big_page else "the ledger") in log
    assert "Traceback" not in log
    assert not big_page or "p/2.md" not in crawl.files()
    crawl(site.url, CONTENT="full")
    assert len(crawl.files("*")) == 2 * len(site.pages)


def test_whatever_the_lock_file_holds_does_not_matter(site, crawl):
    site.pages["/"] = page("Home")
    crawl(site.url)
    (crawl.task / ".ripperoni/lock").write_text("12345\n")
    assert "1 unchanged" in crawl(site.url).log


def test_a_second_run_on_the_task_exits_at_once(site, crawl):
    site.pages["/"] = Reply(page("Home"), delay=30)
    with crawl.start(site.url) as first:
        wait_for(lambda: site.hits_on("/"))
        log = crawl(site.url, expect=1).log
        first.kill()
    assert "another run is already writing to output/t" in log
    assert len(site.hits_on("/")) == 1


def test_a_second_ctrl_c_ends_the_run(site, crawl):
    site.pages |= {f"/{n}": Reply(page("Slow"), delay=60) for n in range(30)} | {"/": page("Home", *range(30))}
    with crawl.start(site.url) as process:
        wait_for(lambda: len(site.page_hits()) > 3)
        for _ in range(2):
            process.send_signal(signal.SIGINT)
            time.sleep(0.3)
        try:
            assert process.wait(30) == 1
        finally:
            process.kill()


def test_an_image_that_was_cut_off_or_failed_is_fetched_by_the_next_run(site, crawl):
    site.pages["/"] = page("Home", *range(20))
    for number in range(20):
        site.pages[f"/{number}"] = page(f"Page {number}", body=f"<img src=/{number}.png>")
        site.pages[f"/{number}.png"] = Reply(str(number), type="image/png", delay=0.1)
    site.pages["/0.png"] = [None, site.pages["/0.png"]]
    process = crawl.start(site.url, IMAGES="download")
    wait_for(lambda: site.hits_on("/0.png"))
    process.send_signal(signal.SIGINT)
    crawl.wait(process, expect=1)
    crawl(site.url, IMAGES="download")
    assert len(crawl.files("*.png")) == 20
