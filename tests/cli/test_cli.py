import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.crawler import ROOT
from tests.server import page

COMMAND = str(Path(sys.executable).with_name("ripperoni"))
SAMPLE = ROOT / "demo/site"


@pytest.fixture
def ripperoni(tmp_path):
    def run(*arguments, expect=0, stdin=b""):
        result = subprocess.run([COMMAND, *map(str, arguments)], cwd=tmp_path, input=stdin, capture_output=True)
        assert result.returncode == expect, result.stderr
        return (result.stdout + result.stderr).decode()

    return run


def test_crawl_from_any_folder(site, ripperoni, crawl):
    site.pages |= {"/": page("Home", "a", "b", "c"), "/a": page("A", body="<p class=ad>Buy</p>"), "/b": page("B")}
    ripperoni(
        "crawl", site.url, "--task", "t", "--exclude", "b", "--exclude", "c", "--drop", ".ad", "-s", "USER_AGENT=me"
    )

    assert crawl.files() == ["a.md", "index.md"]
    assert "Buy" not in crawl.read("a.md")
    assert site.hits[0].headers["user-agent"] == "me"


def test_convert_a_file_or_standard_input(ripperoni):
    path = SAMPLE / "guide/oven.html"
    markdown = ripperoni("convert", path, "--url", "example.com/guide/oven.html")
    assert "[dough](https://example.com/guide/dough.html)" in markdown
    record = json.loads(ripperoni("convert", "-", "--json", "--url", "example.com/guide/", stdin=path.read_bytes()))
    assert (record["markdown"], record["symbols"][0]["markdown_line"]) == (markdown, 1)


def test_convert_a_folder(ripperoni, crawl):
    assert ripperoni("convert", SAMPLE, "--task", "t").startswith("3 new")
    assert crawl.files() == ["guide/dough.md", "guide/oven.md", "index.md"]
    assert crawl.record("guide/oven.json")["title"].startswith("Oven")
    assert ripperoni("convert", SAMPLE, "--task", "t").startswith("3 unchanged")


def test_converting_a_folder_prunes_its_own_pages_only(ripperoni, crawl, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "one")
    ripperoni("convert", SAMPLE / "guide", "--task", "t")
    ripperoni("convert", "one", "--task", "t")
    (tmp_path / "one/guide/oven.html").unlink()
    assert "1 removed" in ripperoni("convert", "one", "--task", "t", "--prune")
    assert crawl.files() == ["dough.md", "guide/dough.md", "index.md", "oven.md"]


def test_symbols_and_query(ripperoni):
    assert ripperoni("symbols", SAMPLE / "guide/dough.html") == "7: # Dough\n9: ## Hydration\n10-11: ``` python\n"
    assert ripperoni("query", SAMPLE, "xpath", "//td[@rowspan]/text()") == f"{SAMPLE}/guide/oven.html:11: Kitchen\n"
    assert json.loads(ripperoni("query", "-", "xpath", "count(//b)", "--json", stdin=b"<b>"))[0]["matched"] == 1
    assert ripperoni("query", "-", "css", "p", stdin=b"<p>\x1b[2J") == "1: <p>[2J</p>\n"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["query", SAMPLE, "css", "video"], 1, ""),
        (["query", SAMPLE, "css", "a[["], 2, "invalid css"),
        (["convert", "missing.html"], 1, "missing.html cannot be read"),
        (["crawl", "example.com", "-s", "RIPPERONI_JSS=1"], 2, "RIPPERONI_JSS"),
    ],
)
def test_exit_codes(ripperoni, arguments, code, message):
    output = ripperoni(*arguments, expect=code)
    assert message in output
    assert output.count("\n") == bool(message)


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "long.html").write_text("<h2>heading</h2>\n" * 20_000)
    result = subprocess.run(f"{COMMAND} symbols long.html | head -1", shell=True, cwd=tmp_path, capture_output=True)
    assert (result.stdout, result.stderr) == (b"1: ## heading\n", b"")
