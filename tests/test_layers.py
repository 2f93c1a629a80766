import subprocess
import sys

IMPORT_ALL = """
import importlib, pkgutil, sys

for layer in ("document", "store", "exports", "convert"):
    package = importlib.import_module(f"ripperoni_scrapy.{layer}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith(".worker"):
            importlib.import_module(module.name)
print(sorted({"scrapy", "twisted"} & set(sys.modules)))
"""


def test_the_core_imports_no_scrapy():
    assert subprocess.check_output([sys.executable, "-c", IMPORT_ALL], text=True) == "[]\n"
