"""Each row imports only from the rows below it, and the core never brings in Scrapy."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from tests.crawler import ROOT

PACKAGE = "ripperoni_scrapy"
LAYERS = [
    ["cli"],
    ["api", "addon"],
    ["spiders", "middlewares", "scheduler"],
    ["pipelines"],
    ["run"],
    ["settings"],
    ["browser", "cluster", "items", "signals"],
    ["responses"],
    ["crawling"],
    ["mirror"],
    ["exports", "logs"],
    ["store"],
    ["startup"],
    ["convert"],
    ["options", "classify"],
    ["formats"],
    ["html", "gfm"],
    ["source", "urls", "errors", "hashes", "printable", "sentences", "meta", "media_types", "processes"],
]
HEIGHTS = {name: -row for row, names in enumerate(LAYERS) for name in names}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / PACKAGE).rglob("*.py")
    if path != ROOT / PACKAGE / "__init__.py"  # it only names what users import
}
IMPORT_CORE = """
import importlib, pkgutil, sys

for layer in ("html", "gfm", "formats", "classify", "convert", "store", "exports", "mirror"):
    package = importlib.import_module(f"ripperoni_scrapy.{layer}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith(".worker"):
            importlib.import_module(module.name)
import ripperoni_scrapy.crawling.site_walk
print(sorted({"scrapy", "twisted"} & set(sys.modules)))
"""


def imports_of(module):
    """Those inside functions and for type checking too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


GRAPH = {module: set(imports_of(module)) & MODULES.keys() for module in MODULES}


def test_imports_only_go_down():
    edges = {(module.split(".")[1], other.split(".")[1]) for module, others in GRAPH.items() for other in others}
    assert [(upper, lower) for upper, lower in edges if upper != lower and HEIGHTS[upper] <= HEIGHTS[lower]] == []


def test_no_modules_import_each_other():
    assert set(TopologicalSorter(GRAPH).static_order()) == MODULES.keys()


def test_the_core_and_the_walk_import_no_scrapy():
    assert subprocess.check_output([sys.executable, "-c", IMPORT_CORE], text=True) == "[]\n"
