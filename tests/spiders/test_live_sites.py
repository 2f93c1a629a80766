"""What only a real crawl shows of a live site. tests/crawl/ has the policy's cases."""

import pytest

from tests.server import Reply, page, redirect


def test_the_summary_counts_what_was_left_out_and_no_action_is_requested(site, crawl):
    site.pages |= {
        "/": page("Home", "a", "copy", "a?oldid=3", "logout?_token=s3cret"),
        "/a": page("A"),
        "/copy": page("A"),
        "/a?oldid=3": page("A").replace("</h1>", ": revision 3</h1>"),
    }
    log = crawl(site.url, LINKS="local").log
    assert f"1 left out: links that act (such as {site.url}/logout?_token=*)" in log
    assert f"1 left out: views (such as {site.url}/a?oldid=3); --pages all saves them" in log
    assert crawl.manifest(site)["/copy"]["reason"] == f"same page as {site.url}/a"
    assert "s3cret" not in log + crawl.read("manifest.jsonl")
    crawl(site.url, PAGES="all")
    assert len(crawl.files()) == 4
    assert not [hit for hit in site.hits if "logout" in hit.path]


def test_a_url_that_the_user_gave_is_always_saved(site, crawl):
    site.pages |= {"/a?oldid=3": page("Page not found"), "/b": page("Page not found")}
    crawl(site.url + "/a?oldid=3")
    crawl(spider="pages", urls="-", stdin=site.url + "/b")
    assert crawl.files() == ["a@oldid=3.md", "b.md"]


@pytest.mark.parametrize(
    "stub",
    [
        Reply(page("Moved"), headers={"Refresh": "0; url=/new"}),
        "<script>setTimeout(function () { location.href = '/new'; }, 900);</script><p>This page has moved.</p>",
        Reply("<feed><entry><link href='/new'/></entry></feed>", type="application/atom+xml"),
    ],
)
def test_a_start_page_that_only_leads_on(site, crawl, stub):
    site.pages |= {"/": stub, "/new": page("New")}
    crawl(site.url, JS="never")
    assert crawl.files() == ["new.md"]


def test_a_feed_leads_to_pages_and_not_to_the_views_of_a_platform(site, crawl):
    commit = "/commit/" + "ab12" * 10
    head = '<meta name="keywords" content="git,gitea"><link rel="alternate" type="application/atom+xml" href="/feed">'
    entries = "".join(f"<entry><link href='{path}'/></entry>" for path in (commit, "/issues/1"))
    site.pages |= {
        "/": page("Home").replace("</head>", f"{head}</head>"),
        "/feed": Reply(f"<feed>{entries}</feed>", type="application/atom+xml"),
        "/issues/1": page("Rust"),
        commit: page("A commit"),
    }
    crawl(site.url)
    assert crawl.files() == ["index.md", "issues/1.md"] and not site.hits_on(commit)


def test_a_bounce_that_sets_a_cookie_and_links_in_the_head(site, crawl):
    head = '<link rel="next" href="a"><link rel="alternate" hreflang="de" href="de"></head>'
    site.pages |= {
        "/docs/": page("Home").replace("</head>", head).replace("<title>Home", "<title>Home | The Bakery"),
        "/docs/de": page("Daheim"),
        "/docs/a": lambda hit: page("Alder") if "cookie" in hit.headers else redirect("/set?to=a", 302),
        "/set?to=a": Reply(status=302, headers={"Location": "/docs/a", "Set-Cookie": "seen=1; Path=/"}),
    }
    crawl(site.url + "/docs/", LLMS_TXT=True)
    assert crawl.outcomes(site) == dict.fromkeys(("/docs/", "/docs/a", "/docs/de"), "new")
    assert crawl.read("llms.txt").startswith("# The Bakery\n")
