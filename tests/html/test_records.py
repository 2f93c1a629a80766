"""Threads say who wrote what, products show their price, and what only resembles them is left as it is."""

import json
import random

import pytest
import turbohtml

from ripperoni_scrapy import Document
from ripperoni_scrapy.html.content.entries import keep_entries
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.records.ratings import is_rated, rating_in

SENTENCES = [
    "The pump hums for a minute and then stops, although the tank is still half full of water.",
    "Mine did the same until I cleaned the float, which had been stuck under a crust of lime.",
    "Check the fuse in the plug as well, because the motor draws a great deal when it starts.",
    "It was the float after all, and the pump has been running quietly ever since that evening.",
    "A strip of gauze over the inlet keeps the leaves out and costs next to nothing to replace.",
    "In winter I bring the whole thing indoors, since frost cracked the housing of my last one.",
]
ARTICLE = "".join(f"<p>{sentence} {SENTENCES[number - 1]}</p>" for number, sentence in enumerate(SENTENCES))
PEOPLE = ["ida", "Tom Reed", "m_okafor", "Zoë"]
FORUM = "https://example.com/forum/viewtopic.php?t=7"
ELSEWHERE = "https://example.com/garden/pump"

SHAPES = {
    "boxes": """<div class="post" id="p{n}"><div class="side"><a href="/member/{n}">{who}</a><p>Posts: 4{n}</p>
        <p>Joined: 5 May 2011</p></div><div class="main"><div class="when">{day} March 2024, 10:1{n}</div>
        <div class="text">{text}</div><div class="signature">Grow your own, says member {n}</div></div></div>""",
    "tables": """<table class="entry" id="p{n}"><tr><td class="left"><b class="username">{who}</b></td>
        <td class="right"><span class="small">Posted: 2024-03-0{day} 10:1{n}</span><div class="body">{text}</div></td>
        </tr></table>""",
    "articles": """<article id="p{n}"><header><a class="author" href="/u/{n}">{who}</a> commented
        <time datetime="2024-03-0{day}T10:00:00Z">3 years ago</time></header><div class="markup">{text}</div>
        <div class="raw hidden">{text}</div><div class="reactions"><button>Like</button></div></article>""",
}


def page(body, head=""):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("home", "shop", "news", "about"))
    return f"""<!doctype html><html lang="en"><head><title>Pump stops | Allotments</title>{head}</head><body>
        <nav><ul>{menu}</ul></nav>{body}<footer>© Allotments</footer></body></html>"""


def posts(shape, texts):
    return "".join(
        SHAPES[shape].format(n=number, who=PEOPLE[number % len(PEOPLE)], day=number + 1, text=text)
        for number, text in enumerate(texts)
    )


def thread(shape, texts, url=FORUM):
    return Document(page(f'<h1>Pump stops</h1><div class="list">{posts(shape, texts)}</div>'), url)


def paragraphs(count):
    return [f"<p>{sentence}</p>" for sentence in SENTENCES[:count]]


@pytest.mark.parametrize("url", [FORUM, ELSEWHERE])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_post_stands_once_under_its_author_and_date(shape, url):
    expected = [f"## {PEOPLE[number]} · 2024-03-0{number + 1}\n\n{SENTENCES[number]}" for number in range(4)]
    markdown = thread(shape, paragraphs(4), url).content().replace("\\_", "_")
    assert markdown == "\n\n".join(["# Pump stops", *expected])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fields_of_a_post_point_at_its_heading(shape):
    document = thread(shape, paragraphs(3))
    second = document.converted.posts[1]
    assert second == {"author": "Tom Reed", "published": "2024-03-02", "url": f"{FORUM}#p1", "markdown_line": 7}
    assert document.content().splitlines()[6] == "## Tom Reed · 2024-03-02"


def test_a_thread_has_the_author_and_date_of_its_first_post():
    metadata = thread("articles", paragraphs(3)).metadata()
    assert (metadata["title"], metadata["author"], metadata["published"][:10]) == ("Pump stops", "ida", "2024-03-01")


@pytest.mark.parametrize("seed", range(20))
def test_no_post_is_lost_however_short(seed):
    chance = random.Random(seed)
    texts = [chance.choice([*SENTENCES, "Thanks", "+1", "Same"]) for _ in range(chance.randint(2, 8))]
    texts = [f"{text} mark{number}." for number, text in enumerate([SENTENCES[0], *texts])]
    document = thread(chance.choice(list(SHAPES)), [f"<p>{text}</p>" for text in texts])
    assert [document.content().count(f"mark{number}.") for number in range(len(texts))] == [1] * len(texts)
    assert len(document.converted.posts) == len(texts)


def test_a_post_keeps_its_parts_with_its_headings_below_its_own():
    parts = "<h1>Steps</h1><blockquote>It hums.</blockquote><pre>pump --reset</pre><ul><li>Unplug it</li></ul>"
    markdown = thread("articles", [*paragraphs(2), parts]).content()
    assert markdown.endswith("### Steps\n\n> It hums.\n\n```\npump --reset\n```\n\n- Unplug it")


def test_the_accepted_answer_is_marked():
    html = posts("articles", paragraphs(3)).replace('<article id="p2"', '<article class="accepted-answer" id="p2"')
    document = Document(page(f"<h1>Pump stops</h1>{html}"), FORUM)
    assert [post.get("accepted") for post in document.converted.posts] == [None, None, True]
    assert "2024-03-03 · Accepted answer" in document.content()


def test_the_header_of_a_thread_is_no_post():
    header = """<div class="top"><div class="text"><h1>Pump stops after a minute, and I cannot see why</h1></div>
        <ul><li><a class="username" href="/u/0">ida</a></li><li><time>2024-03-01</time></li></ul></div>"""
    markdown = Document(page(f"{header}<div>{posts('articles', paragraphs(3))}</div>"), FORUM).content()
    assert markdown.startswith("# Pump stops after a minute")
    assert markdown.count("## ida") == 1


def test_a_question_without_replies_is_a_post():
    html = f'<h1>Pump stops</h1><div class="comment">{posts("articles", paragraphs(1))}</div>'
    assert Document(page(html), FORUM).content() == f"# Pump stops\n\n## ida · 2024-03-01\n\n{SENTENCES[0]}"


EVENT = """<article><span><a class="author" href="/u/9">Kim</a> added a label
    <time datetime="2024-03-09T10:00:00Z">3 years ago</time></span></article>"""


@pytest.mark.parametrize("count", [1, 2, 4])
def test_posts_are_found_among_a_tracker_s_events(count):
    html = posts("articles", paragraphs(count)).replace("</article>", f"</article>{EVENT}{EVENT}")
    url = "https://example.com/shed/pump/issues/7"
    document = Document(page(f'<h1>Pump stops</h1><div class="comment-list">{html}</div>'), url)
    assert [post["author"] for post in document.converted.posts] == PEOPLE[:count]
    assert [document.content().count(sentence) for sentence in SENTENCES[:count]] == [1] * count


def test_an_author_s_name_stays_text():
    html = posts("articles", paragraphs(3)).replace("Tom Reed", "*[x](y)*")
    assert "## \\*\\[x\\](y)\\* · 2024-03-02" in Document(page(html), FORUM).content()


BLOG = page(
    f"""<article class="entry"><h1>Pump stops</h1>{ARTICLE}</article>
    <section class="comments"><h2>Comments</h2>{posts("articles", ["<p>Well put, I had no idea.</p>"] * 3)}</section>"""
)


def test_comments_under_an_article_go_whole():
    document = Document(BLOG, ELSEWHERE)
    assert document.content().endswith(SENTENCES[4])
    assert document.converted.posts == []


def test_comments_are_kept_as_posts_on_request():
    document = Document(BLOG, ELSEWHERE, comments=True)
    assert document.content().endswith("### m_okafor · 2024-03-03\n\nWell put, I had no idea.")
    assert [post["author"] for post in document.converted.posts] == PEOPLE[:3]
    assert "author" not in document.metadata()


@pytest.mark.parametrize(
    "entry",
    [
        "<div class='event'><h2>Show {n}</h2><p><b>Leeds, England</b> <span>March {n}, 2024</span></p><p>{text}</p></div>",
        "<section class='release'><h2>Version 1.{n}</h2><p><b>Released</b> 2024-03-0{n}</p><p>{text}</p></section>",
        "<article class='teaser'><h2><a href='/news/{n}'>All about pump number {n}</a></h2>"
        "<a class='author' href='/author/{n}'>Writer {n}</a> <time>2024-03-0{n}</time><p>{text}</p></article>",
    ],
    ids=["events", "changelog", "teasers"],
)
def test_dated_entries_are_no_posts(entry):
    entries = "".join(entry.format(n=number, text=text) for number, text in enumerate(SENTENCES, 1))
    document = Document(page(f"<main><h1>Pump stops</h1>{entries}</main>"), ELSEWHERE)
    assert document.converted.posts == []
    assert all(sentence in document.content() for sentence in SENTENCES)


def card(number):
    return f"""<li class="card"><a href="/shop/{number}"><img src="/{number}.jpg" alt=""></a>
        <h3><a href="/shop/{number}">Hose {number}</a></h3><span class="price">£{number}.99</span>
        <button>Add to basket</button></li>"""


def shop(price, after="", head=""):
    html = f"""<div class="product"><div class="buy"><h1>Tank pump</h1>{price}<p class="stock">In stock</p>
        <button>Add to basket</button></div><div class="description">{ARTICLE}</div></div>{after}"""
    return Document(page(html, head), "https://example.com/shop/pump")


@pytest.mark.parametrize(
    ("html", "written", "amount", "currency"),
    [
        ('<p class="price">£12.50</p>', "£12.50", "12.50", "GBP"),
        ('<p class="price"><del>£20.00</del> <ins>£12.50</ins></p>', "£12.50", "12.50", "GBP"),
        ('<p class="price">1.234,50 €</p>', "1.234,50 €", "1234.50", "EUR"),
        ('<p class="price"><span>$</span><span>79</span><sup>99</sup></p>', "$79.99", "79.99", None),
    ],
)
def test_a_product_shows_its_price_once_under_its_name(html, written, amount, currency):
    document = shop(html)
    assert document.content().startswith(f"# Tank pump\n\nPrice: {written}\n\nIn stock\n\n")
    assert document.content().count(written) == 1
    product = document.converted.product
    assert (product["name"], product["price"], product.get("currency")) == ("Tank pump", amount, currency)


def test_declared_fields_fill_in_what_a_script_would_show():
    offer = {"price": 12.5, "priceCurrency": "EUR", "availability": "https://schema.org/OutOfStock"}
    declared = json.dumps({"@type": "Product", "name": "Tank pump", "sku": "TP-1", "offers": offer})
    document = shop("", head=f'<script type="application/ld+json">{declared}</script>')
    assert document.content().startswith("# Tank pump\n\nPrice: 12.50 EUR\n\nOut of stock")
    assert document.converted.product["sku"] == "TP-1"


def test_teasers_of_other_products_do_not_change_the_page():
    price = '<p class="price">£12.50</p>'
    assert (
        shop(price, f"<h2>Recently viewed</h2><ul>{card(1)}{card(2)}{card(3)}</ul>").content() == shop(price).content()
    )


@pytest.mark.parametrize("count", [1, 3])
def test_reviews_are_posts_with_ratings(count):
    reviews = "".join(
        f"""<div class="review"><p><span class="star-rating" aria-label="{number + 2} out of 5"></span>
        <span class="author">{PEOPLE[number]}</span> <time>2024-03-0{number + 1}</time></p>
        <div class="text"><p>Review {number} says that it lifts the water to the top bed.</p></div></div>"""
        for number in range(count)
    )
    document = shop('<p class="price">£12.50</p>', f'<div class="reviews">{reviews}</div>')
    assert [post["rating"] for post in document.converted.posts] == [2, 3, 4][:count]
    assert "### ida · 2024-03-01 · 2/5\n\nReview 0 says" in document.content()


def test_a_review_that_is_shorter_than_its_byline_is_kept():
    review = """<article class="review"><h3 class="star-rating One">Poor</h3><p>Cracked</p>
        <p><small>Reviewed by <b>ida</b> on 1 March 2024</small></p><p><small>Nobody has voted on this.</small></p>
        </article>"""
    markdown = shop('<p class="price">£12.50</p>', review).content()
    assert markdown.endswith("### ida · 2024-03-01 · 1/5\n\n#### Poor\n\nCracked")


def test_a_category_is_no_product_and_keeps_every_price():
    cards = "".join(map(card, range(1, 9)))
    document = Document(page(f"<main><h1>Hoses</h1><ul>{cards}</ul></main>"), "https://example.com/shop/")
    assert document.converted.product == {}
    assert all(
        f"Hose {number}" in document.content() and f"£{number}.99" in document.content() for number in range(1, 9)
    )


def test_a_listing_keeps_the_entries_that_were_not_chosen():
    outline = Outline(turbohtml.parse(f"<ul>{''.join(map(card, range(1, 7)))}</ul>").select_one("body"))
    keep = [text in ("Hose 1", "Hose 2", "Hose 3") for text in outline.block_texts]
    keep_entries(outline, keep)
    kept = " ".join(text for text, is_kept in zip(outline.block_texts, keep, strict=True) if is_kept)
    assert all(f"Hose {number} £{number}.99" in kept for number in range(1, 7))


def test_an_article_that_names_a_price_is_no_product():
    html = (
        f'<a href="/cart">Cart</a><article><h1>Pumps</h1><h2 class="price">The best under £50</h2>{ARTICLE}</article>'
    )
    assert Document(page(html), ELSEWHERE).converted.product == {}


def test_a_recipe_keeps_what_stands_aside():
    aside = """<aside class="sidebar"><p class="prep-time">Prep: 20 minutes</p><p class="servings">Serves 4</p>
        <ul class="ingredients"><li>2 leeks</li><li>300 g potatoes</li></ul></aside>"""
    markdown = Document(page(f'<article class="post"><h1>Soup</h1>{ARTICLE}</article>{aside}'), ELSEWHERE).content()
    assert all(fact in markdown for fact in ("20 minutes", "Serves 4", "- 2 leeks\n- 300 g potatoes"))


@pytest.mark.parametrize(
    "header",
    [
        "<ul><li><em>To</em>: list@example.com</li><li><em>From</em>: Ida Marsh &lt;ida@example.com&gt;</li>"
        "<li><em>Date</em>: Tue, 5 Mar 2024 10:00:00 +0000</li></ul>",
        "<table><tr><th>From:</th><td>Ida Marsh &lt;ida(at)example(dot)com&gt;</td></tr>"
        "<tr><th>Date:</th><td>2024-03-05 10:00:00</td></tr></table>",
        "<pre>From: Ida Marsh &lt;ida@example.com&gt;\nTo: list@example.com\nDate: Tue, 5 Mar 2024 10:00:00 +0000</pre>",
        '<b>Ida Marsh</b> <a href="mailto:list@example.com?Subject=Re">ida at example.com</a><br>'
        "<i>Tue Mar 5 10:00:00 UTC 2024</i>",
    ],
)
def test_an_archived_mail_has_its_sender_and_date(header):
    html = f"<title>Pump stops</title><h1>Pump stops</h1>{header}<hr><pre>{SENTENCES[0]}\n{SENTENCES[1]}</pre>"
    metadata = Document(html, "https://example.com/list/2024/msg00012.html").metadata()
    assert (metadata.get("author"), metadata.get("published")) == ("Ida Marsh", "2024-03-05")


def test_a_dated_comment_in_a_program_about_threads_is_no_post():
    lines = ["for (unsigned i = 0; i &lt; size; i++) { steal(i, queue, victim); }"] * 8
    lines += ['<span class="comment">// Written 5 May 2016</span>', "spin();", "wait();"]
    code = "".join(f'<div class="line"><span class="lineno">{n}</span>{line}</div>' for n, line in enumerate(lines, 1))
    document = Document(f'<h1>Pool</h1><div class="fragment">{code}</div>', "https://example.com/ThreadPool.html")
    assert document.converted.posts == [] and "\n// Written 5 May 2016\nspin();\nwait();\n```" in document.content()


def test_a_list_of_topics_is_not_put_under_the_names_of_their_last_posters():
    row = """<div class="row"><div class="topic"><a href="/forum/t/{n}/">{title}</a><div>{text}</div></div>
        <div class="last">By: <a href="/member/{n}">{who}</a><br>{n} March 2024, 10:1{n}</div></div>"""
    titles = ["Pumps", "Hoses and taps", "Water butts", "Frost"]
    rows = [row.format(n=n + 1, title=title, text=SENTENCES[n], who=PEOPLE[n]) for n, title in enumerate(titles)]
    document = Document(page(f"<h1>Watering</h1><div>{''.join(rows)}</div>"), "https://example.com/forum/watering/")
    assert document.converted.posts == []
    assert all(text in document.content() for text in titles + SENTENCES[:4])


@pytest.mark.parametrize(
    "opening",
    [
        '<p><a href="/quote/{}">Quote</a></p><p>',
        '<p><a href="https://shop.example/{}">A spare part</a></p><p>',
        '<p><a href="/wiki/{}">Our guide</a> says: ',
    ],
)
def test_posts_that_open_with_a_link_are_posts(opening):
    texts = [f"{opening.format(number)}{sentence}</p>" for number, sentence in enumerate(SENTENCES[:4])]
    assert len(thread("boxes", texts).converted.posts) == 4


def test_the_number_of_a_star_in_its_row_is_no_rating():
    stars = "".join(f'<i data-rating="{place}"></i>' for place in range(1, 6))
    assert rating_in(turbohtml.parse(f"<p>{stars}<b class=stars>4 out of 5</b>").root) == 4
    assert rating_in(turbohtml.parse(stars).root) is None and is_rated(turbohtml.parse(stars).root)
    assert rating_in(turbohtml.parse('<p><i data-rating="3"></i>').root) == 3


def test_a_text_in_a_box_that_is_named_for_its_signature_stays():
    post = """<div class="post"><div class="top"><a href="/member/{n}">{who}</a> <time>{day} March 2024</time></div>
        <div class="bubble"><div class="height{mark}"><p>{text}</p></div>{signature}</div></div>"""
    signed = {"mark": "_sig", "signature": '<div class="signature">Grow your own</div>'}
    plain = {"mark": "", "signature": ""}
    html = "".join(
        post.format(n=n, who=PEOPLE[n], day=n + 1, text=SENTENCES[n], **(signed if n == 2 else plain)) for n in range(4)
    )
    markdown = Document(page(f"<h1>Pump stops</h1><div>{html}</div>"), FORUM).content()
    assert f"2024-03-03\n\n{SENTENCES[2]}" in markdown and "Grow your own" not in markdown


def test_entries_with_short_titles_keep_them():
    entry = """<article><div><h3><a href="/u/{who}">{who}</a> / <a href="/{who}/{name}">{name}</a></h3></div>
        <div class="about"><p>{text}</p></div><div>Updated <time datetime="2024-03-0{day}">March {day}</time></div></article>"""
    names = ["pump", "hose", "butt", "tap"]
    entries = [entry.format(who=PEOPLE[n], name=name, text=SENTENCES[n], day=n + 1) for n, name in enumerate(names)]
    document = Document(page(f"<main><h1>Water</h1>{''.join(entries)}</main>"), "https://example.com/topics/water")
    assert all(f"[{name}](" in document.content() for name in names)


def test_prose_beside_the_body_of_a_post_stays():
    reply = f'<ul class="hidden"><li><p>{SENTENCES[4]}</p></li></ul></article>'
    html = posts("articles", paragraphs(4)).replace("</article>", reply, 1)
    markdown = Document(page(f"<main><h1>Pump stops</h1>{html}</main>"), FORUM).content()
    assert [markdown.count(sentence) for sentence in SENTENCES[:5]] == [1] * 5
