import pytest

from ripperoni_scrapy.browser.finding import find_browser
from tests.browser.test_browser import shell
from tests.server import Reply, Site, page

PROSE = "show('<p>' + 'A page with a good deal to say for itself. '.repeat(10));"
SPIDER = """
import scrapy
from ripperoni_scrapy.responses import source_of

class Mine(scrapy.Spider):
    name = "mine"

    async def start(self):
        for path in self.paths.split():
            yield scrapy.Request(f"{self.url}/{path}", meta={"ripperoni_js": True})

    def parse(self, response):
        print(response.url.rpartition("/")[2], source_of(response, response.url).is_incomplete)
"""


def test_a_page_whose_own_requests_failed_says_so(site, crawl, browser):
    with Site("127.0.0.2") as dead:
        pass
    incomplete = {
        "broken": shell(PROSE + "fetch('/500')"),
        "denied": shell(PROSE + "const x = new XMLHttpRequest(); x.open('GET', '/401'); x.send()"),
        "script": shell(PROSE, "<script src=/500></script>"),
        "slow": shell(PROSE + "fetch('/late')"),
        "foreign": shell(f"fetch('{dead.url}/data').catch(() => show('Oje'))"),
    }
    whole = {
        "absent": shell(PROSE + "fetch('/404'); fetch('/204')"),
        "retried": shell(PROSE + "fetch('/once').then(() => fetch('/once'))"),
        "tracked": shell(PROSE + f"fetch('/analytics/hit'); fetch('{dead.url}/t')"),
        "polling": shell(PROSE + "setInterval(() => fetch('/500'), 10)"),
    }
    site.pages = {f"/{name}": html for name, html in (incomplete | whole).items()}
    site.pages |= {f"/{status}": Reply(status=status) for status in (204, 401, 500)}
    site.pages |= {"/late": Reply(delay=30), "/once": [Reply(status=503), "{}"], "/analytics/hit": Reply(status=500)}
    crawl.write("mine.py", SPIDER)
    log = crawl(site.url, spider="mine", paths=" ".join(incomplete | whole), scrapy={"SPIDER_MODULES": "mine"}).log
    assert set(log.splitlines()) == {f"{name} {name in incomplete}" for name in incomplete | whole}


def test_scripts_are_read_in_the_pages_encoding_on_a_loop_like_that_of_windows(site, other_site, crawl, browser):
    legacy = "text/html; charset=shift_jis"
    code = f"fetch('{other_site.url}/data').then(() => show('<h1>蜂の巣</h1><a href=/v?n=蜂>link</a>'))"
    site.pages = {
        "/": Reply(shell("", "<script defer src=/app.js></script>").encode(), type=legacy),
        "/app.js": Reply(code.encode("cp932"), type="text/javascript"),
        "/v?n=%96I": page("Bee"),
    }
    other_site.pages["/data"] = Reply(headers={"Access-Control-Allow-Origin": "*"})
    log = crawl(site.url, COOKIES="a=1", scrapy={"_PLAYWRIGHT_THREADED_LOOP": True}).log
    assert "# 蜂の巣" in crawl.read("index.md")
    assert crawl.outcomes(site) == {"/": "new", "/v?n=%96I": "new"}
    assert "Traceback" not in log and "Warning" not in log


@pytest.mark.parametrize("installed", ["chromium-1200", "chromium_headless_shell-1200"])
def test_either_of_playwrights_browsers_is_found(tmp_path, installed):
    (tmp_path / installed / "linux").mkdir(parents=True)
    (tmp_path / installed / "linux/chrome").touch()
    full = str(tmp_path / "chromium-1200/linux/chrome")
    assert find_browser(None, full) == (None if "shell" in installed else full)
