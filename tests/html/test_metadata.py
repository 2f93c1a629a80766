import json
import subprocess
import sys

import pytest
import yaml

from ripperoni_scrapy import Document
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.html import document as document_module
from ripperoni_scrapy.html.written_dates import read_date
from ripperoni_scrapy.store.files import front_matter, split_front_matter

PROSE = "<p>" + "Heat the kiln slowly, for clay that is still wet will burst when the water in it boils. " * 3 + "</p>"


def read(under="", *, head="", above="", foot="", outside="", url="https://example.com/firing", language="en"):
    article = f"<article>{above}<h1>Firing a kiln</h1>{under}{PROSE * 4}{foot}</article>"
    return Document(f"<html lang={language}><head>{head}</head><body><main>{article}</main>{outside}", url).metadata()


def json_ld(**entity):
    return f"<script type=application/ld+json>{json.dumps({'@type': 'Article'} | entity)}</script>"


def dates_of(metadata):
    return metadata.get("published"), metadata.get("modified")


def test_metadata_is_declared_or_absent():
    graph = [
        {"@type": "NewsArticle", "author": {"@id": "#a"}, "datePublished": "2024-03-05T10:00Z"},
        {"@id": "#a", "name": "Staff"},
    ]
    html = f"""<html lang=de><title>T | Site</title><meta property=og:title content=T><link rel=canonical href=/c>
        <script type=application/ld+json>{json.dumps({"@graph": graph})}</script>
        <script type=application/ld+json>{{</script>"""
    expected = {
        "title": "T",
        "author": "Staff",
        "published": "2024-03-05",
        "language": "de",
        "canonical": "https://example.com/c",
    }
    assert Document(html, "https://example.com/x").metadata() == expected | {"json_ld": [{"@graph": graph}]}
    assert Document("<article><p>It opened on 3 May 2019.</p></article><footer>© 2021</footer>").metadata() == {}


def test_an_articles_byline_is_read():
    html = "<article><h1>T</h1><p class=byline>By <a rel=author>Kiln Desk</a></p>"
    html += '<time datetime="2023-07-09">July 9</time></article>'
    assert Document(html).metadata() == {"title": "T", "author": "Kiln Desk", "published": "2023-07-09"}


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Cones | Clay Works</title>", "Cones"),
        ("<title>Cones - a primer</title>", "Cones - a primer"),
        ("<title>Clay Works - Cones</title><meta property=og:site_name content='Clay Works'>", "Cones"),
        ("<title>Cones - Clay Works - Pots for all</title><meta property=og:site_name content='Clay Works'>", "Cones"),
        (
            "<title>Cones — Manual 2</title><h1><a href=../index.html>Manual 2</a></h1><h1>Cones<a href=#c>¶</a></h1>",
            "Cones",
        ),
        ("<meta property=og:title content=Manual><title>Cones — Manual</title><h1>Cones</h1>", "Cones"),
        ("<meta property=og:title content=Manual><title>Firing cones</title>", "Firing cones"),
        (
            "<title>fire in kiln - Rust</title><h1>Function <a href=../index.html>kiln</a>::fire</h1>",
            "Function kiln::fire",
        ),
        ("<title>Fen Wiki</title><h1>Main Page</h1>", "Main Page"),
        ("<meta property=og:title content='Kiln repair'><h1>Feel the heat</h1>", "Kiln repair"),
        ("<title>cones - Rust</title><h1>Crate cones <button>Copy path</button></h1>", "Crate cones"),
        ("<title>Clay: Cones</title><div class=headertitle><div class=title>Cones</div></div><h1>Links</h1>", "Cones"),
    ],
)
def test_title(html, title):
    assert Document(html + PROSE).metadata()["title"] == title


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("<p>By Field Office</p>", "Field Office"),
        ("<p>Von Field Office | 3. März 2021</p>", "Field Office"),
        ("<p>Written by</p><p>Field Office</p>", "Field Office"),
        ("<p>By Field Office, Senior Editor</p>", "Field Office"),
        ("<p>By Field Office and Kiln Desk on May 3, 2021</p>", "Field Office, Kiln Desk"),
        ("<div class=author><a href=/f>Follow</a> <span>Field Office</span></div>", "Field Office"),
        ("<div class=byline>Field Office Subscribe</div>", "Field Office"),
        ("<div class=byline>By <b>Field Office</b><span>Glaze Correspondent</span></div>", "Field Office"),
        ("<p itemprop=author itemscope><meta itemprop=name content='Field Office'></p>", "Field Office"),
        ("<div class=author><a href=/f>Follow</a></div>", None),
        ("<p>By firing twice you save glaze</p>", None),
        ("<p>By Monday, the kiln is cold.</p>", None),
        ("<h2>By Default</h2>", None),
        ("<figure><figcaption>By Field Office</figcaption></figure>", None),
    ],
)
def test_byline(byline, author):
    assert read(byline).get("author") == author


@pytest.mark.parametrize(
    ("head", "author"),
    [
        (json_ld(author={"givenName": "Field", "familyName": "Office"}), "Field Office"),
        (json_ld(author=[{"name": "Field Office | Pots for all"}, "By Kiln Desk"]), "Field Office, Kiln Desk"),
        (json_ld(author="Department for Clay"), "Department for Clay"),
        (json_ld(author="Studio 54"), "Studio 54"),
        (json_ld(author="Clay & Sons"), "Clay & Sons"),
        (
            "<meta name=citation_author content='Office, F.'><meta name=citation_author content='Desk, KD'>",
            "Office, F.; Desk, KD",
        ),
        ("<meta property=article:author content=https://example.com/staff>", None),
    ],
)
def test_declared_author(head, author):
    assert read(head=head).get("author") == author


@pytest.mark.parametrize("place", ["above", "under", "foot"])
@pytest.mark.parametrize(
    ("markup", "dates"),
    [
        ("<div class=wp-block-post-date><time datetime=2021-05-03T09:00Z>Monday</time></div>", ("2021-05-03", None)),
        ("<time class='entry-date published updated' datetime=2021-05-03></time>", ("2021-05-03", None)),
        (
            "<time class='entry-date published' datetime=2021-05-03></time><time class=updated datetime=2022-01-09></time>",
            ("2021-05-03", "2022-01-09"),
        ),
        ("<meta itemprop=datePublished content=2021-05-03>", ("2021-05-03", None)),
        ("<p>Posted on May 3, 2021</p>", ("2021-05-03", None)),
        ("<p>Last updated on 9 January 2022</p>", (None, "2022-01-09")),
    ],
)
def test_dates_around_the_text(place, markup, dates):
    assert dates_of(read(**{place: markup})) == dates


@pytest.mark.parametrize(
    "note",
    [
        "<footer><ul><li id=footer-info-lastmod>This page was last edited on 9 January 2022, at 10:00.</ul></footer>",
        "<div class=docInfo>kiln.txt · Last modified: 2022/01/09 10:00 by admin</div>",
        "<div class=footer>© 2001-2023.<br>Last updated on Jan 09, 2022.<br>Made with clay.</div>",
    ],
)
def test_last_edited(note):
    assert dates_of(read(outside=note)) == (None, "2022-01-09")


@pytest.mark.parametrize(
    ("text", "language", "day"),
    [
        *(
            (text, "", "2021-03-04")
            for text in ("March 4th, 2021", "4. März 2021", "4 de marzo de 2021", "4 марта 2021")
        ),
        *((text, "", "2021-03-04") for text in ("2021年3月4日", "Thu, 04 Mar 2021 10:00:00 GMT", "20210304")),
        ("1er août 2021", "", "2021-08-01"),
        ("03/04/2021", "", None),
        ("03/04/2021", "en", None),
        ("03/04/2021", "en-US", "2021-03-04"),
        ("03/04/2021", "en-GB", "2021-04-03"),
        ("03.04.2021", "de", "2021-04-03"),
        ("23/04/2021", "", "2021-04-23"),
        *((text, "en", None) for text in ("2021-02-30", "© 2021", "March 2021", "March 4", "yesterday")),
    ],
)
def test_written_dates(text, language, day):
    assert read_date(text, language) == day


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("2021/05/03/firing/", "2021-05-03"),
        ("2021-05-03-firing", "2021-05-03"),
        ("2021/05/03/", None),
        ("2021/05/x", None),
    ],
)
def test_date_in_the_address(path, day):
    assert read(url=f"https://example.com/{path}").get("published") == day


@pytest.mark.parametrize("place", ["above", "under", "foot", "outside"])
@pytest.mark.parametrize(
    "box",
    [
        "<aside>{}</aside>",
        "<div class=sidebar>{}</div>",
        "<ol class=comment-list><li>{}</ol>",
        "<article><h2><a href=/glaze>Glazes</a></h2>{}</article>",
    ],
)
def test_nothing_is_taken_from_other_parts(place, box):
    signed = "By <a rel=author href=/a>Field Office</a> <time class=published datetime=2021-05-03>May 3</time>"
    signed += "<p class=last-updated>Last updated 9 January 2022</p><a rel=tag href=/tag/glaze>glaze</a>"
    assert read(**{place: box.format(signed)}) == read()


@pytest.mark.parametrize(
    "stray",
    [
        {"above": "<p class=clock>4 May 2021</p>"},
        {"under": "<p>Today is 4 May 2021</p>"},
        {"under": "<p>Generated 2021-05-04 10:15:02</p>"},
        {"under": "<p>We opened on 4 May 2021.</p>"},
        {"under": "<p>The kiln was updated on 4 May 2021 after a fire.</p>"},
        {"under": "<table><tr><td>Bisque<td>4 May 2021</table>"},
        {"outside": "<footer><time datetime=2021-05-04>4 May</time> © 2021</footer>"},
    ],
)
def test_other_dates_are_not_the_pages(stray):
    assert read(**stray) == read()


def test_the_byline_outranks_dates_that_each_save_renews():
    saved = json_ld(datePublished="2023-02-01", dateModified="2023-02-01")
    assert dates_of(read("<p>May 3, 2021</p>", head=saved)) == ("2021-05-03", "2023-02-01")
    assert dates_of(read("<p>May 3, 2021</p>", head=json_ld(datePublished="2023-02-01"))) == ("2023-02-01", None)


@pytest.mark.parametrize(
    "block",
    ['//<![CDATA[\n{"name": "a\tb"}\n//]]>', '{"name": "a\nb"};', "{&quot;name&quot;: &quot;a b&quot;}"],
)
def test_json_ld_as_templates_spoil_it(block):
    assert read(head=f"<script type=application/ld+json>{block}</script>")["json_ld"] == [{"name": "a b"}]


def test_tags():
    head = "<meta property=article:tag content=Clay>" + json_ld(keywords="clay, cones", articleSection=["Guides"])
    foot = (
        "<a rel='category tag' href=/c>Uncategorized</a><a rel=tag href=/t>#heat</a><p class=tagcloud><a rel=tag>x</a>"
    )
    assert read(head=head, foot=foot)["tags"] == ["Clay", "Guides", "cones", "heat"]
    categories = "<div id=mw-normal-catlinks><a href=/all>Categories</a>: <ul><li><a href=/k>Kilns, gas</a></ul></div>"
    assert read(outside=categories)["tags"] == ["Kilns, gas"]


def test_front_matter_holds_any_tags():
    tags = ["a: b", '"]', "x\u2028y"]
    above, below = split_front_matter(front_matter("u", Page(markdown="", metadata={"tags": tags})) + "text")
    assert (yaml.safe_load(above.strip("-\n"))["tags"], below) == (tags, "text")


def test_content_is_chosen_once(monkeypatch):
    calls, choose = [], document_module.choose_content
    monkeypatch.setattr(document_module, "choose_content", lambda *arguments: calls.append(1) or choose(*arguments))
    page = Document(f"<h1>Firing</h1>{PROSE}")
    assert page.metadata() == {"title": "Firing"} and page.content() and page.metadata() == {"title": "Firing"}
    assert len(calls) == 1


def test_a_byline_needs_no_trafilatura():
    code = "import sys, ripperoni_scrapy as r; r.Document('<article><h1>T</h1><p class=byline>By Kiln Desk').metadata()"
    assert subprocess.check_output([sys.executable, "-c", f"{code}; print('trafilatura' in sys.modules)"]) == b"False\n"
