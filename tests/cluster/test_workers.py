import pickle
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
import redis

from tests.crawler import Crawler, wait_for
from tests.server import Reply, page
from tests.store import format_1

OUTPUTS = {"LINKS": "local", "CHUNKS": True, "LLMS_TXT": True}


@pytest.fixture
def alone(tmp_path_factory):
    return Crawler(tmp_path_factory.mktemp("alone"))


def run_together(count, crawl, *arguments, **options):
    return [crawl.wait(worker) for worker in [crawl.start(*arguments, **options) for _ in range(count)]]


def slow_down(site, delay):
    site.pages = {path: Reply(html, delay=delay) for path, html in site.pages.items()}


def test_three_workers_with_one_killed_write_what_one_machine_does(site, crawl, alone, redis_server):
    site.grow(2000)
    alone(site.url, **OUTPUTS)
    site.hits.clear()
    slow_down(site, 0.01)
    shared = OUTPUTS | {"REDIS_URL": redis_server.url}
    workers = [crawl.start(site.url, **shared, scrapy={"USER_AGENT": f"worker{number}"}) for number in range(3)]
    wait_for(lambda: sum(hit.headers["user-agent"] == "worker0" for hit in site.hits) > 150)
    workers[0].kill()
    for worker, code in zip(workers, (-signal.SIGKILL, 0, 0), strict=True):
        crawl.wait(worker, code)

    assert crawl.contents() == alone.contents()
    assert Counter(crawl.outcomes(site).values()) == {"new": 2001}
    assert len({hit.headers["user-agent"] for hit in site.page_hits()}) == 3
    assert len(site.page_hits()) - 2001 < 0.02 * 2001

    before = crawl.mtimes()
    site.hits.clear()
    run_together(2, crawl, site.url, **shared)
    assert Counter(crawl.outcomes(site).values()) == {"unchanged": 2001}
    assert {hit.status for hit in site.page_hits() if hit.path in site.pages} == {304}
    assert crawl.mtimes() == before


def test_max_pages_and_delays_hold_across_workers(site, crawl, redis_server):
    site.grow(100)
    run_together(3, crawl, site.url, max_pages=20, REDIS_URL=redis_server.url, scrapy={"DOWNLOAD_DELAY": 0.2})
    times = [hit.time for hit in site.page_hits()]
    assert len(crawl.files()) == len(times) == 20
    assert times[-1] - times[0] > 0.2 * 18.5


def test_a_hosts_limit_holds_across_workers(site, crawl, redis_server):
    site.grow(60)
    slow_down(site, 0.15)
    run_together(3, crawl, site.url, REDIS_URL=redis_server.url, scrapy={"CONCURRENT_REQUESTS_PER_DOMAIN": 2})
    times = sorted(hit.time for hit in site.page_hits())
    assert min(third - first for first, third in zip(times, times[2:], strict=False)) > 0.14


def test_workers_share_the_limit_that_a_small_server_sets(site, crawl, redis_server):
    site.grow(100)
    crowds = site.work_with(1, 0.08)
    run_together(3, crawl, site.url, REDIS_URL=redis_server.url)
    assert len(crawl.files()) == 101 and sum(crowds) / len(crowds) <= 3


def test_tasks_are_separate_and_redis_holds_no_login(site, crawl, redis_server):
    site.grow(30)
    site.pages["/p/3"] = [Reply(status=500), site.pages["/p/3"]]
    for worker in [
        crawl.start(site.url, task=task, REDIS_URL=redis_server.url, HEADERS={"X-Key": "s3cret"}) for task in "tu"
    ]:
        crawl.wait(worker)
    assert len(list(crawl.cwd.glob("output/[tu]/**/*.md"))) == 62
    with redis.Redis(port=redis_server.port) as client:
        written = b"".join(path.read_bytes() for path in Path(client.config_get("dir")["dir"]).rglob("*.aof"))
    assert b"/p/3" in written
    assert b"s3cret" not in written


class Trap:
    def __reduce__(self):
        return open, ("unpickled", "w")


def test_a_pickle_in_the_queue_is_never_loaded(site, crawl, redis_server):
    site.pages |= {"/": Reply(page("Home", "a"), delay=1), "/a": page("A")}
    worker = crawl.start(site.url, REDIS_URL=redis_server.url)
    wait_for(lambda: site.hits_on("/"))
    with redis.Redis(port=redis_server.port) as client:
        client.zadd(client.keys("*:seen")[0].replace(b":seen", b":queue"), {pickle.dumps(Trap()): 0})
    crawl.wait(worker)
    assert not (crawl.cwd / "unpickled").exists()
    assert crawl.files() == ["a.md", "index.md"]


def test_losing_redis_stops_the_run_and_it_resumes(site, crawl, redis_server):
    site.grow(400)
    slow_down(site, 0.01)
    worker = crawl.start(site.url, REDIS_URL=redis_server.url)
    wait_for(lambda: len(site.hits) > 150)
    redis_server.stop()
    log = crawl.wait(worker, expect=1).log
    assert (log.count("Redis cannot be used"), "Traceback" in log) == (1, False)

    redis_server.start()
    crawl(site.url, REDIS_URL=redis_server.url)
    assert len(crawl.files()) == 401
    assert len(site.page_hits()) < 500


def test_a_task_moves_between_one_machine_and_many(site, crawl, redis_server):
    for count, url in enumerate((None, redis_server.url, None), 1):
        site.grow(count)
        crawl(site.url, REDIS_URL=url)
        assert Counter(crawl.outcomes(site).values())["new"] == (2 if count == 1 else 1)
        assert len(crawl.files()) == count + 1


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bucket_gets_the_same_files(site, crawl, alone, bucket, redis_server, workers):
    site.grow(12)
    alone(site.url, **OUTPUTS)
    options = OUTPUTS | {"OUTPUT_DIR": "s3://pages/mirror", "REDIS_URL": redis_server.url if workers > 1 else None}
    run_together(workers, crawl, site.url, **options)
    assert {
        path: content for path, content in bucket().items() if path[0] != "." and path != "manifest.jsonl"
    } == alone.contents()

    shutil.rmtree(crawl.cwd / "state", ignore_errors=True)  # as on another machine
    assert "13 unchanged" in crawl(site.url, **options).log


def test_format_1_opens_in_redis(site, crawl, redis_server):
    tables = format_1.restore(crawl.task, site.url)
    prefix = f"ripperoni:{crawl.read('.ripperoni/task')}"
    with redis.Redis(port=redis_server.port) as client:
        for name, entries in tables.items():
            client.hset(f"{prefix}:{name}", mapping=entries)
        client.zadd(f"{prefix}:pages:order", dict.fromkeys(tables["pages"], 0))
        format_1.check_next_run(site, crawl, REDIS_URL=redis_server.url)
        assert client.hget(f"{prefix}:facts", "run") == b"3"


@pytest.mark.parametrize("key", ["pages", "pages:order", "paths", "facts"])
def test_an_evicted_key_is_rebuilt_from_the_files(site, crawl, redis_server, key):
    site.grow(3)
    crawl(site.url, REDIS_URL=redis_server.url, LLMS_TXT=True)
    before = crawl.contents()
    with redis.Redis(port=redis_server.port) as client:
        assert client.delete(f"ripperoni:{crawl.read('.ripperoni/task')}:{key}")
    crawl(site.url, REDIS_URL=redis_server.url, LLMS_TXT=True)
    assert (crawl.contents(), Counter(crawl.outcomes(site).values())) == (before, {"unchanged": 4})


def test_workers_save_each_real_page_once(site, crawl, redis_server):
    site.grow(40)
    for path, html in list(site.pages.items())[1:]:
        site.pages[path] = html.replace("<nav>", f'<nav><a href="/copy{path}">x</a><a href="/logout">Log out</a>')
        site.pages[f"/copy{path}"] = html
    site.pages["/"] = page("Home", *reversed(site.pages))
    slow_down(site, 0.05)
    run_together(3, crawl, site.url, REDIS_URL=redis_server.url)
    assert crawl.files() == sorted(["index.md", *(f"p/{number}.md" for number in range(40))])
    assert not site.hits_on("/logout")


def test_an_interrupted_run_resumes_without_its_frontier(site, crawl, redis_server):
    site.grow(60)
    slow_down(site, 0.1)
    worker = crawl.start(site.url, REDIS_URL=redis_server.url)
    wait_for(lambda: len(site.page_hits()) > 10)
    worker.send_signal(signal.SIGINT)
    crawl.wait(worker, expect=1)
    with redis.Redis(port=redis_server.port) as client:
        assert client.delete(*client.keys("*:pending"), *client.keys("*:queue"))
    crawl(site.url, REDIS_URL=redis_server.url)
    assert len(crawl.files()) == 61


def test_workers_judge_a_run_together(site, crawl, redis_server):
    site.grow(30)
    good = site.pages.copy()
    crawl(site.url, REDIS_URL=redis_server.url, CHUNKS=True)
    before = crawl.contents()
    site.pages = dict.fromkeys(good, Reply(page("Maintenance"), delay=0.5))
    for worker in [crawl.start(site.url, REDIS_URL=redis_server.url, CHUNKS=True) for _ in range(2)]:
        assert "--force" in crawl.wait(worker, expect=1).log
    assert crawl.contents() == before

    site.pages = {path: Reply(page(f"Rewritten {path}"), delay=0.3) for path in good}
    run_together(2, crawl, site.url, REDIS_URL=redis_server.url)
    assert all("Rewritten" in crawl.read(path) for path in crawl.files())
