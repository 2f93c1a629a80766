import gzip
import json
from collections import Counter

import pytest

from tests.server import Reply, page, redirect


def sitemap(site, *paths, entry="url", root="urlset"):
    entries = "".join(f"<{entry}><loc>{site.url}{path}</loc></{entry}>" for path in paths)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_a_site_becomes_markdown_and_json(site, crawl):
    site.pages |= {"/": page("Home", "/wiki/Goblin"), "/wiki/Goblin": page("Goblin", "/", body="<pre>roll d6</pre>")}
    result = crawl(site.url, "-o", "pages.jsonl", task=None)
    crawl.task = crawl.cwd / "output/127.0.0.1"

    assert crawl.files("*") == ["index.json", "index.md", "wiki/Goblin.json", "wiki/Goblin.md"]
    markdown, record = crawl.read("wiki/Goblin.md"), crawl.record("wiki/Goblin.json")
    assert markdown.startswith("# Goblin\n\nThis page is about Goblin")
    assert markdown.endswith("```\nroll d6\n```\n")
    assert (record["format"], record["url"], record["status"]) == (1, f"{site.url}/wiki/Goblin", 200)
    assert (record["title"], record["rendered"], record["links"]) == ("Goblin", False, [f"{site.url}/"])
    assert crawl.manifest(site)["/wiki/Goblin"]["path"] == "wiki/Goblin.md"
    assert f"Scope: {site.url}/\n2 new in" in result.log
    feed = {entry["url"]: entry for entry in map(json.loads, (crawl.cwd / "pages.jsonl").read_text().splitlines())}
    assert feed[record["url"]]["markdown"] == markdown
    assert "html" not in feed[record["url"]]
    assert site.hits[0].path == "/robots.txt"
    assert site.hits[0].headers["user-agent"].startswith("Ripperoni/")


def test_each_page_is_fetched_once_however_it_is_spelled(site, crawl):
    spellings = ["a/", "a/#part", "a/?utm_source=x&fbclid=1", "./b/../%61/", "old", "a/index.html", "node.js"]
    site.pages |= {"/": page("Home", *spellings, "mailto:a@b.c", "file:///etc/hostname"), "/old": redirect("/a/")}
    site.pages |= {"/a/": page("A"), "/a/index.html": page("A"), "/node.js": page("Node")}
    crawl(site.url)

    assert crawl.files() == ["a/index.md", "index.md", "node.js.md"]
    assert set(Counter(hit.path for hit in site.hits).values()) == {1}
    assert crawl.manifest(site)["/old"]["reason"] == f"moved to {site.url}/a/"


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("/docs", ["docs.md", "docs/a.md"]),
        ("/docs/a", ["docs/a.md"]),
        ("/guide/", ["guide/intro/index.md", "guide/other.md"]),
    ],
)
def test_scope_is_the_start_folder(site, other_site, crawl, start, expected):
    outside = ["/blog", "/docs-old/x", other_site.url + "/docs/a"]
    site.pages |= {"/docs": page("Docs", "/docs/a", "/docs/out", *outside), "/docs/a": page("A", *outside)}
    site.pages |= {"/docs/out": redirect("/blog"), "/guide/": redirect("/guide/intro/")}
    site.pages |= {"/guide/intro/": page("Intro", "../other", *outside), "/guide/other": page("Other")}
    crawl(site.url + start)

    assert crawl.files() == expected
    assert not other_site.hits + site.hits_on("/blog") + site.hits_on("/docs-old/x")


def test_scope_follows_the_start_pages_redirect(site, other_site, crawl):
    other_site.pages["/"] = redirect(site.url + "/")
    site.pages |= {"/": page("Home", "a"), "/a": page("A")}
    crawl(other_site.url)
    assert crawl.files() == ["a.md", "index.md"]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("auto", ["gz", "index", "linked", "plain"]), ("only", ["gz", "index", "plain"]), ("off", ["index", "linked"])],
)
def test_sitemaps(site, crawl, mode, expected):
    site.pages |= {f"/{name}": page(name) for name in ("linked", "gz", "plain", "secret")} | {
        "/": page("Home", "linked")
    }
    site.pages["/robots.txt"] = Reply(
        f"User-agent: *\nDisallow: /secret\nSitemap: {site.url}/maps.xml", type="text/plain"
    )
    site.pages["/maps.xml"] = Reply(sitemap(site, "/one.xml.gz", "/maps.xml", entry="sitemap", root="sitemapindex"))
    site.pages["/one.xml.gz"] = Reply(gzip.compress(sitemap(site, "/gz", "/secret").encode()), type="application/gzip")
    site.pages["/sitemap.xml"] = Reply(sitemap(site, "/plain"), type="application/xml")
    crawl(site.url, sitemap=mode)

    assert crawl.files() == [f"{name}.md" for name in expected]
    assert len(site.hits_on("/robots.txt")) == 1
    assert not site.hits_on("/secret")


def test_include_and_exclude(site, crawl):
    paths = ["/api/a", "/api/old/b", "/guide/c", "/blog/d"]
    site.pages |= {path: page(path) for path in paths} | {"/": page("Home", *paths)}
    crawl(site.url, include="/api/*,guide/*", exclude="*/old/*")
    assert crawl.files() == ["api/a.md", "guide/c.md"]


def test_max_pages_is_exact_despite_failures(site, crawl):
    site.grow(60)
    site.pages |= {"/p/2": None, "/p/3": Reply(b"%PDF", type="application/pdf"), "/p/4": redirect("/p/50")}
    crawl(site.url, max_pages=7)
    assert len(crawl.files()) == 7
    assert len(site.page_hits()) == 10


def test_max_depth(site, crawl):
    site.grow(30)
    crawl(site.url, max_depth=2)
    assert crawl.files() == ["index.md", *(f"p/{number}.md" for number in range(5))]


def test_other_types_are_skipped_without_their_bodies(site, crawl):
    site.pages |= {"/": page("Home", "big", "empty"), "/big": Reply(bytes(30_000_000), type="video/mp4"), "/empty": ""}
    crawl(site.url)

    assert crawl.manifest(site)["/big"]["reason"] == "not HTML: video/mp4"
    assert crawl.outcomes(site) == {"/": "new", "/big": "skipped", "/empty": "skipped"}
    assert site.hits_on("/big")[0].sent < 15_000_000


def test_no_page_overwrites_another(site, crawl):
    paths = [
        "/a",
        "/a.html",
        "/A",
        "/a?x=1",
        "/a?x=2",
        "/a.md/b",
        "/con",
        "/%2e%2e%2fup",
        "/manifest.jsonl/x",
        "/" + "n" * 300,
    ]
    site.pages |= {path.replace("%2e", ".").replace("%2f", "%2F"): page(f"Title{n}") for n, path in enumerate(paths)}
    site.pages["/"] = page("Home", *paths)
    crawl(site.url)

    assert len({path.lower() for path in crawl.files()}) == len(paths) + 1
    titles = {crawl.read(path).split("\n")[0] for path in crawl.files()}
    assert titles == {"# Home", *(f"# Title{number}" for number in range(len(paths)))}


def test_a_subclass_shapes_items_and_links(site, crawl):
    site.pages |= {"/": page("Home", "a", "b", "c"), "/a": page("A"), "/b": page("B"), "/c": page("C")}
    crawl.write(
        "mine.py",
        """
from ripperoni_scrapy import PageItem
from ripperoni_scrapy.spiders import SiteSpider

class Mine(SiteSpider):
    name = "mine"
    shop = None

    def follows(self, url):
        return super().follows(url) and not url.endswith("b")

    def parse(self, response):
        if response.url.endswith("c"):
            raise ValueError("bad page")
        yield PageItem.from_response(response, shop=self.shop)
""",
    )
    crawl(site.url, spider="mine", shop="corner", scrapy={"SPIDER_MODULES": "mine"}, MAX_FAILURES=1)

    assert crawl.outcomes(site) == {"/": "new", "/a": "new", "/c": "failed"}
    assert crawl.record("a.json")["data"] == {"shop": "corner"}
    crawl(site.url, spider="mine", shop="mall", scrapy={"SPIDER_MODULES": "mine"}, MAX_FAILURES=1)
    assert crawl.record("a.json")["data"] == {"shop": "mall"}
    crawl.write("mine.py", (crawl.cwd / "mine.py").read_text().replace("shop=self.shop", "store=self.shop"))
    crawl(site.url, spider="mine", shop="mall", scrapy={"SPIDER_MODULES": "mine"}, MAX_FAILURES=1)
    assert crawl.record("a.json")["data"] == {"store": "mall"}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"CONTNET": "full"}, "RIPPERONI_CONTNET is not a setting; did you mean RIPPERONI_CONTENT?"),
        ({"FIELDS": {"price": "p::nonsense"}}, "'price'"),
        ({"max_page": 3}, "did you mean max_pages?"),
        ({"max_pages": "many"}, "max_pages=many"),
        ({"task": "../up"}, "'../up'"),
    ],
)
def test_a_mistake_stops_the_run_with_one_line(site, crawl, options, named):
    log = crawl(site.url, expect=1, **options).log
    assert named in log
    assert log.count("\n") == 1
    assert not site.hits
    assert not (crawl.cwd / "output").exists()


def test_somebody_elses_folder_is_refused(site, crawl):
    crawl.task.mkdir(parents=True)
    (crawl.task / "index.md").write_text("mine")
    assert "is not empty" in crawl(site.url, expect=1).log
    assert [path.name for path in crawl.task.iterdir()] == ["index.md"]


def test_redirects_with_the_wrong_scheme_to_pages_about_logins_and_in_loops(site, crawl):
    site.pages |= {
        "/": page("Home", "guide", "old", "x", "y"),
        "/guide": redirect(site.url.replace("http", "https") + "/guide/"),
    }
    site.pages |= {"/guide/": page("Guide"), "/old": redirect("/cli/login"), "/cli/login": page("The login command")}
    site.pages |= {"/x": redirect("/y"), "/y": redirect("/x")}
    assert "1 failed: too many redirects" in crawl(site.url, MAX_FAILURES=1).log
    assert crawl.files() == ["cli/login.md", "guide/index.md", "index.md"]


def test_a_sitemap_can_be_the_start(site, crawl):
    site.pages |= {"/maps/urls.xml": Reply(sitemap(site, "/a"), type="text/xml"), "/a": page("A")}
    crawl(site.url + "/maps/urls.xml")
    assert crawl.files() == ["a.md"]
    assert "failed: HTTP 404" in crawl(site.url + "/sitemap.xml", expect=1).log
