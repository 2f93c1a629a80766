import json
import random
from xml.etree import ElementTree

import pytest

from ripperoni_scrapy import Document, PageTooLargeError, QueryError
from ripperoni_scrapy.html.markup import MAX_PAGE_SIZE

PAGE = """<!DOCTYPE html>
<title>Kiln</title>
<main>
<section id="firing"><h1>Firing
  the kiln<a class="headerlink" href="#firing">¶</a></h1>
<p>Heat it slowly, for clay that is still wet will burst when the water in it boils.
<h2 id="cones">Cones</h2>
  <pre><code class="language-sh">fire --cone 6
</code></pre>
<table>
<tr><td>Bisque<td
  data-cone="04">1060
  degrees
</table>
</section>
</main>
"""
XHTML = """<?xml version="1.0"?>
<!DOCTYPE html [ <!ENTITY secret SYSTEM "file:///etc/hostname"> ]>
<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head>
<body><div id="gap"/><h1>Caf&eacute;</h1><p><![CDATA[a < b]]> &secret;</p></body></html>"""


def spans(matches):
    return [(match.line, match.end_line) for match in matches]


def test_symbols():
    title, cones, code = Document(PAGE).symbols()
    assert (title.name, title.kind, title.level, title.anchor) == ("Firing the kiln", "heading", 1, "firing")
    assert (title.line, title.column, title.end_line, title.container) == (4, 22, 5, None)
    assert (cones.anchor, cones.container, cones.column, cones.end_column) == ("cones", "Firing the kiln", 1, 26)
    assert (code.name, code.kind, code.level, code.line, code.end_line) == ("sh", "module", None, 8, 9)
    assert code.container == "Firing the kiln > Cones"


def test_the_title_stands_in_when_there_are_no_headings():
    symbols = Document("<title>Only</title>\n<pre>x</pre>").symbols()
    assert [(symbol.name, symbol.level, symbol.line) for symbol in symbols] == [("Only", 1, 1), ("code", None, 2)]


def test_content_changes_no_structural_answer():
    used, fresh = Document(PAGE), Document(PAGE)
    assert used.content()
    assert (used.symbols(), used.deep_xml(), used.metadata()) == (fresh.symbols(), fresh.deep_xml(), fresh.metadata())


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("dialect", "pattern", "expected"),
    [
        ("xpath", "//tbody/tr", [(11, 13)]),
        ("xpath", "//tbody", [(11, 13)]),
        ("xpath", "//td/@data-cone", [(12, 12)]),
        ("xpath", "//td[2]/text()", [(12, 13)]),
        ("xpath", "count(//td)", [(None, None)]),
        ("css", "section > p", [(6, 6)]),
        ("jsonpath", "$..[?@.type == 'h2'].text", [(7, 7)]),
        ("regex", r"fire --cone \d\n```", [(8, 9)]),
        ("glob", "## C*", [(5, 5)]),
    ],
)
def test_matches_carry_their_lines(dialect, pattern, expected, newline):
    assert spans(Document(PAGE.replace("\n", newline)).query(dialect, pattern)) == expected


@pytest.mark.parametrize(
    ("dialect", "pattern"),
    [
        ("sql", "x"),
        ("xpath", "//["),
        ("xpath", "nope()"),
        ("xpath", "$x"),
        ("css", "a[["),
        ("regex", "("),
        ("jsonpath", "$[?"),
    ],
)
def test_a_bad_query_raises_one_type(dialect, pattern):
    with pytest.raises(QueryError, match=dialect):
        Document(PAGE).query(dialect, pattern)


def test_deep_json_invents_no_line():
    head, body = Document("<p class=a>one <b>two</b>\nthree").deep_json()["children"]
    assert (head["type"], head["line"], body["line"], body["end_line"]) == ("head", None, 1, 2)
    (paragraph,) = body["children"]
    assert paragraph["attrs"] == {"class": "a"}
    shown = [(node["type"], node["text"], node["line"]) for node in paragraph["children"]]
    assert shown == [("#text", "one ", 1), ("b", "two", 1), ("#text", "\nthree", 2)]


def test_deep_xml_is_well_formed_whatever_the_names():
    root = ElementTree.fromstring(Document('<o:p @click="a" :b=1 xmlns=u line=x 1=\x01>&lt;\x0b</o:p>').deep_xml())
    element = root.find("body")[0]
    assert (element.get("line"), element.get("{urn:ripperoni:source}line"), element.text) == ("x", "1", "<\ufffd")


def test_xhtml():
    page = Document(XHTML.encode())
    assert page.content() == "# Café\n\na < b \\&secret;"
    assert page.query("xpath", "count(//div/*)")[0].matched == 0
    assert [(symbol.line, symbol.column, symbol.end_column) for symbol in page.symbols()] == [(4, 22, 42)]


def test_validate_lists_what_the_parser_recovered_from():
    assert [(problem.code, problem.line) for problem in Document("\n<p a=1 a=2>").validate()] == [
        ("duplicate-attribute", 2)
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis", "euc-jp"])
def test_bytes_in_any_declared_encoding(encoding):
    html = f"<meta charset={encoding.removesuffix('-sig')}><h1>窯</h1><p>ゆっくり温める。</p>"
    assert Document(html.encode(encoding)).content() == Document(html).content() == "# 窯\n\nゆっくり温める。"


@pytest.mark.parametrize(
    ("html", "content"),
    [("", None), (" <script>x</script>", None), ("hi", "hi"), ("<form><label>Name</label></form>", "Name")],
)
def test_very_short_pages(html, content):
    assert Document(html).content() == content


@pytest.mark.parametrize("serializer", ["turbohtml", "markdownify"])
@pytest.mark.parametrize(
    "opening", ["<div>", "<b><i>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<h2><span>", "<x-y>"]
)
def test_5000_nested_elements_keep_their_text(opening, serializer):
    page = Document(f"{opening}w " * 5000 + "bottom", serializer=serializer, content="full")
    assert page.content().count("w") == 5000
    assert "<" not in page.content().replace("<br>", "")
    assert "bottom" in Document(opening * 5000 + "bottom").content()
    assert "bottom" in json.dumps(page.deep_json())
    assert "".join(ElementTree.fromstring(page.deep_xml()).itertext()).count("w") == 5000


def test_jsonpath_reaches_the_bottom_of_a_deep_page():
    assert Document("<div>" * 5000 + "bottom").query("jsonpath", "$..[?@.text == 'bottom']")


def test_a_20_mb_page_keeps_its_text():
    paragraph = "<p>" + "word " * 200 + "</p>\n"
    assert Document(f"<h1>Big</h1>{paragraph * 20_000}").content().count("word") == 4_000_000


@pytest.mark.parametrize("make", [lambda: "x" * (MAX_PAGE_SIZE + 1), lambda: "<b>" * 2_000_001])
def test_beyond_the_limits_is_refused(make):
    with pytest.raises(PageTooLargeError, match="limit"):
        Document(make())


def test_mangled_pages_never_raise():
    generator = random.Random(7)
    for _ in range(300):
        html = generator.choice([PAGE, XHTML])
        for _ in range(6):
            start, at = generator.randrange(len(html)), generator.randrange(len(html))
            html = html[:at] + html[start : start + generator.randrange(30)] + html[at + generator.randrange(10) :]
        page = Document(html, "https://example.com/")
        page.content(), page.metadata(), page.validate()
        ElementTree.fromstring(page.deep_xml())
        for match in page.query("xpath", "//* | //text()"):
            assert match.line is None or 1 <= match.line <= match.end_line <= html.count("\n") + 1


@pytest.mark.parametrize("serializer", ["turbohtml", "markdownify"])
def test_a_code_block_keeps_its_language_and_its_line(serializer):
    blocks = "".join(f'<pre><code class="language-{name}">int x;</code></pre>' for name in ("c++", "françois"))
    document = Document(f"<h1>Types</h1>{blocks}", serializer=serializer)
    assert document.content() == "# Types\n\n```c++\nint x;\n```\n\n```\nint x;\n```"
    assert list(document.converted.lines.values()) == [1, 3, 7]


def test_a_line_that_starts_with_a_colon_or_a_bar_is_escaped_only_where_it_could_make_a_table():
    html = "<p>:wq!</p><ul><li>| is a pipe</li></ul><p>a | b<br>:-- | --</p>"
    assert Document(html).content() == ":wq!\n\n- | is a pipe\n\na | b  \n\\:-- | --"


def test_a_comment_that_ends_a_list_is_no_hole():
    script, gap = '<script src="app.js"></script>', "<ul><li>One</li></ul>\n<!-- -->\n"
    assert Document(f"{script}{gap}<p>Two</p>").has_hole()
    assert not Document(f"{script}{gap}<ul><li>Two</li></ul>").has_hole()
    assert not Document(f"{gap}<p>Two</p>").has_hole()
