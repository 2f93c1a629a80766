import random
import re
from pathlib import PurePosixPath

import pytest

from ripperoni_scrapy.store.layout import stem_for
from ripperoni_scrapy.urls import page_url


@pytest.mark.parametrize(
    ("url", "stem"),
    [
        ("https://example.com/wiki/Goblin", "wiki/Goblin"),
        ("https://www.example.com/guide/intro.html", "guide/intro"),
        ("https://example.com/guide/", "guide/index"),
        ("https://example.com/%E6%97%A5%E6%9C%AC/हिन्दी", "日本/हिन्दी"),
        ("https://example.com/find.php?q=red+hat&page=2", "find@q=red-hat,page=2"),
        ("https://example.com/app/#/guide/setup", "app/guide/setup"),
        ("https://example.com/a.md/NUL.txt", "a.md_/NUL_.txt"),
        ("https://example.com/.ripperoni/..%2F..%2Fx", "_ripperoni/_.-..-x"),
        ("https://other.org:8080/a", "other.org_8080/a"),
    ],
)
def test_names(url, stem):
    assert stem_for(url, "example.com") == stem


def test_any_url_gives_a_portable_path_inside_the_folder():
    parts = [
        "/",
        "/",
        "..",
        ".",
        "%2F",
        "%5C",
        "%00",
        "%0A",
        "con",
        "AUX.x",
        " ",
        ":",
        "*",
        "?",
        "é",
        "語" * 40,
        "a" * 90,
        "#/",
        "%FF",
        ".md",
    ]
    generator = random.Random(1)
    for _ in range(3000):
        url = page_url("https://example.com/" + "".join(generator.choices(parts, k=generator.randint(1, 14))))
        assert page_url(url) == url
        path = stem_for(url, "example.com") + ".json"
        assert len(path) <= 190
        assert not PurePosixPath(path).is_absolute()
        for name in path.split("/"):
            assert re.fullmatch(r'[^.\x00-\x20<>:"\\|?*]([^\x00-\x20<>:"\\|?*]*[^. ])?', name), url
            assert len(name.encode()) < 128
            assert not re.fullmatch(r"(con|aux)(\..*)?", name, re.IGNORECASE)
