"""A site's own Markdown converts as well as its HTML, and leads to the pages that nothing else does."""

import pytest

from ripperoni_scrapy import media_types
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from tests.server import Reply, page


def markdown(text):
    return Reply(text, type="text/markdown")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("::: code-group\n```sh [npm]\nnpm i\n```\n:::", "**npm**\n\n```sh\nnpm i\n```"),
        ('```py:line-numbers title="a.py" {4}\nx\n```', "**a.py**\n\n```py\nx\n```"),
        ("* \\[x] Done\n* \\[ ] Open", "- [x] Done\n- [ ] Open"),
        ("Soon\\[^1].\n\n\\[^1]: Or not.", "Soon[^1].\n\n[^1]: Or not."),
        ("Wait $t\\_{max}$ seconds.", "Wait $t_{max}$ seconds."),
        ("The class `\\[^a]` matches.", "The class `\\[^a]` matches."),
    ],
)
def test_the_dialects_of_generators_are_read(text, expected):
    assert (
        convert(Source("https://example.com/a.md", text, media_types.MARKDOWN), Options()).markdown == f"{expected}\n"
    )


def test_a_markdown_file_has_its_own_name_where_that_is_free(site, crawl):
    site.pages |= {"/": page("Home", "install.md"), "/install.md": markdown("# Install\n\nRun it.")}
    crawl(site.url)
    assert crawl.read("install.md") == "# Install\n\nRun it.\n"
    assert "2 unchanged" in crawl(site.url).log


def test_a_shell_is_read_through_its_markdown(site, crawl):
    alternate = '<link rel="alternate" type="text/markdown" href="/a.md">'
    site.pages |= {
        "/": page("Home", "a"),
        "/a": f'{alternate}<body><div id="root"></div><script src="/app.js"></script>',
    }
    site.pages |= {"/a.md": markdown("# Firing\n\nThen [cool it](/b)."), "/b": page("Cooling")}
    assert "playwright/" not in crawl(site.url, "-L", "INFO").log
    assert crawl.read("a.md").startswith("# Firing")
    assert crawl.record("b.json")["title"] == "Cooling"


def test_a_server_that_answers_with_markdown_is_crawled(site, crawl):
    site.pages |= {"/": markdown("# Home\n\n[A](/a)"), "/a": markdown("# A\n\n[B](/b)"), "/b": markdown("# B\n\nEnd.")}
    crawl(site.url)
    assert crawl.read("b.md") == "# B\n\nEnd.\n"


def test_pages_are_found_through_llms_txt_and_linked_sitemaps(site, crawl):
    def sitemap(path):
        return Reply(f"<urlset><url><loc>{site.url}{path}</loc></url></urlset>", type="application/xml")

    site.pages["/"] = '<link rel="sitemap" href="/map.xml">' + page("Home", "linked")
    site.pages |= {f"/{name}": page(name) for name in ("linked", "mapped", "indexed", "listed")}
    site.pages |= {"/map.xml": sitemap("/mapped"), "/sitemap-index.xml": sitemap("/indexed")}
    site.pages["/llms.txt"] = Reply("# Kiln\n- [A](/linked.md)\n- [B](/listed)\n- [C](/only.md)", type="text/plain")
    site.pages["/only.md"] = markdown("# Only\n\nNo web page has this.")
    crawl(site.url)
    assert set(crawl.files()) == {"index.md", "linked.md", "mapped.md", "indexed.md", "listed.md", "only.md"}
    assert "/linked.md" not in {hit.path for hit in site.hits}
