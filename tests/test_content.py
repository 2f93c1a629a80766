"""Main content, on model-written pages of the kinds that sites have."""

import pytest
import turbohtml

from ripperoni_scrapy import Choice, Document
from ripperoni_scrapy.document.explain import explain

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


def assert_no_furniture(markdown):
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
    assert_no_furniture(markdown)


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
    assert_no_furniture(markdown)


def test_a_listing_keeps_its_cards():
    card = '<div class="product-card"><h3><a href=/p/{0}>Oak chair {0}.</a></h3><p>Solid oak, oiled by hand.</p><span class=price>${0}9</span></div>'
    cards = "".join(map(card.format, range(16)))
    markdown = Document(
        site_page(f'<h1>Chairs</h1><div class="product-grid">{cards}</div>'), "https://example.com/collections/chairs"
    ).content()
    assert all(f"Oak chair {number}." in markdown for number in range(16))
    assert_no_furniture(markdown)


def test_a_declared_container_is_trusted():
    page = Document(site_page(f'<div class="body" role="main"><h1>Index</h1>{links("Chapter", 3)}<h2>See</h2></div>'))
    assert page.content() == "# Index\n\n" + "".join(f"- [Chapter {n}](/Chapter/{n})\n" for n in range(3)) + "\n## See"
    assert page.converted.method == "declared"


def test_a_plain_document_keeps_all_but_its_furniture():
    html = f'<div class="navbar">{links("Menu", 4)}</div><h1>Index</h1>{links("Chapter", 300)}<h2 id="cookies">Jar</h2><div id=footer>Copyright</div>'
    markdown = Document(html).content()
    assert (markdown.count("- [Chapter"), markdown.endswith("## Jar")) == (300, True)
    assert_no_furniture(markdown)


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
