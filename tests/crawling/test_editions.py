"""A manual's other versions and languages are saved, but do not answer for the start page's."""

import pytest

from ripperoni_scrapy import Document, Mirror
from ripperoni_scrapy.classify.editions import Edition, other_editions

EDITIONS = {
    "/docs/": ("2.0", "en"),
    "/docs/1.0/": ("1.0", "en"),
    "/docs/next/": ("next", "en"),
    "/fr/docs/": ("2.0", "fr"),
}
NAMES = ["", "ports", *(f"topic{letter}" for letter in "abcdefghijklmnopqrst")]


@pytest.fixture
def manual(site):
    switcher = "".join(f'<a href="{folder}">{folder}</a> ' for folder in EDITIONS)
    site.pages["/"] = f'<html lang="en"><title>Kiln</title><nav>{switcher}</nav><h1>Kiln</h1><p>A queue for jobs.</p>'
    for folder, (version, language) in EDITIONS.items():
        menu = "".join(f'<a href="{folder}{name}">{name}</a> ' for name in NAMES)
        for name in NAMES:
            site.pages[folder + name] = (
                f'<html lang="{language}"><meta name="docsearch:version" content="{version}"><title>About {name}</title>'
                f"<nav>{switcher}{menu}</nav><main><h1>About {name}</h1><p>All on {name} in {version} {language}.</p></main>"
            )
    return site


def test_search_and_llms_txt_keep_to_the_main_edition(manual, crawl):
    assert f"{3 * len(NAMES)} of other versions or languages" in crawl(manual.url, LLMS_TXT=1).log
    assert crawl.record("docs/1.0/ports.json")["metadata"]["version"] == "1.0"
    assert crawl.read("llms.txt").count("ports.md") == crawl.read("llms-full.txt").count("All on ports") == 1

    def paths(**filters):
        return sorted(hit.path for hit in Mirror(crawl.task).search("ports", **filters))

    assert paths() == ["docs/ports.md"]
    assert paths(edition="v1.0") == paths(under="docs/1.0/") == ["docs/1.0/ports.md"]
    assert paths(language="fr-FR") == ["fr/docs/ports.md"]
    assert len(paths(edition="all", language="all")) == len(EDITIONS)
    assert "docs/next/ports.md" in crawl.cli("search", crawl.task, "ports", "--edition", "next").stdout


def test_only_the_start_s_edition_is_crawled_on_request(manual, crawl):
    crawl(f"{manual.url}/docs/", scope="/", EDITIONS="start")
    assert {path for path in crawl.files() if "ports" in path} == {"docs/ports.md"}
    assert not [hit for hit in manual.hits if hit.path == "/docs/1.0/ports"]


def test_narrowing_a_task_to_one_edition_retires_the_others(manual, crawl):
    crawl(f"{manual.url}/docs/", scope="/")
    crawl(f"{manual.url}/docs/", scope="/", EDITIONS="start")
    assert [page.path for page in Mirror(crawl.task).pages() if "ports" in page.path] == ["docs/ports.md"]


@pytest.mark.parametrize(
    "pages",
    [
        [("/", "", "en"), ("/blog/bonjour", "", "fr")],
        [("/", "", "en"), ("/gb/offers", "", "en-GB")],
        [("/kiln/3.0/", "3.0", "en"), ("/glazer/1.2/start", "1.2", "en")],
    ],
    ids=["a post in another language", "a region", "another product"],
)
def test_pages_that_only_differ_are_no_other_edition(pages):
    editions = [Edition(f"https://example.com{path}", *declared) for path, *declared in pages]
    assert other_editions(editions, [editions[0].url]) == set()


@pytest.mark.parametrize(
    "html",
    [
        '<select id="version-picker"><option>4.3</option><option selected>4.2 (LTS)</option></select>',
        '<div class="page-versions"><button>Version: 4.2</button><a href="/4.3/">4.3</a></div>',
        "<title>Ports — Kiln 4.2 documentation</title>",
    ],
)
def test_a_version_is_read_from_the_switcher_or_the_title(html):
    assert Document(f"{html}<p>Text.</p>", "https://example.com/4.2/ports").metadata()["version"] == "4.2"
