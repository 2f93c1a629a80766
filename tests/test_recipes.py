"""docs/guides/recipes.md, run as it is written but for its addresses."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.crawler import ROOT
from tests.server import Reply, page

RECIPES = (ROOT / "docs/guides/recipes.md").read_text("utf-8")


def code_of(heading):
    return re.search(rf"## {heading}\n.*?```\w+\n(.*?)```", RECIPES, re.DOTALL)[1]


def run(crawl, line):
    environment = crawl.environment | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "no_proxy": ""}
    subprocess.run(["sh", "-ec", line.removeprefix("$ ")], cwd=crawl.cwd, env=environment, check=True)
    return next(crawl.cwd.glob("output/*/docs/index.md")).read_text()


def test_a_form_login(site, crawl):
    site.pages["/login"] = lambda hit: Reply(headers={"Set-Cookie": f"in={b's3cret' in hit.body}; Path=/"})
    site.pages["/docs/"] = lambda hit: page("Inside" if hit.headers.get("cookie") == "in=True" else "Outside")
    crawl.write("mine.py", code_of("A form login").replace("https://example.com", site.url))
    crawl.environment["INTRANET_PASSWORD"] = "s3cret"
    assert "Warning" not in crawl(spider="intranet", scrapy={"SPIDER_MODULES": "mine"}).log
    assert "Inside" in crawl.read("docs/index.md")


def test_a_proxy(site, other_site, crawl):
    other_site.pages[f"{site.url}/docs/"] = page("Through the proxy")
    line = code_of("A proxy").replace("http://proxy.example.com:3128", other_site.url)
    assert "Through the proxy" in run(crawl, line.replace("http://wiki.example.com", site.url))
    assert not site.hits


def test_a_private_certificate(site, crawl):
    site.use_tls(crawl.cwd)
    site.pages["/docs/"] = page("Private")
    line = code_of("A private certificate").replace("root.pem", "site.pem")
    assert "Private" in run(crawl, line.replace("https://example.com", site.url))


def test_the_http_cache(site, crawl):
    site.pages["/docs/"] = page("Home")
    first, second = code_of("The HTTP cache").replace("https://example.com", site.url).splitlines()
    assert "# Home" in run(crawl, first)
    site.hits.clear()
    assert ("# Home" in run(crawl, second), site.hits) == (False, [])
