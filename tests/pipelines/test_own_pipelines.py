"""A user's pipelines before, between and after ours."""

import pytest

from tests.server import page

EVERY_FILE = {"RAW_HTML": True, "LLMS_TXT": True, "CHUNKS": True, "FRONT_MATTER": True}


def pipeline(crawl, order, body):
    source = (
        f"from scrapy.exceptions import DropItem\nclass Mine:\n def process_item(self, item):\n  {body}\n  return item"
    )
    crawl.write("mine.py", source)
    return {"ITEM_PIPELINES": {"mine.Mine": order}}


@pytest.mark.parametrize("copy", ["item", "item.copy()"])
def test_what_a_pipeline_takes_out_of_the_html_reaches_no_file(site, crawl, copy):
    site.pages["/"] = page("Secret")
    redacting = pipeline(crawl, 100, f"item = {copy}; item['html'] = item['html'].replace('Secret', 'Public')")
    for _ in range(2):
        crawl(site.url, scrapy=redacting, **EVERY_FILE)
    assert {b"Secret" in content for content in crawl.contents().values()} == {False}
    assert "Public" in crawl.read("llms.txt")
    assert site.hits_on("/")[1].status == 304


@pytest.mark.parametrize("order", [100, 805])
def test_a_page_that_is_now_dropped_leaves_the_chunks_and_is_pruned(site, crawl, order):
    site.grow(3)
    crawl(site.url, CHUNKS=True)
    dropping = pipeline(crawl, order, "if item['url'].endswith('2'): raise DropItem('stale')")
    crawl(site.url, scrapy=dropping, CHUNKS=True)
    assert ("Page 2" in crawl.read("chunks.jsonl"), "p/2.md" in crawl.files()) == (False, True)
    crawl(site.url, scrapy=dropping, PRUNE=True)
    assert crawl.files() == ["index.md", "p/0.md", "p/1.md"]


def test_a_new_page_that_is_dropped_between_the_writers_leaves_no_file(site, crawl):
    site.grow(1)
    crawl(site.url, scrapy=pipeline(crawl, 830, "if item['url'].endswith('/0'): raise DropItem('no')"))
    assert crawl.files() == ["index.md"]


TWO_ITEMS = """
import asyncio
from scrapy.exceptions import DropItem
from ripperoni_scrapy import PageItem
from ripperoni_scrapy.spiders import SiteSpider

class Twice(SiteSpider):
    name = "twice"

    def parse(self, response):
        yield PageItem(url=response.url, html="<h1>First</h1>" + "<p>It is slow to convert.</p>" * 20_000)
        yield PageItem(url=response.url, html="<h1>Second</h1>")

class NoSecond:
    def process_item(self, item):
        if "Second" in item["html"]:
            raise DropItem('twice')
        return item

first_is_saved = asyncio.Event()

class SecondWaits:
    async def process_item(self, item):
        if "Second" in item["html"]:
            await first_is_saved.wait()
        return item

class FirstIsSaved:
    def process_item(self, item):
        first_is_saved.set()
        return item
"""


@pytest.mark.parametrize("workers", [1, 2], ids=["converted in turn", "overtaken"])
@pytest.mark.parametrize(("drop_at", "winner"), [(None, "Second"), (100, "First"), (805, "First"), (830, "First")])
def test_of_two_items_for_one_url_the_later_wins_unless_it_is_dropped(site, crawl, drop_at, winner, workers):
    site.pages["/"] = page("Home")
    crawl.write("mine.py", TWO_ITEMS)
    settings = {"SPIDER_MODULES": "mine", "ITEM_PIPELINES": {"mine.NoSecond": drop_at}}
    crawl(site.url, spider="twice", scrapy=settings, WORKERS=workers)
    assert crawl.read("index.md").startswith(f"# {winner}\n")
    assert (crawl.record("index.json")["title"], crawl.outcomes(site)) == (winner, {"/": "new"})


@pytest.mark.parametrize("drop_at", [805, 830])
def test_an_item_that_is_dropped_takes_nothing_from_one_already_saved_for_its_url(site, crawl, drop_at):
    site.pages["/"] = page("Home")
    crawl.write("mine.py", TWO_ITEMS)
    pipelines = {"mine.SecondWaits": 50, "mine.NoSecond": drop_at, "mine.FirstIsSaved": 900}
    crawl(site.url, spider="twice", scrapy={"SPIDER_MODULES": "mine", "ITEM_PIPELINES": pipelines}, LINKS="local")
    assert crawl.read("index.md").startswith("# First\n")
    assert (crawl.record("index.json")["title"], crawl.outcomes(site)) == ("First", {"/": "new"})
