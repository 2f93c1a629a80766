"""Another project's spider gets a mirror that follows the site, whatever its requests and its pipelines are like."""

from tests.run.hosts import own
from tests.server import Reply, page


def test_a_bare_request_says_nothing_of_a_page_behind_a_header(site, crawl, host):
    source = own().replace("css=", "headers={'X-Key': 'k'}, css=")
    site.pages |= {"/": page("Home", "/private", "/other"), "/private": page("Private"), "/other": page("Other")}
    host(source)
    site.pages |= {"/": page("Home", "/other"), "/private": None}
    host(source, PRUNE=True)
    assert (crawl.files(), site.hits_on("/private")) == (["index.md", "other.md", "private.md"], [])


def test_an_error_page_that_the_project_lets_through_is_not_saved(site, crawl, host):
    site.grow(4)
    source = own() + "HTTPERROR_ALLOW_ALL, RETRY_ENABLED = True, False"
    host(source)
    site.pages |= {"/p/1": Reply(page("Nowhere"), status=404), "/p/2": Reply(page("Later"), status=503)}
    host(source)
    assert [crawl.outcomes(site)[path] for path in ("/p/1", "/p/2")] == ["removed", "failed"]
    assert [crawl.read(path)[:8] for path in ("p/1.md", "p/2.md")] == ["# Page 1", "# Page 2"]


def test_revalidation_reaches_what_the_last_run_did_not_and_calls_no_errback(site, crawl, host):
    site.grow(4)
    source = own(revalidate=True).replace("css=", "errback=lambda _: [{'failed': True}], css=")
    host(source, scrapy={"DEPTH_LIMIT": 1})
    assert len(host(source).items) == 3
    assert (host(source).items, list(crawl.outcomes(site).values())) == ([], ["unchanged"] * 5)


def test_other_arguments_or_a_failed_pipeline_bring_an_unchanged_page_again(site, crawl, host):
    site.pages["/"] = page("Home")
    database = """
ITEM_PIPELINES = {"host.Database": 900}
class Database:
    def process_item(self, item):
        raise ConnectionError
"""

    def priced(price):
        source = own("yield PageItem.from_response(response, price=price)", revalidate=True)
        source = source.replace("self, response", "self, response, price")
        return source.replace('"/", meta', f'"/", cb_kwargs=dict(price={price}), meta')

    assert host(priced(1) + database).items == []
    assert [[item["data"]["price"] for item in host(priced(price)).items] for price in (1, 1, 2)] == [[1], [], [2]]


def test_a_spider_that_feeds_itself_is_checked_when_it_is_done(site, crawl, host):
    site.pages |= {"/": page("Home")} | {f"/{name}": page(name) for name in "abcd"}
    feeding = """
    @classmethod
    def from_crawler(cls, crawler, **arguments):
        spider = super().from_crawler(crawler, **arguments)
        crawler.signals.connect(spider.feed, scrapy.signals.spider_idle)
        return spider

    def feed(self):
        for name in self.names:
            self.crawler.engine.crawl(scrapy.Request(f"{ORIGIN}/{name}"))
        self.names = ""
"""
    host(own() + feeding, names="abcd")
    site.pages["/d"] = None
    host(own() + feeding, names="abc")
    assert (crawl.outcomes(site)["/d"], len(site.page_hits())) == ("removed", 5)


def test_a_run_that_yields_no_page_still_sees_it_gone(site, crawl, host):
    site.pages["/"] = page("Home")
    host(own())
    site.pages["/"] = Reply(status=410)
    host(own())
    assert crawl.outcomes(site) == {"/": "removed"}


def test_a_start_page_that_is_missing_for_a_night_is_not_pruned(site, crawl, host):
    site.grow(3)
    host(own())
    site.pages.clear()
    assert "RIPPERONI_FORCE" in host(own(), PRUNE=True, expect=1).log
    assert len(crawl.files()) == 4
    host(own(), PRUNE=True, FORCE=True)
    assert "index.md" not in crawl.files()


def test_a_notice_replaces_no_good_copy_and_a_rewrite_lands(site, crawl, host):
    site.grow(8)
    source, good = own(), dict(site.pages)
    host(source)
    notice = "<h1>Down for maintenance</h1><p>We will be back soon.</p>"
    site.pages |= dict.fromkeys(good, notice)
    for _ in range(2):
        assert "8 more were not reached" in host(source, expect=1).log
        assert crawl.read("index.md").startswith("# Home")

    site.pages |= good | dict.fromkeys(["/p/5", "/p/6", "/p/7"], notice) | {"/p/4": page("Rye")}
    host(source)
    assert [crawl.outcomes(site)[f"/p/{number}"] for number in range(3, 8)] == ["unchanged", "changed", *["failed"] * 3]
    assert [crawl.read(path)[:5] for path in ("p/4.md", "p/5.md")] == ["# Rye", "# Pag"]
