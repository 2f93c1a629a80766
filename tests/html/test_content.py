"""Main content, on model-written pages of the kinds that sites have."""

import pytest
import turbohtml

from ripperoni_scrapy import Choice, Document
from ripperoni_scrapy.html.explain import explain

SENTENCES = {
    "en": "The harbour board met on Tuesday, and agreed that the old pier will be rebuilt before the winter storms.",
    "de": "Der Hafenrat hat am Dienstag beschlossen, dass die alte Mole vor den Winterstürmen erneuert wird.",
    "ja": "港の委員会は火曜日に会合を開き、冬の嵐が来る前に古い桟橋を建て直すことで合意した。",
}


def prose(name, count=1, language="en"):
    return "".join(f"<p>{name}{number} {SENTENCES[language] * 3}</p>" for number in range(count))


def links(name, count):
    return (
        "<ul>"
        + "".join(f'<li><a href="/{name}/{number}">{name} {number}</a></li>' for number in range(count))
        + "</ul>"
    )


def site_page(main):
    return f"""<html><head><title>New pier | Daily</title><meta property="og:site_name" content="Daily"></head><body>
    <div class="cookie-banner">We use cookies to improve your experience. <button>Accept</button></div>
    <header class="site-header"><a class="logo" href="/">Daily</a><nav>{links("Menu", 12)}</nav></header>
    <div class="wrap"><div class="content">{main}</div>
    <div class="sidebar"><div class="widget"><h3>Popular posts</h3>{links("Popular", 8)}</div></div></div>
    <div class="site-footer"><p>Copyright 2024 Daily. All rights reserved.</p>{links("Legal", 5)}</div></body></html>"""


def assert_no_boilerplate(markdown):
    assert not [word for word in ("cookies", "Menu", "Popular", "Copyright", "Legal") if word in markdown]


@pytest.mark.parametrize("extractor", ["auto", "trafilatura"])
@pytest.mark.parametrize("language", SENTENCES)
def test_an_article_comes_through_whole(language, extractor):
    middle = """<h2>Costs</h2><table><tr><th>Part<th>Sum<tr><td><a href=/d>Deck</a><td>4</table><p>Short.</p>
    <div class=highlight><pre>x = 1</pre></div><figure><img src=/p.jpg alt=Pier><figcaption>Today</figcaption></figure>
    <p>As planned.<sup><a href="#fn1">1</a></sup></p>"""
    html = site_page(
        f"<h1>New pier</h1><div class=entry>{prose('A', 3, language)}{middle}{prose('B', 3, language)}</div>"
    )
    markdown = Document(html.replace("</body>", "<ol><li id=fn1>See the minutes.</ol>"), extractor=extractor).content()

    assert markdown.startswith("# New pier\n")
    for part in (
        "A0",
        "B2",
        "## Costs",
        "| [Deck](/d) | 4 |",
        "Short.",
        "```\nx = 1\n```",
        "![Pier]",
        "[^1]: See the minutes.",
    ):
        assert part in markdown
    assert_no_boilerplate(markdown)


def test_a_forum_keeps_every_post():
    bodies = [
        prose("Post", 1),
        "<p>Post1 Thanks, that fixed it for me too!</p>",
        *(prose(f"Post{n}x") for n in range(2, 6)),
    ]
    posts = "".join(
        f'<div class="post"><div class="author"><a href=/u>user</a></div><div class="post-body">{body}</div></div>'
        for body in bodies
    )
    markdown = Document(
        site_page(f'<h1>New pier</h1><div class="thread">{posts}</div>'), "https://example.com/forum/t/1"
    ).content()
    assert all(f"Post{number}" in markdown for number in range(6))
    assert_no_boilerplate(markdown)


def test_a_listing_keeps_its_cards():
    card = '<div class="product-card"><h3><a href=/p/{0}>Oak chair {0}.</a></h3><p>Solid oak, oiled by hand.</p><span class=price>${0}9</span></div>'
    cards = "".join(map(card.format, range(16)))
    markdown = Document(
        site_page(f'<h1>Chairs</h1><div class="product-grid">{cards}</div>'), "https://example.com/collections/chairs"
    ).content()
    assert all(f"Oak chair {number}." in markdown for number in range(16))
    assert_no_boilerplate(markdown)


def test_a_declared_container_is_trusted():
    page = Document(site_page(f'<div class="body" role="main"><h1>Index</h1>{links("Chapter", 3)}<h2>See</h2></div>'))
    assert page.content() == "# Index\n\n" + "".join(f"- [Chapter {n}](/Chapter/{n})\n" for n in range(3)) + "\n## See"
    assert page.converted.method == "declared"


def test_a_dokuwiki_page_loses_its_label_and_its_stamp():
    page = '<div class="pageId">pier</div><div class="page"><h1>Pier</h1><p>Short.</p></div><div>pier.txt</div>'
    assert Document(f'<div id="dokuwiki__content"><div class="pad">{page}</div></div>').content() == "# Pier\n\nShort."


def test_a_plain_document_keeps_all_but_its_boilerplate():
    html = f'<div class="navbar">{links("Menu", 4)}</div><h1>Index</h1>{links("Chapter", 300)}<h2 id="cookies">Jar</h2><div id=footer>Copyright</div>'
    markdown = Document(html).content()
    assert (markdown.count("- [Chapter"), markdown.endswith("## Jar")) == (300, True)
    assert_no_boilerplate(markdown)


def test_keep_and_drop_overrule_the_extractor():
    html = site_page(f"<h1>New pier</h1>{prose('A', 4)}<p class=plug>{SENTENCES['de']}</p>{prose('B', 2)}")
    assert "Hafenrat" in Document(html).content()
    markdown = Document(html, keep=".widget h3", drop=[".plug"]).content()
    assert markdown.endswith("### Popular posts")
    assert "Hafenrat" not in markdown


def without_paragraphs(tree):
    return Choice(tree.select("p"), "mine", 0.5)


def test_an_extractor_of_ones_own():
    converted = Document("<h1>a</h1><p>b</p>", extractor=f"{__name__}.without_paragraphs").converted
    assert converted[:3] == ("# a", "mine", 0.5)


def test_the_explanation_is_inert_and_names_working_selectors():
    html = site_page(
        f"<h1>New pier</h1>{prose('A', 4)}<p onclick=x()>&lt;script&gt; <img src=//a.b/c></p><script>x()</script>"
    )
    view, original = turbohtml.parse(explain(Document(html))), turbohtml.parse(html)
    assert not view.select("script, img, a, link, iframe, [onclick]")
    assert "New pier" in view.select_one(".kept").text
    assert "cookies" in view.select_one(".dropped").text
    assert all(original.select(selector.text) for selector in view.select("p code"))


LINKED_TABLE = "<table><tr><th>Part<th>Sum<tr><td><a href=/q>quince</a><td>4</table>"
AUTHORED = {
    "table": f"<div class=css-9x><div class=scroll>{LINKED_TABLE}</div></div>",
    "code": "<section class=widget><div><pre>make quince</pre></div></section>",
    "figure": "<div class=x1><figure><img src=/quince.jpg><figcaption>In May.</figcaption></figure></div>",
    "image with a credit": "<div class=media><div><img src=/quince.jpg></div><p class=credit>© Orchard</p></div>",
    "details": "<details><summary>Why?</summary><p>A quince bruises.</p></details>",
    "download": "<div class=button-row><a class=button href=/quince.pdf>Handbook</a></div>",
    "side note": "<aside class=box><h3>Tip</h3><p>Pick a quince late.</p></aside>",
    "a link of its own": "<p><a href=https://other.example/quince>The survey</a></p>",
}
INSERTS = {
    "related links": f"<div class=x2><h3>More stories</h3>{links('quince', 4)}</div>",
    "read more": "<p><b>Read more:</b> <a href=/quince>The pier that the storm took</a></p>",
    "share bar": "<div class=ShareBar><span>Pass the quince on</span><a href=/s>Mail</a></div>",
    "advert": "<div class=ad-slot><p>Buy quince jam today.</p></div>",
    "sign-up": "<div class=x3><p>A quince a week.</p><form><input type=email></form></div>",
    "table of contents": "<nav><ol><li><a href=#a>quince</a><li><a href=#b>Costs</a></ol></nav>",
}


def article(middle="", end="", after=""):
    body = f"<div class=entry-content>{prose('A', 3)}{middle}{prose('B', 3)}{end}</div>"
    return site_page(f"<article><h1>New pier</h1>{body}</article>{after}")


@pytest.mark.parametrize("name", AUTHORED)
def test_what_the_author_put_between_paragraphs_stays(name):
    page = Document(article(AUTHORED[name]))
    assert (page.converted.method, "quince" in page.content()) == ("model", True)


@pytest.mark.parametrize("name", ["table", "code", "figure", "details", "download"])
def test_a_text_may_end_with_an_exhibit(name):
    assert "quince" in Document(article(end=AUTHORED[name])).content()


@pytest.mark.parametrize("name", INSERTS)
def test_what_the_site_put_between_paragraphs_goes(name):
    markdown = Document(article(INSERTS[name])).content()
    assert "quince" not in markdown
    assert "A2" in markdown and "B0" in markdown


def test_comments_under_an_article_are_left_out_whole():
    comments = "".join(f"<li><div class=says>{prose('Reader', count)}</div>" for count in (1, 4, 1))
    markdown = Document(article(after=f"<div id=comments><h2>3 replies</h2><ol>{comments}</ol></div>")).content()
    assert "B2" in markdown and "Reader" not in markdown


def manual_page(theme=""):
    entries = "".join(f"<section><h3>vent{n}()</h3><div class=sig><a href=/t>Lid</a></div></section>" for n in range(9))
    return f"<head><title>Kiln</title></head>{theme}<main><h1>Kiln</h1>{prose('A', 4)}{entries}</main>"


@pytest.mark.parametrize(
    "tag",
    [
        '<meta property="og:title" content="Kiln">',
        '<meta property="og:type" content="product">',
        '<meta name="generator" content="DocBook XSL">',
        '<meta name="description" content="B0 The harbour board met on Tuesday, and agreed that the old pier">',
        '<link rel="alternate" type="application/rss+xml" href="/feed">',
        '<script type="application/ld+json">{"@type": "NewsArticle"}</script>',
    ],
)
def test_no_tag_in_the_head_changes_what_is_kept(tag):
    for html in (article(), manual_page()):
        assert Document(html.replace("</head>", f"{tag}</head>")).converted[:3] == Document(html).converted[:3]


def test_a_manual_in_a_publishers_theme_keeps_every_entry():
    markdown = Document(manual_page(f"<div class=social-links>{links('Menu', 3)}</div>")).content()
    assert (markdown.count("### vent"), markdown.count("[Lid]")) == (9, 9)
    assert_no_boilerplate(markdown)


@pytest.mark.parametrize("extractor", ["auto", "trafilatura"])
def test_confidence_is_high_for_a_clear_page_and_low_for_a_bare_one(extractor):
    for html in (article(), manual_page(), f"<div class=body role=main>{prose('A', 3)}</div>"):
        assert Document(html, extractor=extractor).converted.confidence > 0.8
    assert (
        Document("<nav><a href=/>Home</a></nav><main><p>Hello</main>", extractor=extractor).converted.confidence < 0.6
    )


@pytest.mark.parametrize("container", ["<main>{}</main>", "<div class=body role=main>{}</div>"])
def test_a_container_that_misses_the_text_is_doubtful(container):
    assert Document(container.format(prose("A")) + f"<div>{prose('B', 6)}</div>").converted.confidence < 0.6


@pytest.mark.parametrize(
    "sentence",
    [
        "Send your papers before the end of the month, with two photographs.",
        "Send your papers before the end of the month!",
        "Have you sent your papers, with two photographs?",
        "Mark the envelope “For the board.”",
        "请在月底之前寄出申请材料！",
    ],
)
def test_a_short_form_goes_unless_it_has_a_sentence_of_its_own(sentence):
    search = "<form><p>Search this site <input></p></form>"
    assert (
        Document(f"<h1>Apply</h1>{search}<form><p>{sentence}</p><input></form>").content() == f"# Apply\n\n{sentence}"
    )


def test_a_description_between_the_title_and_the_only_article_stays():
    entries = "<h2>start()</h2>" + "<p>It starts the transport, and returns its process once that is ready.</p>" * 20
    html = f"<h1>tcp</h1><section><p>This is the transport over TCP.</p></section><article>{entries}</article>"
    assert Document(html).content().startswith("# tcp\n\nThis is the transport over TCP.\n\n## start()")


def test_a_class_for_each_entry_does_not_keep_a_reference_page_from_being_plain():
    rows = "".join(f'<tr class="item:{number:032x}"><td><a href="#m{number}">get{number}</a>' for number in range(200))
    document = Document(f"<h1>Matrix</h1><p>It is a dense matrix.</p><table>{rows}</table>", "https://example.com/m")
    assert document.converted.method == "plain" and document.content().count("[get") == 200


def test_a_diagram_in_an_article_leaves_its_labels_and_a_logo_does_not():
    drawing = "<svg><text>{}</text><text>{}</text></svg>".format
    prose = "<p>A starter goes through the same stages each day, and each of them has a smell of its own.</p>"
    html = (
        f"<header class=site-header><a href=/>{drawing('Daily', 'Bread')}</a></header><div class=share></div>"
        f"<article><h1>Stages</h1>{prose * 3}<figure>{drawing('Feed', 'Peak')}</figure>{prose * 3}</article>"
    )
    markdown = Document(html, "https://example.com/stages").content()
    assert "\n\nFeed · Peak\n\n" in markdown and "Daily" not in markdown
