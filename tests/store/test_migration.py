import json

from ripperoni_scrapy import Mirror
from ripperoni_scrapy.store.manifest import entry_for
from ripperoni_scrapy.store.states import Duplicate, Redirected
from tests.server import page
from tests.store import format_1, format_2


def test_format_1_opens_with_its_names_validators_and_history(task):
    rows = {url: json.loads(row) for url, row in format_1.restore_with_sqlite(task.root)["pages"].items()}
    manifest = [json.loads(line) for line in (task.root / "manifest.jsonl").read_text().splitlines()]
    for _ in range(2):
        with task.open() as store:
            records = {record.url: record for record in store.pages.records()}
            assert store.run.number == 3
        entries = [entry_for(record, is_stale=record.run != 2) for record in records.values()]
        assert [(entry.url, entry.path, entry.outcome, entry.reason, entry.status) for entry in entries] == [
            tuple(entry.values())[:5] for entry in manifest
        ]
        for url, row in rows.items():
            reading, cached = row.get("reading", {}), records[url].cached
            assert cached.validators.etag == reading.get("etag")
    origin = format_1.ORIGIN
    assert records[f"{origin}/a"].cached.validators.etag
    assert records[f"{origin}/old"].state == Redirected(f"{origin}/a.html", is_permanent=True)
    assert records[f"{origin}/dir/index.html"].state == Duplicate(f"{origin}/dir/")


def test_a_crawl_goes_on_from_format_1(site, crawl):
    format_1.restore_with_sqlite(crawl.task, site.url)
    format_1.check_next_run(site, crawl)


def test_format_2_opens_whole_and_the_pages_that_it_left_out_come_back(site, crawl):
    format_1.restore_with_sqlite(crawl.task, site.url, "format-2.json")
    site.pages = format_2.pages()
    kept = {name: crawl.read(name) for name in crawl.files() if name.endswith(".md")}
    crawl(site.url)
    outcomes = crawl.outcomes(site)
    assert {name: crawl.read(name) for name in kept} == kept
    assert [outcomes[path] for path in ("/", "/a", "/copy", "/gone")] == [
        "unchanged",
        "unchanged",
        "skipped",
        "skipped",  # its removal has been reported
    ]
    assert {outcomes[path] for path in format_2.WRONGLY_LEFT_OUT} == {"new"}
    [removal] = [change for change in Mirror(crawl.task).changes() if change.kind == "removed"]
    assert "-This page is about Gone" in removal.diff


def test_an_outage_on_the_first_night_after_format_2_replaces_nothing(site, crawl):
    format_1.restore_with_sqlite(crawl.task, site.url, "format-2.json")
    site.pages = dict.fromkeys(format_2.pages(), page("Down for maintenance"))
    crawl(site.url, expect=1)
    assert "Alder" in crawl.read("a.md")
