"""In somebody else's project."""

import subprocess
import sys

import pytest

from tests.crawler import wait_for
from tests.run.hosts import ADDON, HEAD, own
from tests.server import Reply, page, redirect

STRANGERS = """
RIPPER_API_KEY = "theirs"
EXTENSIONS = {"host.Witness": 0}

class Witness:
    @classmethod
    def from_crawler(cls, crawler):
        lists = ("ADDONS", "SPIDER_MODULES", "EXTENSIONS", "ITEM_PIPELINES", "SPIDER_MIDDLEWARES", "DOWNLOADER_MIDDLEWARES")
        values = {name: repr(value) for name, value in crawler.settings.copy_to_dict().items() if name not in lists}
        print(sorted(values.items()))
        return cls()

@dataclasses.dataclass
class Record:
    url: str
    html: str
    markdown: str = "mine"

class Thing(scrapy.Item):
    url, html, markdown = scrapy.Field(), scrapy.Field(), scrapy.Field()

class Plain(scrapy.Spider):
    name, start_urls = "plain", [ORIGIN + "/"]

    def parse(self, response):
        yield dict(url=response.url, html=response.text, meta=sorted(response.meta))
        yield Record(response.url, response.text)
        yield from response.follow_all(css="a")

class Ruled(CrawlSpider):
    name, start_urls, rules = "ruled", [ORIGIN + "/"], [Rule(LinkExtractor(), "save", follow=True)]

    def save(self, response):
        yield Thing(url=response.url, html=response.text)
        raise scrapy.exceptions.CloseSpider("enough", error=True)
"""


@pytest.mark.parametrize(("spider", "reactor"), [("plain", "epollreactor.EPollReactor"), ("ruled", None)])
def test_the_line_alone_changes_nothing(site, crawl, host, spider, reactor):
    site.pages |= {"/": page("Home", "a"), "/a": page("A", "missing") if spider == "plain" else page("A")}
    source = STRANGERS + (f"TWISTED_REACTOR = 'twisted.internet.{reactor}'" if reactor else "")
    seen = []
    for addons in ({}, ADDON):
        result = host(source, spider, addons, expect=None, WORKERS=None)
        settings = [line for line in result.log.splitlines() if line.startswith("[(")]
        seen.append((settings, [(hit.path, hit.headers) for hit in site.hits], result.items, result.code))
        assert "ripperoni]" not in result.log
    assert seen[0] == seen[1]
    assert (len(settings), bool(result.items), result.code) == (1, True, int(spider == "ruled"))
    assert not (crawl.cwd / "output").exists()


def test_other_items_are_saved_on_request_and_lose_no_field(site, crawl, host):
    site.pages["/"] = page("Home")
    source = """
        import pydantic
        from itemloaders import ItemLoader

        class Price(pydantic.BaseModel):
            euros: int

        class Model(pydantic.BaseModel):
            url: pydantic.HttpUrl
            html: str
            price: Price

        class Own(scrapy.Spider):
            name, start_urls = "own", [ORIGIN + "/"]

            def parse(self, response):
                yield dict(url=ORIGIN + "/dict", html=response.text, markdown="mine")
                yield Model(url=ORIGIN + "/model", html=response.text, price=Price(euros=3))
                loader = ItemLoader()
                loader.add_value(None, {"url": ORIGIN + "/loaded", "html": response.text})
                yield loader.load_item()
        """
    items = host(source, SAVE_ITEMS=True).items
    assert {crawl.read(path)[:7] for path in ("dict.md", "model.md", "loaded.md")} == {"# Home\n"}
    assert "mine" in [item.get("markdown") for item in items]
    assert crawl.record("dict.json")["data"] == {"markdown": "mine"}
    assert crawl.record("model.json")["data"] == {"price": {"euros": 3}}


@pytest.mark.parametrize("trouble", ["foreign folder", "busy folder", "wrong setting"])
def test_our_trouble_costs_the_host_no_item(site, other_site, crawl, host, trouble):
    site.grow(20)
    other_site.pages["/"] = Reply(delay=30)
    blocker = None
    if trouble == "foreign folder":
        crawl.task.mkdir(parents=True)
        (crawl.task / "theirs.csv").write_text("x")
    elif trouble == "busy folder":
        crawl.write("host.py", f"{HEAD}ADDONS = {ADDON}")
        blocker = crawl.start(other_site.url)
        wait_for(lambda: other_site.hits_on("/"))
    result = host(own(revalidate=True), expect=1, LINKS="nonsense" if trouble == "wrong setting" else None)
    if blocker:
        blocker.kill()
        crawl.wait(blocker, expect=None)
    assert len({item["url"] for item in result.items if item["html"]}) == 21
    assert "Traceback" not in result.log


def test_a_task_for_each_job_stray_fields_and_settings_that_cannot_apply(site, crawl, host):
    site.pages["/"] = page("Home")
    stamp = """
ITEM_PIPELINES = {"host.Stamp": 100}
class Stamp:
    def process_item(self, item):
        item["batch"] = 7
        item["next"] = item["batch"] + 1
        return item
"""
    log = host(own() + stamp, task=None, _job="ab12", TASK="%(name)s-%(_job)s", AUTH="a:s3cret").log
    crawl.task = crawl.cwd / "output/own-ab12"
    assert crawl.record("index.json")["data"] == {"batch": 7, "next": 8}
    assert ("heed RIPPERONI_AUTH" in log, "s3cret" in log) == (True, False)


def test_a_spider_that_follows_links_gets_a_true_mirror(site, crawl, host):
    site.grow(14)
    host(own(revalidate=True))
    site.pages |= {"/p/13": page("Edited"), "/p/12": None, "/p/11": redirect("/moved"), "/moved": site.pages["/p/11"]}
    site.pages |= {"/p/1": page("Page 1", "/p/5", "/p/6", "/p/7"), "/p/8": None}
    result = host(own(revalidate=True), PRUNE=True)

    news = {path: outcome for path, outcome in crawl.outcomes(site).items() if outcome != "unchanged"}
    assert news == {"/p/13": "changed", "/p/12": "removed", "/p/8": "removed", "/p/11": "skipped", "/moved": "new"}
    assert (len(crawl.files()), len(result.items)) == (13, 3)
    assert site.hits_on("/")[0].status == 304


def test_several_pages_under_one_url_are_pointed_out_and_do_not_flap(site, crawl, host):
    site.pages["/"] = page("Home")
    items = "for n in '12': yield PageItem(url=response.url + {}, html=f'<h1>Part {{n}}</h1>')"
    for _ in range(2):
        assert "1 URLs gave several pages" in host(own(items.format("''"))).log
    assert crawl.outcomes(site) == {"/": "unchanged"}
    assert "several pages" not in host(own(items.format("f'#!/{n}'"))).log
    assert crawl.files() == ["1.md", "2.md", "index.md"]


@pytest.mark.parametrize("command", [["shell", "-c", "1"], ["fetch"], ["check"]])
def test_other_commands_leave_every_task_alone(site, crawl, host, command):
    site.pages["/"] = page("Home")
    crawl.write("host.py", f"{HEAD}ADDONS = {ADDON}\nRIPPERONI_CAPTURE = True\n{own()}")
    arguments = [sys.executable, "-m", "scrapy", *command, *[site.url] * (command != ["check"])]
    subprocess.run(arguments, cwd=crawl.cwd, env=crawl.environment, check=True, capture_output=True)
    assert not (crawl.cwd / "output").exists()


AS_DICT = """
from itemadapter import ItemAdapter
ITEM_PIPELINES = {{"host.Plain": {order}}}
class Plain:
    def process_item(self, item):
        return ItemAdapter(item).asdict()
"""


@pytest.mark.parametrize("order", [300, 805, 900])
def test_a_pipeline_may_make_a_dict_of_a_page(site, crawl, host, order):
    site.pages["/"] = page("Home")
    [item] = host(own("yield PageItem.from_response(response, price=3)") + AS_DICT.format(order=order)).items
    assert (crawl.record("index.json")["data"], "html" in item) == ({"price": 3}, False)


def test_a_page_that_a_pipeline_disguises_is_missed_aloud(site, host):
    site.pages["/"] = page("Home")
    source = own("yield PageItem(url=response.url, html=response.text)") + AS_DICT.format(order=300)
    assert "No page was saved" in host(source, expect=1).log


def test_a_loader_fills_a_page_and_a_status_of_its_own_is_data(site, crawl, host):
    site.pages["/"] = page("Home")
    loading = (
        "loader = ItemLoader(Product(url=response.url, html=response.text, status='in stock'), response=response); "
        "loader.add_css('name', 'h1::text'); loader.add_value('sku', 7); yield loader.load_item()"
    )
    host("from scrapy.loader import ItemLoader" + own(loading) + "class Product(PageItem): sku = scrapy.Field()")
    assert crawl.record("index.json")["data"] == {"name": ["Home"], "sku": [7], "status": ["in stock"]}
    assert crawl.outcomes(site) == {"/": "new"}


def test_a_script_in_a_folder_named_scrapy_saves_its_pages(site, crawl):
    site.pages["/"] = page("Home")
    (crawl.cwd / "scrapy").mkdir()
    crawl.write(
        "scrapy/run.py",
        f"""
import scrapy.crawler, ripperoni_scrapy
class Own(scrapy.Spider):
    name, start_urls = "t", ["{site.url}/"]
    def parse(self, response):
        yield ripperoni_scrapy.PageItem.from_response(response)
settings = dict(ADDONS={{"ripperoni_scrapy.Addon": 500}}, TELNETCONSOLE_ENABLED=False, REMOTE_CONTROL_ENABLED=False)
process = scrapy.crawler.AsyncCrawlerProcess(settings)
process.crawl(Own)
process.start()
""",
    )
    subprocess.run([sys.executable, "scrapy/run.py", "fetch"], cwd=crawl.cwd, env=crawl.environment, check=True)
    assert crawl.files() == ["index.md"]
