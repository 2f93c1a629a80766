"""Posts and products reach a crawl's files, and leave a project's own fields of those names alone."""

from tests.html.test_records import BLOG, page, paragraphs, posts, shop

SPIDER = """
import scrapy
from ripperoni_scrapy import PageItem

class Shop(scrapy.Spider):
    name = "shop"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        item = PageItem.from_response(response)
        item["product"] = "my own"
        yield item
"""


def test_each_post_starts_a_chunk_that_links_to_it(site, crawl):
    site.pages["/forum/7"] = page(f"<h1>Pump stops</h1>{posts('articles', paragraphs(3))}")
    crawl(f"{site.url}/forum/7", CHUNKS=1, FRONT_MATTER=1)
    lines = crawl.read("forum/7.md").splitlines()
    second = crawl.record("forum/7.json")["posts"][1]
    assert lines[second["markdown_line"] - 1] == "## Tom Reed · 2024-03-02"
    assert [chunk["url"] for chunk in crawl.lines("chunks.jsonl")] == [f"{site.url}/forum/7#p{n}" for n in range(3)]


def test_the_comments_flag_keeps_comments(crawl):
    crawl.write("blog.html", BLOG)
    assert "Well put" not in crawl.cli("convert", "blog.html").stdout
    assert crawl.cli("convert", "blog.html", "--comments").stdout.count("Well put") == 3


def test_a_project_s_own_product_field_stays_in_data(site, crawl):
    site.pages["/pump"] = shop('<p class="price">£12.50</p>').html
    crawl.write("shop.py", SPIDER)
    crawl(f"{site.url}/pump", spider="shop", scrapy={"SPIDER_MODULES": "shop"})
    record = crawl.record("pump.json")
    assert (record["data"], record["product"]["price"]) == ({"product": "my own"}, "12.50")
