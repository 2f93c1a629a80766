import json
import subprocess
import sys

import pytest

from tests.server import page

SPIDER = """
import scrapy
from ripperoni_scrapy import PageItem

class Shop(scrapy.Spider):
    name = "shop"

    async def start(self):
        yield scrapy.Request(self.url, meta={{"ripperoni_revalidate": hasattr(self, "cheap")}})

    def parse(self, response):
        {body}
"""


@pytest.fixture
def project(crawl):
    subprocess.run(
        [sys.executable, "-m", "scrapy", "startproject", "host", "."], cwd=crawl.cwd, check=True, capture_output=True
    )
    with (crawl.cwd / "host/settings.py").open("a") as settings:
        settings.write('\nADDONS = {"ripperoni_scrapy.Addon": 500}\n')
    del crawl.environment["SCRAPY_SETTINGS_MODULE"]

    def run(url, body, scrapy=None, **options):
        crawl.write("host/spiders/shop.py", SPIDER.format(body=body))
        result = crawl(
            url, "-O", "items.jsonl", spider="shop", scrapy={"DOWNLOAD_DELAY": 0} | (scrapy or {}), **options
        )
        result.items = [json.loads(line) for line in (crawl.cwd / "items.jsonl").read_text().splitlines()]
        return result

    return run


def test_one_line_gives_the_same_layout(site, crawl, project):
    site.pages["/wiki/Goblin"] = page("Goblin")
    result = project(
        site.url + "/wiki/Goblin", "yield PageItem.from_response(response, price=3); yield {'n': 1}", task=None
    )
    crawl.task = crawl.cwd / "output/shop"

    assert crawl.files("*") == ["wiki/Goblin.json", "wiki/Goblin.md"]
    assert crawl.record("wiki/Goblin.json")["data"] == {"price": 3}
    assert {"n": 1} in result.items
    assert "real content" not in result.log
    for step in ("convert", "markdown", "json"):
        assert f"'ripperoni/{step}/success': 1" in result.log


def test_the_bundled_spiders_run_there_too(site, crawl, project):
    site.pages["/"] = page("Home")
    crawl(site.url, scrapy={"DOWNLOAD_DELAY": 0})
    assert crawl.files() == ["index.md"]


def test_any_item_with_url_and_html_is_written(site, crawl, project):
    site.pages["/a"] = page("A")
    body = "yield dict(url=response.url, html=response.text, n=1); yield dict(url=response.url + 'x', html='')"
    result = project(site.url + "/a", body, SAVE_ITEMS=True)

    assert crawl.files("*") == ["a.json", "a.md"]
    assert crawl.record("a.json")["data"] == {"n": 1}
    assert {"url": site.url + "/ax", "html": ""} in result.items
    assert "'ripperoni/markdown/skipped': 1" in result.log


@pytest.mark.parametrize("body", ["yield {'n': 1}", "yield {'n': 1}; raise ValueError"])
def test_capture_stays_out_of_the_projects_items(site, crawl, project, body):
    site.pages["/a"] = page("A")
    assert project(site.url + "/a", body, CAPTURE=True).items == [{"n": 1}]
    assert crawl.files() == ["a.md"]


def test_a_step_can_be_switched_off_and_another_put_between(site, crawl, project):
    site.pages["/a"] = page("A")
    crawl.write(
        "shout.py",
        "class Shout:\n def process_item(self, item):\n  item['markdown'] = item['markdown'].upper()\n  return item",
    )
    pipelines = {"shout.Shout": 805, "ripperoni_scrapy.pipelines.JsonWriterPipeline": None}
    project(site.url + "/a", "yield PageItem.from_response(response)", scrapy={"ITEM_PIPELINES": pipelines})

    assert crawl.files("*") == ["a.md"]
    assert "THIS PAGE IS ABOUT A" in crawl.read("a.md")


def test_a_request_can_opt_in_to_revalidation(site, crawl, project):
    site.pages["/a"] = page("A")
    for _ in range(2):
        project(site.url + "/a", "yield PageItem.from_response(response)", cheap=1)
    assert [hit.status for hit in site.hits_on("/a")] == [200, 304]
    assert crawl.outcomes(site) == {"/a": "unchanged"}


def test_capture_keeps_a_page_whose_callback_raises_at_once(site, crawl, project):
    site.pages["/a"] = page("A")
    assert "'spider_exceptions/ValueError': 1" in project(site.url + "/a", "raise ValueError", CAPTURE=True).log
    assert crawl.files() == ["a.md"]
