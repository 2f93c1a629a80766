import json
import os
import shutil
import subprocess
import urllib.request
from urllib.parse import urlencode

from tests.cluster.conftest import BIN, Server
from tests.crawler import ROOT, wait_for
from tests.server import page

RULE = """
import ripperoni_scrapy, psutil

def sign(tree):
    tree.root.select_one("h1").text = f"egg {'.egg' in ripperoni_scrapy.__file__} workers {len(psutil.Process().parent().children())}"
"""


def test_the_project_deploys_and_runs_from_its_egg(site, crawl):
    site.grow(30)
    site.pages["/"] = page("Home", "/p/0").replace("</main>", "<div class=share></div></main>")
    project = crawl.cwd / "project"
    shutil.copytree(ROOT / "ripperoni_scrapy", project / "ripperoni_scrapy")
    for name in ("pyproject.toml", "setup.py", "scrapy.cfg", "README.md", "LICENSE", "NOTICE.md"):
        shutil.copy(ROOT / name, project)
    (project / "ripperoni_scrapy/signing.py").write_text(RULE)

    def command(port):
        crawl.write("scrapyd.conf", f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\n")
        return [BIN / "scrapyd", "--pidfile="]

    with Server(command, crawl.cwd) as scrapyd:

        def call(name, *fields):
            url = f"http://127.0.0.1:{scrapyd.port}/{name}.json?project=ripperoni"
            with urllib.request.urlopen(url, urlencode(fields).encode() or None) as response:
                return json.load(response)

        config = project / "scrapy.cfg"
        config.write_text(config.read_text().replace("localhost:6800", f"127.0.0.1:{scrapyd.port}"))
        subprocess.run([BIN / "scrapyd-deploy"], cwd=project, env=os.environ, check=True)
        assert call("listspiders")["spiders"] == ["pages", "site"]
        call(
            "schedule",
            ("spider", "site"),
            ("url", site.url),
            ("task", "t"),
            ("setting", "RIPPERONI_RULES=ripperoni_scrapy.signing.sign"),
        )
        wait_for(lambda: call("listjobs")["finished"])

    assert len(crawl.files()) == 31
    assert crawl.record("index.json")["extraction"]["method"] == "model"
    assert crawl.read("p/29.md").startswith("# egg True workers 1")
