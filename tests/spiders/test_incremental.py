import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.server import Reply, page, redirect

NO_RETRIES = {"RETRY_TIMES": 0}


@pytest.mark.parametrize("validators", [True, False])
def test_only_what_changed_is_converted_and_written(site, crawl, validators):
    site.validators = validators
    site.grow(10)
    crawl(site.url)
    before = crawl.mtimes()
    site.pages["/p/9"] = page("Edited", "/fresh")
    site.pages["/fresh"] = page("Fresh")
    site.hits.clear()
    log = crawl(site.url, "-L", "INFO", "-O", "feed.jsonl").log

    news = {path: outcome for path, outcome in crawl.outcomes(site).items() if outcome != "unchanged"}
    assert news == {"/p/9": "changed", "/fresh": "new"}
    assert sorted(path for path, mtime in before.items() if crawl.mtimes()[path] != mtime) == ["p/9.json", "p/9.md"]
    assert "'ripperoni/convert/success': 2" in log
    assert sum(hit.status == 304 for hit in site.hits) == (10 if validators else 0)
    feed = [json.loads(line) for line in (crawl.cwd / "feed.jsonl").read_text().splitlines()]
    assert sorted(entry["markdown"] for entry in feed) == sorted(map(crawl.read, crawl.files()))


def test_other_options_or_a_missing_file_convert_again(site, crawl):
    site.grow(3)
    crawl(site.url)
    (crawl.task / "p/1.md").unlink()
    crawl(site.url)
    assert [path for path, outcome in crawl.outcomes(site).items() if outcome == "changed"] == ["/p/1"]
    assert "Page 1" in crawl.read("p/1.md")
    crawl(site.url, CONTENT="full")
    assert set(crawl.outcomes(site).values()) == {"changed"}


def test_twins_stay_one_page_when_both_change(site, crawl):
    site.pages["/"] = page("Home", "a/", "a/index.html")
    for title in ("One", "One", "Two"):
        site.pages["/a/"] = site.pages["/a/index.html"] = page(title)
        crawl(site.url)
        assert crawl.files() == ["a/index.md", "index.md"]
        assert title in crawl.read("a/index.md")


def test_unlinked_moved_and_removed_pages(site, crawl):
    site.pages |= {f"/{name}": page(name) for name in "abcde"} | {"/": page("Home", *"abcd")}
    crawl(site.url)
    site.pages |= {"/": page("Home"), "/a": page("A edited"), "/b": redirect("/e"), "/c": Reply(status=410), "/d": None}
    crawl.write(
        "listener.py",
        """
from ripperoni_scrapy.signals import page_settled

class Listener:
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(cls.settled, page_settled)
        return cls()

    @staticmethod
    def settled(outcome, path):
        print("settled", outcome, path)
""",
    )
    log = crawl(site.url, scrapy={"EXTENSIONS": {"listener.Listener": 0}}).log

    expected = {"/": "unchanged", "/a": "changed", "/b": "skipped", "/c": "removed", "/d": "removed", "/e": "new"}
    assert crawl.outcomes(site) == expected
    assert crawl.manifest(site)["/b"]["reason"] == f"moved to {site.url}/e"
    assert "settled removed c.md" in log
    assert crawl.files() == ["a.md", "b.md", "c.md", "d.md", "e.md", "index.md"]

    (crawl.task / "notes.md").write_text("mine")
    site.pages |= {"/notes": page("Notes"), "/": page("Home", "notes")}
    crawl(site.url, PRUNE=True)
    assert not {"b.md", "c.md", "c.json", "d.md"} & set(crawl.files("*"))
    assert crawl.read("notes.md") == "mine"


@pytest.mark.parametrize("gone", [["/"], ["/p/1", "/p/2", "/p/3", "/p/4"]])
def test_pruning_refuses_after_a_disaster(site, crawl, gone):
    site.grow(5)
    crawl(site.url)
    before = crawl.contents()
    site.pages |= dict.fromkeys(gone)
    crawl(site.url, PRUNE=True, expect=1)
    assert crawl.contents() == before


def test_nothing_bad_replaces_a_good_copy(site, crawl):
    faults = {
        "/slow": Reply(page("Late"), delay=2),
        "/broken": Reply(page("Oops"), status=500),
        "/private": redirect("/login?next=/private", 302),
        "/wall": "<title>Sign in</title><h1>Sign in</h1><form><input name=u><input type=password></form>",
        "/challenge": "<title>Just a moment...</title><p>Checking if you are human.</p>",
        "/empty": "",
        "/hollow": "<nav><a href=/>Home</a></nav><main></main><footer>All rights reserved</footer>",
    }
    site.pages |= {path: page(path) for path in faults} | {
        "/": page("Home", *faults),
        "/login?next=/private": page("Login"),
    }
    crawl(site.url)
    before = crawl.contents()
    good = site.pages.copy()
    site.pages |= faults
    log = crawl(site.url, scrapy=NO_RETRIES | {"DOWNLOAD_TIMEOUT": 1}, expect=1).log

    assert crawl.contents() == before
    assert crawl.outcomes(site) == {"/": "unchanged"} | dict.fromkeys(faults, "failed")
    assert "88% of the pages failed" in log
    site.pages = good
    crawl(site.url)
    assert set(crawl.outcomes(site).values()) == {"unchanged"}


@pytest.mark.parametrize("damage", ["lost", "garbled"])
def test_paths_outlive_the_ledger(site, crawl, damage):
    site.pages |= {"/": page("Home", "a.html"), "/a.html": page("First", "a"), "/a": page("Second")}
    crawl(site.url)
    before = crawl.mtimes()
    if damage == "lost":
        shutil.rmtree(crawl.task / ".ripperoni")
        (crawl.task / "manifest.jsonl").unlink()
    else:
        (crawl.task / ".ripperoni/ledger.sqlite").write_text("not a database" * 100)
    site.pages["/"] = page("Home", "a")
    crawl(site.url)

    assert "First" in crawl.read("a.md")
    assert [path for path, mtime in crawl.mtimes().items() if before.get(path) != mtime] == ["index.json"]


def test_a_newer_ledger_is_refused(site, crawl):
    site.grow(1)
    crawl(site.url)
    with closing(sqlite3.connect(crawl.task / ".ripperoni/ledger.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE facts SET value = '99' WHERE key = 'format'")
    assert "format 99" in crawl(site.url, expect=1).log


def test_an_old_draft_never_comes_back(site, crawl):
    site.pages |= {"/": page("Home", "a"), "/a": page("Old")}
    crawl(site.url, LINKS="local")
    site.pages["/a"] = page("New")
    crawl(site.url)
    del site.pages["/a"]
    crawl(site.url, LINKS="local")
    assert "New" in crawl.read("a.md")


def test_a_twin_outlives_its_page(site, crawl):
    site.pages |= {
        "/": page("Home", "a/", "b"),
        "/a/": page("A", "index.html"),
        "/a/index.html": page("A"),
        "/b": page("B"),
    }
    crawl(site.url)
    del site.pages["/a/"]
    site.pages["/"] = page("Home", "a/index.html", "b")
    for _ in range(2):
        crawl(site.url, PRUNE=True)
        assert crawl.files() == ["a/index.md", "b.md", "index.md"]
    assert crawl.manifest(site)["/a/index.html"]["path"] == "a/index.md"


def test_a_start_page_that_wanders_off_fails_and_a_detour_delists_nothing(site, other_site, crawl):
    site.grow(3)
    crawl(site.url, LLMS_TXT=True)
    site.pages["/"] = redirect(other_site.url, 302)
    assert "it now redirects to" in crawl(site.url, LLMS_TXT=True, expect=1).log
    assert not other_site.hits
    site.pages = dict.fromkeys(site.pages, redirect("/down", 302)) | {"/down": page("Maintenance")}
    crawl(site.url, LLMS_TXT=True, FORCE=True)
    assert "Page 2" in crawl.read("llms.txt")


@pytest.mark.parametrize(("start", "scope"), [("/docs", None), ("/latest", None), ("/docs/", "/docs/")])
def test_a_start_that_always_redirected_does_not_lead_to_another_site(site, other_site, crawl, start, scope):
    site.pages |= {"/docs": redirect("/docs/"), "/latest": redirect("/docs/", 302), "/docs/": page("Docs")}
    crawl(site.url + start, scope=scope)
    site.pages, site.fallback = {"/robots.txt": ""}, redirect(f"{other_site.url}/docs/", 302)
    assert "it now redirects to" in crawl(site.url + start, scope=scope, expect=1).log
    assert not other_site.hits


def test_a_feed_shaped_by_the_users_code_is_the_same_each_run(site, crawl):
    site.grow(2)
    crawl.write(
        "mine.py",
        "class Size:\n def process_item(self, item):\n  item['data']['size'] = len(item['html'])\n  return item",
    )
    feeds = []
    for _ in range(2):
        crawl(site.url, "-O", "feed.jsonl", scrapy={"ITEM_PIPELINES": {"mine.Size": 300}})
        feeds.append(sorted((crawl.cwd / "feed.jsonl").read_text().splitlines()))
    assert (feeds[0], len(feeds[0])) == (feeds[1], 3)
