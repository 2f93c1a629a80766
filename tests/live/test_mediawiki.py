import re
from xml.sax.saxutils import escape

import pytest

from tests.live.applications import MediaWiki
from tests.live.mirrors import changes_of, pages_of, prose, titles_of

LINKED = ["Apple", "Apple/Pruning", "Pear", "Quince", "Medlar", "Crème & cidre", "林檎", "Delete", "Log out", "History"]
ARTICLES = [*LINKED, "Orphan", "Talk:Apple"]
NOT_TO_REQUEST = re.compile(r"action=|oldid=|diff=|Special:(?!AllPages)")


def article(title):
    return f"{prose(title)}\n== Care ==\n{prose(title * 2)} See [[Apples]] and [[Unwritten]].\n[[Category:Fruit]]"


def dump(pages):
    def revision(month, text):
        return f"<revision><timestamp>2024-0{month}-01T00:00:00Z</timestamp><text>{escape(text)}</text></revision>"

    def page(title, texts):
        return f"<page><title>{escape(title)}</title>{''.join(map(revision, range(1, 9), texts, strict=False))}</page>"

    return f"<mediawiki>{''.join(map(page, pages, pages.values(), strict=False))}</mediawiki>"


@pytest.fixture(params=["/wiki/$1", "/index.php?title=$1"])
def wiki(request, tmp_path_factory):
    wiki = MediaWiki(tmp_path_factory.mktemp("wiki"), request.param)
    pages = {title: [f"Superseded. {prose(0)}", article(title)] for title in ARTICLES}
    wiki.maintain("importDump", stdin=dump(pages | {"Apples": ["#REDIRECT [[Apple]]"]}))
    wiki.write("Main Page", prose("home") + "".join(f"\n* [[{title}]]" for title in LINKED))
    wiki.maintain("runJobs")
    wiki.prefix = request.param.removesuffix("$1")[1:]
    with wiki.server:
        yield wiki


def test_a_wiki_is_mirrored_and_kept_current(wiki, crawl):
    start = f"{wiki.url}/{wiki.prefix}Main_Page"
    crawl(start)
    requests = wiki.take_requests()
    assert titles_of(crawl) == sorted(["Main Page", *ARTICLES])
    assert not any("Superseded" in page for page in pages_of(crawl))
    assert not list(filter(NOT_TO_REQUEST.search, requests))
    assert len(requests) <= 2 * len(ARTICLES)

    crawl(start)
    assert changes_of(crawl) == []

    wiki.write("Pear", article("Pear") + "\nPick it hard.")
    wiki.write("Sloe", article("Sloe"))
    wiki.maintain("deleteBatch", stdin="Medlar")
    wiki.maintain("runJobs")
    crawl(start)
    # The start page's link to the deleted page now leads to the form for writing it.
    expected = [("changed", "Main_Page"), ("changed", "Pear"), ("new", "Sloe"), ("removed", "Medlar")]
    assert changes_of(crawl) == [(outcome, wiki.prefix + title) for outcome, title in expected]
