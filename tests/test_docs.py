"""The docs' examples run, and the docs keep up with the code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ripperoni_scrapy import Document
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.spiders import PagesSpider, SiteSpider
from tests.crawler import ROOT
from tests.server import Reply

DOCS = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))}


def examples(language):
    """Fences within a longer fence are sample output, and are never run."""
    texts = {path: re.sub(r"(?ms)^````.*?^````$", "", text) for path, text in DOCS.items()}
    found = ((path, re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)) for path, text in texts.items())
    return {f"{path.stem}-{number}": code for path, blocks in found for number, code in enumerate(blocks)}


SHELL = examples("sh") | {name: line.split(maxsplit=5)[5] for name, line in examples("crontab").items()}


@pytest.fixture
def demo(site):
    """It stands in for example.com."""
    sample = ROOT / "demo/site"
    site.pages |= {f"/docs/{path.relative_to(sample)}": Reply(path.read_bytes()) for path in sample.rglob("*.html")}
    site.pages["/docs/"] = site.pages["/docs/index.html"]
    return site


@pytest.mark.parametrize("name", examples("python"))
def test_python_example(name, demo, tmp_path):
    (script := tmp_path / "example.py").write_text(
        examples("python")[name].replace("https://example.com", demo.url), "utf-8"
    )
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", SHELL)
def test_shell_recipe(name, demo, tmp_path):
    environment = os.environ | {"HOME": str(tmp_path), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(
        ["sh", "-ec", SHELL[name].replace("https://example.com", demo.url)], cwd=tmp_path, env=environment, check=True
    )
    assert len(list(tmp_path.rglob("dough.md"))) == 1


def test_the_readmes_before_and_after():
    befores = [Document(html).content() for html in examples("html").values()]
    afters = re.findall(r"^````markdown\n(.*?)\n````$", DOCS[ROOT / "README.md"], re.DOTALL | re.MULTILINE)
    assert befores == afters and len(afters) == 2


def test_every_setting_and_argument_is_documented_and_no_other():
    settings = {PREFIX + name.upper() for name in Options.__struct_fields__}
    reference = DOCS[ROOT / "docs/reference/settings.md"]
    assert set(re.findall(rf"{PREFIX}[A-Z_]+", reference)) == settings
    assert set(re.findall(rf"{PREFIX}[A-Z_]+", "".join(DOCS.values()))) == settings
    assert all(f"`{name}`" in reference for name in SiteSpider.arguments + PagesSpider.arguments)


def test_links_between_the_docs_hold():
    for path, text in (DOCS | {ROOT / "CONTRIBUTING.md": (ROOT / "CONTRIBUTING.md").read_text("utf-8")}).items():
        for target, anchor in re.findall(r"\]\(([\w./-]+\.(?:md|svg))(?:#([\w-]+))?\)", text):
            headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text("utf-8"), re.MULTILINE)
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
