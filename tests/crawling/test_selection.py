"""Every real page once, and nothing else: on software that no table knows, whichever page arrives first."""

import datetime
import random
import re

import pytest

from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from tests.crawling.walking import walk
from tests.server import Reply, redirect
from tests.store.tasks import ORIGIN

NOINDEX = '<meta name="robots" content="noindex">'
OLD = "<p>A sentence that has since been cut.</p>"
either_order = pytest.mark.parametrize("backwards", [False, True])


def prose(seed):
    choose = random.Random(seed).choices
    return "".join(f"<p>{' '.join(choose(['flour', 'salt', 'oven', 'rest', 'fold'], k=40))}.</p>" for _ in range(3))


def page(title, *links, head="", text=None):
    nav = "".join(f'<a href="{link}">go</a>' for link in links)
    return f"<title>{title}</title>{head}<nav>{nav}</nav><main><h1>{title}</h1>{text or prose(title)}</main>"


def canonical(path):
    return f'<link rel="canonical" href="{path}">'


def teasers(*paths):
    return "".join(f'<h2><a href="{path}">Story {path}</a></h2><p>How it begins, in a few words.</p>' for path in paths)


def excerpts(path, title):
    opening = re.sub("<.*?>", "", prose(title))[:77]
    return f'<h2><a href="{path}">{title}</a></h2><p>May 5, 2024</p><p>{opening} […]</p>'


def under_home(pages, head=""):
    return {"/": page("Home", *pages, head=head)} | pages


@either_order
@pytest.mark.parametrize(
    "others",
    [
        dict.fromkeys(("/a?ref=menu", "/trees/a"), page("Alder", head=canonical("/a"))),
        {"/alder-tree": page("Alder")},
        {"/a/summary": page("Alder", text=prose("Alder").partition("</p>")[0])},
        {"/a?rev=3": page("Alder", head=canonical("/a"), text=prose("Alder") + OLD)},
        {"/a?v=3": page("Alder", head=NOINDEX, text=prose("Alder") + OLD)},
        {"/a/r/3": Reply(page("Alder, as of May", text=prose("Alder") + OLD), headers={"x-robots-tag": "noindex"})},
        {"/print/a": page("Print: Alder", text=prose("Alder"))},
        {"/login": page("Log in", text="<form><label>Name <input></label><button>Go on</button></form>")},
        {"/topics/x/": page("X", text=excerpts("/a", "Alder")), "/page/2/": page("Old", text=excerpts("/a", "Alder"))},
    ],
)
def test_one_file_under_the_best_url(task, others, backwards):
    pages = under_home(others | {"/a": page("Alder")})
    walk(task, pages, backwards=backwards)
    assert (task.listed(), len(list(task.root.rglob("*.md")))) == (["/", "/a"], 2)
    walk(task, pages, backwards=not backwards)
    assert set(task.outcomes().values()) == {"unchanged", "skipped"}
    walk(task, pages, saves_all=True)
    assert len(task.listed()) == len(pages)


@either_order
@pytest.mark.parametrize(
    ("pages", "head"),
    [
        ({f"/{name}": page(name, head=NOINDEX + canonical("/")) for name in "abc"}, NOINDEX),
        ({f"/?id={name}": page("Home", head=canonical("/"), text=prose(name)) for name in "abcde"}, ""),
        ({"/a": page("Alder", head=canonical("/b")), "/b": page("Birch", head=canonical("/a"))}, ""),
        ({"/a": page("Alder", head=NOINDEX)}, ""),
        ({"/latest/a": page("A"), "/v1/a": page("A", head=canonical("/latest/a"), text=prose("A") + "<p>Old</p>")}, ""),
        ({"/a": page("Alder"), "/a?page=2": page("Alder", head=canonical("/a"), text=prose("more"))}, ""),
        ({f"/algorithms?sort={name}": page(name) for name in "abcde"}, ""),
        (
            {"/club": page("Club"), "/club/history": page("Club history"), "/errors/404": page("404", text="<p>x</p>")},
            "",
        ),
        ({"/a": page("A"), "/a?version=1.2": page("A", head=canonical("/a"), text=prose("A") + "<p>Old</p>")}, ""),
        ({"/en/a": page("A"), "/de/a": page("A", head=canonical("/en/a"), text=prose("A") + "<p>Hallo</p>")}, ""),
        ({f"/p?sku={n}": page("Tin", head=canonical("/p"), text=prose(1) + f"<p>{n} kg</p>") for n in range(6)}, ""),
        ({"/api": page("API"), "/api/tokens": page("API tokens", head=NOINDEX)}, ""),
        ({f"/{name}/intro": page("Introduction", text=prose(name)) for name in ("build", "search")}, ""),
        ({"/genindex": page("Index", head=NOINDEX, text=teasers("/"))}, ""),
        ({"/t/1/page/2": page("Thread", text=f'<h3><a href="/user/7">ada</a></h3>{prose(2)}')}, ""),
        ({"/poems/3": page("Love not found", text="<p>A short poem.</p>")}, ""),
        ({"/docs/category/a": page("Guides", text=teasers("/"))}, ""),
        ({"/a": page("Alder"), "/a?rev=3": page("Alder", head=NOINDEX, text=prose("old"))}, ""),
        ({"/a": page("A"), "/a?os=mac": page("A", head=canonical("/a"), text=prose("A") + "<pre>brew</pre>")}, ""),
        ({"/a": page("Alder"), "/tags/x/": page("X", text=excerpts("/a", "Alder") + "<p>Trees of the fen.</p>")}, ""),
        (
            {
                "/a": page("A"),
                "/b": page("B"),
                "/history": page("History", text='<a href="/a">A</a> <a href="/b">B</a>'),
            },
            "",
        ),
        ({"/help/7": page("Page not found", text="<p>What to do if a page is not found.</p>")}, ""),
        ({"/terms/17": page("CAPTCHA", text=f"<p>A test that tells a human from a program.</p>{prose(1)}")}, ""),
        ({"/terms/captcha": page("CAPTCHA", text="<p>It asks if you are human.</p>")}, ""),
        ({"/contact": page("Contact", text="<p>Call 555 0100.</p><form><label>Name <input></label></form>")}, ""),
        (
            {f"/act?s={n}": page(f"Act, section {n}", head=canonical("/act")) for n in range(30)}
            | {"/act": page("Act")},
            "",
        ),
    ],
)
def test_no_distinct_page_is_lost_to_a_signal(task, pages, head, backwards):
    walk(task, under_home(pages, head), backwards=backwards)
    assert task.listed() == sorted(["/", *pages])


def test_the_name_of_the_site_above_a_page_makes_it_no_list():
    html = f'<main><h1><a href="/index.html">Manual</a></h1><h1>Dough</h1>{prose(1)}</main>'
    assert not convert(Source(f"{ORIGIN}/guide/dough.html", html, depth=1), Options()).facts.is_list


def test_a_canonical_that_does_not_exist_loses_nothing(task):
    walk(task, under_home({"/a": page("Alder", head=canonical("/nowhere"))}))
    assert task.listed() == ["/", "/a"]


def test_reordered_parameters_are_one_page(task):
    walk(task, under_home(dict.fromkeys(("/v?id=1&lang=de", "/v?lang=de&id=1"), page("Alder"))))
    assert task.listed() == ["/", "/v?id=1&lang=de"]


@either_order
def test_twins_whose_links_differ_are_saved_once(task, backwards):
    def twin(path):
        return page("Alder", text=f'{prose(1)}<p>Get it as <a href="{path}?as=diff">a diff</a>.</p>')

    walk(task, under_home({"/a": twin("/a"), "/a/": twin("/a/")}), backwards=backwards)
    assert task.listed() == ["/", "/a"]


def test_a_duplicate_comes_back_when_it_differs_or_its_original_goes(task):
    pages = under_home({"/a": page("Alder"), "/bb": page("Alder"), "/cc": page("Alder")})
    walk(task, pages)
    walk(task, pages | {"/a": None, "/cc": page("Cedar")}, backwards=True)
    assert task.listed() == ["/", "/bb", "/cc"]


def test_a_parameter_that_only_makes_views_stops_being_requested(task):
    def wiki(path):
        name = path.partition("?")[0]
        if name == "/":
            return page("Home", *(f"/p{number}" for number in range(40)))
        return page(name, f"{name}?skin=a", f"{name}?skin=b", head=canonical(name))

    assert len(walk(task, wiki)) < 70
    assert len(task.listed()) == 41


@pytest.mark.parametrize("history", ["/w/{}/history", "/w/{}?do=revisions"])
def test_histories_and_old_revisions_stop_being_requested(task, history):
    pages = {"/w/History": page("History")}
    for name in (f"p{number}" for number in range(30)):
        revisions = [f"/w/{name}?rev={number}" for number in range(3)]
        rows = "".join(f'<li><a href="{path}">1 May 2024, 10:00</a> by ada' for path in revisions)
        pages[history.format(name)] = page("Past versions", head=NOINDEX, text=f"<ul>{rows}</ul>")
        pages[f"/w/{name}"] = page(name, history.format(name))
        pages |= {path: page(name, head=NOINDEX, text=f"{prose(name)}<p>{path[::-1]}</p>") for path in revisions}
    real = sorted(path for path in pages if re.fullmatch(r"/w/\w+", path))
    assert len(walk(task, pages | {"/": page("Home", *real)})) < 55
    assert len(set(task.listed()) - {"/", *real}) <= 1 and set(real) <= set(task.listed())


@either_order
@pytest.mark.parametrize(
    "notice",
    [
        lambda _: page("Page not found", text="<p>Sorry.</p>"),
        lambda path: page(path[1:], text=f"<p>The page {path[1:]} does not exist yet.</p>"),
        lambda _: page("Hups", text="<p>Tätä sivua ei ole.</p>"),
    ],
)
def test_a_page_is_missing_if_an_impossible_address_says_the_same(task, notice, backwards):
    pages = {"/": page("Home", "/a", "/x", "/y", "/z", "/e"), "/a": page("Alder")}
    pages["/e"] = page("Not found", text="<p>What our error 404 means.</p>")
    walk(task, lambda path: pages.get(path) or notice(path), backwards=backwards)
    assert task.listed() == ["/", "/a", "/e"]
    assert {path: entry.get("rule") for path, entry in task.entries().items() if not entry["path"]} == dict.fromkeys(
        ("/x", "/y", "/z"), "missing"
    )


def test_a_saved_page_that_turns_into_the_soft_404_is_gone_and_keeps_its_text(task):
    pages = under_home({f"/p{number}": page(f"Page {number}") for number in range(4)})
    walk(task, pages)
    del pages["/p1"]
    walk(task, lambda path: pages.get(path) or page("Not found", text="<p>Sorry.</p>"), force=True)
    assert task.outcomes()["/p1"] == "removed"
    assert "# Page 1" in (task.root / "p1.md").read_text()


def test_a_second_copy_of_a_manual_is_followed_to_the_one_page_that_differs(task):
    pages = {"/": page("Home", "/m/bookworm/0", "/m/trixie/0")}
    for release in ("bookworm", "trixie"):
        pages |= {f"/m/{release}/{n}": page(f"Step {n}", f"/m/{release}/{n + 1}") for n in range(60)}
        pages[f"/m/{release}/60"] = page(f"News in {release}")
    walk(task, pages)
    assert {"/m/bookworm/60", "/m/trixie/60"} <= set(task.listed())


def test_a_parameter_on_every_link_loses_no_page(task):
    pages = {f"/p{n}?ref=next": page(f"Page {n}", f"/p{n + 1}?ref=next", f"/p{n}?ref=self") for n in range(20)}
    walk(task, lambda path: page("Home", "/p0?ref=next") if path == "/" else pages.get(path.replace("self", "next")))
    assert len(task.listed()) == 21


def test_what_is_left_out_is_on_record_with_its_rule_and_its_cover(task):
    extras = '<nav><a href="/logout?csrf=s3cret">Log out</a></nav>'
    pages = {f"/p{n}": page(f"Page {n}", f"/p{n}?print=1") + extras for n in range(150)}
    walk(task, lambda path: under_home(pages).get(path.partition("?")[0]))
    entries = task.entries()
    assert entries["/logout?csrf=*"]["rule"] == "action"
    assert (entries["/p0?print=1"]["rule"], entries["/p0?print=1"]["covered_by"]) == ("duplicate", f"{ORIGIN}/p0")
    prints = [entry for path, entry in entries.items() if "print" in path]
    assert sum(entry["rule"] == "spent" for entry in prints) == 100
    assert sum(1 + entry.get("more", 0) for entry in prints) == 150


def test_save_overrules_every_rule(task):
    pages = {"/d/": page("Home", "/d/a", "/d/b", "/d/a?action=edit", "/else")}
    pages |= {"/d/a": page("A"), "/d/b": page("A"), "/d/a?action=edit": page("Edit"), "/else": page("Else")}
    walk(task, pages, "/d/", save=["/d/b", "*action=*", "/else"])
    assert task.listed() == sorted(pages)


def test_a_limit_on_pages_is_not_spent_on_what_is_left_out(task):
    pages = {f"/p{n}{query}": page(f"Page {n}") for n in range(9) for query in ("", "/copy")}
    walk(task, under_home(pages), max_pages=6)
    assert task.listed() == ["/", "/p0", "/p1", "/p2", "/p3", "/p4"]


def test_a_wiki_page_that_moves_is_saved_under_its_new_name(task):
    walk(task, under_home({"/old": page("Alder")}))
    walk(task, under_home({"/old": page("Alder", head=canonical("/newer")), "/newer": page("Alder")}))
    assert task.listed() == ["/", "/newer"]


def test_facets_end_and_every_product_is_found(task):
    def shop(path):
        if path.startswith("/item"):
            return page(path)
        chosen = re.findall(r"\w+=\w", path)
        options = (f"{name}={value}" for name in ("colour", "size", "sort") for value in "abcd" if name not in path)
        items = [f"/item{number}" for number in random.Random(path).sample(range(20), 20 - 5 * len(chosen))]
        filters = (f"/?{'&'.join([*chosen, option])}" for option in options)
        return page("Shop", *filters, head=canonical("/"), text=teasers(*items))

    assert len(walk(task, shop)) < 50
    assert len(task.listed()) == 21


def pager(path):
    number = int(path[7:] or 1)
    return page(f"Page {number}", f"/?page={number + 1}", text=None if number < 4 else f"<p>{number}0 of 30.</p>")


def nonces(path):
    links = (f"/p{number}?t={random.getrandbits(64):x}" for number in range(3))
    return page(path[:3], *links, text=prose(path[:3]) + f"<p>Made in {random.random()} s.</p>")


def calendar(path):
    if "probe" in path:
        return None
    year, month = map(int, path[1:].split("-")) if path[1:] else (2024, 1)
    onward = f"/{year + month // 12}-{month % 12 + 1:02}"
    return page(f"{datetime.date(year, month, 1):%B %Y}", onward, text="<p>No events.</p>")


def pager_by_any_name(text):
    return lambda path: page(f"Results {path[8:]}", f"/l?from={int(path[8:] or 1) + 1}", text=text)


def nonces_in_paths(path):
    links = (f"/{random.getrandbits(64):x}/p{number}" for number in range(3))
    return page(path[-2:], *links, text=f"{prose(path[-2:])}<p>Made in {random.random()} s.</p>")


def weeks(path):
    time = int(path[4:] or 1_700_000_000)
    return page(f"Week of {datetime.date.fromtimestamp(time)}", f"/?t={time + 604_800}", text="<p>No events.</p>")


def filters_as_folders(path):
    names = (name for name in ("colour", "size", "brand", "fit") if name not in path)
    folder = "/shoes" if path == "/" else path
    links = (f"{folder}/{name}-{value}" for name in names for value in "abcd")
    return None if path.startswith("/item") else page(path, *links, text=teasers("/item1", "/item2"))


@pytest.mark.parametrize(
    ("site", "requests", "pages"),
    [
        (pager, 10, 8),
        (pager_by_any_name("<p>Nothing found.</p>"), 15, 15),
        (pager_by_any_name(teasers("/l?from=1", "/#a", "//other.example/b")), 15, 15),
        (nonces, 30, 4),
        (nonces_in_paths, 110, 110),
        (lambda _: page("Home", "a/", "b/", "c/"), 25, 1),
        (lambda _: page("Home", "a/x.php", "b/y.php"), 25, 1),
        (lambda path: page("Home", "a/", "b/", text=f"{prose(1)}<p>{path} took {random.random()} s.</p>"), 20, 20),
        (lambda _: page("Home", "a/", "b/", text=f'{prose(1)}<p><img src="map.png" alt="Map"></p>'), 25, 25),
        (calendar, 110, 110),
        (weeks, 110, 110),
        (filters_as_folders, 80, 80),
    ],
)
def test_endless_spaces_end(task, site, requests, pages):
    random.seed(1)
    assert len(walk(task, site)) <= requests
    assert len(task.listed()) <= pages


def comic(number):
    return page("Crumbs", f"/{number + 1}", text=f'<p><img src="/s/{number}.png" alt="The strip"></p>')


def rates(day):
    table = f"<table><tr><th>Currency<th>Rate<tr><td>USD<td>{random.Random(str(day)).random():.4f}</table>"
    return page(f"Rates on {day}", f"/{day + datetime.timedelta(1)}", text=table)


DAYS = [datetime.date(2024, 1, 1) + datetime.timedelta(number) for number in range(130)]


@pytest.mark.parametrize("pages", [{f"/{n}": comic(n) for n in range(130)}, {f"/{day}": rates(day) for day in DAYS}])
def test_lookalikes_that_are_real_are_all_saved(task, pages):
    walk(task, pages | {"/": page("Home", next(iter(pages)))})
    assert len(task.listed()) == 131


def test_a_comic_whose_start_page_is_a_strip_is_no_catch_all(task):
    walk(task, {"/": comic(0)} | {f"/{n}": comic(n) for n in range(1, 40)})
    assert len(task.listed()) == 40


@pytest.mark.parametrize(
    "start",
    [
        "<rss><channel><item><link>/2024/a</link></item><item><link>/2024/b</link></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/2024/a"/></entry><entry><link href="/2024/b"/></entry></feed>',
        page("News", "/about", text=teasers("/2024/a", "/2024/b")),
    ],
)
def test_the_entries_of_a_feed_or_an_archive_are_in_scope(task, start):
    pages = {
        "/tag/news/": start,
        "/2024/a": redirect("/2024/a/"),
        "/2024/a/": page("A"),
        "/2024/b": page("B", "/about"),
    }
    assert "/about" not in walk(task, pages, "/tag/news/")
    assert {"/2024/a/", "/2024/b"} <= set(task.listed())


def test_links_that_mostly_leave_the_scope_are_pointed_out(task):
    walk(task, {"/en/blog/": page("Blog", text=teasers(*(f"/en/post/{n}" for n in range(4))))}, "/en/blog/")
    assert f"such as {ORIGIN}/en/post/0; --scope /en/ takes them in" in task.said[-1]


def test_a_platform_is_known_by_how_it_announces_itself(task):
    wiki = '<meta name="generator" content="MediaWiki 1.43">'
    tools = '<li id="t-specialpages"><a href="/wiki/Sérstakt:Síður">Síður</a></li>'
    pages = {
        "/wiki/A": page("A", "/wiki/Special:Random", "/wiki/A?action=history", "/wiki/Special_forces", head=wiki)
        + tools,
        "/wiki/Special:AllPages": '<body class="mediawiki ns-special mw-special-Allpages">'
        + page("All", "Orphan", head=wiki),
        "/wiki/Special_forces": page("Special forces", head=wiki),
        "/wiki/Orphan": page("Orphan", head=wiki),
    }
    assert sorted(walk(task, pages, "/wiki/A")) == sorted(pages)
    assert task.listed() == ["/wiki/A", "/wiki/Orphan", "/wiki/Special_forces"]


def test_what_an_earlier_run_saved_leaves_the_outputs_at_once_and_the_folder_when_pruned(task):
    old = page("Alder", head=NOINDEX, text=prose("Alder") + OLD)
    pages = under_home({"/a": page("Alder"), "/a?oldid=3": old, "/copy": page("Alder"), "/b": page("B")})
    walk(task, pages, saves_all=True)
    walk(task, pages)
    assert (task.listed(), len(task.files())) == (["/", "/a", "/b"], 5)
    walk(task, pages, prune=True)
    assert task.files() == ["a.md", "a@oldid=3.md", "b.md", "index.md"]


def test_a_redesign_that_makes_posts_look_like_listings_deletes_none(task):
    walk(task, under_home({f"/archives/{n}": page(f"Post {n}") for n in range(20)}))
    see_also = teasers("/archives/1", "/archives/2", "/archives/3")
    redesigned = {f"/archives/{n}": page(f"Post {n}", text=prose(f"Post {n}") + see_also) for n in range(20)}
    for force in (False, True):
        walk(task, under_home(redesigned), prune=True, force=force)
        assert len(list(task.root.glob("archives/*.md"))) == 20


def test_numbered_pages_that_list_each_other_are_no_pager(task):
    def index(number):
        below = [f"/n/{child}" for child in range(4 * number + 1, min(4 * number + 5, 100))]
        links = "".join(f'<li><a href="{path}">further</a>' for path in (*below, "/"))
        return f"<main><h1>Index {number}</h1><ul>{links}</ul>{'' if below else prose(number)}</main>"

    pages = {f"/n/{number}": index(number) for number in range(100)} | {"/": '<a href="/n/0">Index</a>'}
    assert set(walk(task, pages)) >= set(pages)
