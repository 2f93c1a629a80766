"""A task as release 0.1.0 left it after two runs, in tests/data/format-1.json, and the site that it mirrors."""

import base64
import json
import sqlite3
from contextlib import closing

from tests.crawler import ROOT
from tests.server import Reply, page, redirect

ORIGIN = "http://127.0.0.1:8000"


def pages():
    return {
        "/": page("Home", "a.html", "dir/", "old", "gone", "flaky", "broken"),
        "/a.html": page("First", "a"),
        "/a": page("Second"),
        "/dir/": page("Folder", "index.html"),
        "/dir/index.html": page("Folder"),
        "/old": redirect("/a.html"),
        "/flaky": Reply(status=500),
    }


def restore(folder, origin=ORIGIN, name="format-1.json"):
    """Write the task's files, and give its ledger's tables."""
    text = (ROOT / "tests/data" / name).read_text("utf-8")
    stored = json.loads(text.replace(ORIGIN.removeprefix("http://"), origin.removeprefix("http://")))
    for path, content in stored["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content, "utf-8")
    for path, content in stored.get("base64", {}).items():
        (folder / path).write_bytes(base64.b64decode(content))
    return stored["tables"]


def restore_with_sqlite(folder, origin=ORIGIN, fixture="format-1.json"):
    tables = restore(folder, origin, fixture)
    with closing(sqlite3.connect(folder / ".ripperoni/ledger.sqlite")) as ledger, ledger:
        for name, entries in tables.items():
            ledger.execute(f"CREATE TABLE {name} (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
            ledger.executemany(f"INSERT INTO {name} VALUES (?, ?)", entries.items())
    return tables


def check_next_run(site, crawl, **options):
    """The next crawl renames nothing, and knows which pages are old."""
    site.pages = pages() | {"/a": page("Second, edited")}
    before = crawl.files()
    crawl(site.url, LLMS_TXT=True, MAX_FAILURES=1, scrapy={"RETRY_TIMES": 0}, **options)
    assert crawl.files() == before
    assert "edited" in crawl.read(crawl.manifest(site)["/a"]["path"]) and "First" in crawl.read("a.md")
    outcomes = crawl.outcomes(site)
    assert [outcomes[path] for path in ("/a.html", "/a", "/gone", "/flaky")] == [
        "unchanged",
        "changed",
        "skipped",  # its removal has been reported
        "failed",
    ]
    assert "Flaky" in crawl.read("llms.txt") and "Gone" not in crawl.read("llms.txt")
