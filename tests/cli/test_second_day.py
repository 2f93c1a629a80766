import json
import subprocess
from datetime import UTC, datetime

import pytest

from tests.server import Reply, page, redirect


def test_one_url(site, crawl):
    site.pages["/a"] = page("A", "/b")
    url = f"{site.url}/a"
    result = crawl.cli("convert", url, "--drop", ".nothing")
    assert result.stdout.startswith("# A\n") and "--drop .nothing matched nothing" in result.stderr
    assert crawl.cli("query", url, "xpath", "//a/@href").stdout == "1: /b\n"
    assert "HTTP 404" in crawl.cli("symbols", f"{url}x", expect=1).stderr
    assert not list(crawl.cwd.iterdir())


def test_update_runs_every_start_and_keeps_no_secret(site, crawl):
    site.pages |= {"/docs/": page("Docs", "a", "b", "gone"), "/docs/a": page("A"), "/shop/": page("Shop")}
    crawl(f"{site.url}/docs/", exclude="*/b", AUTH="me:hunter2", FRONT_MATTER=1, scrapy={"USER_AGENT": "Night"})
    crawl(f"{site.url}/shop/")
    assert crawl.outcomes(site) == {"/docs/": "new", "/docs/a": "new", "/docs/gone": "failed", "/shop/": "new"}
    assert not any(b"hunter2" in path.read_bytes() for path in crawl.task.rglob("*") if path.is_file())
    site.hits.clear()
    assert "-s RIPPERONI_AUTH=" in crawl.cli("update", crawl.task, expect=2).stderr and not site.hits

    site.pages["/docs/a"] = page("A", body="<p>More.</p>")
    assert "edited docs/a.md" in crawl.cli("update", crawl.task, "-s", "RIPPERONI_AUTH=me:hunter2").stderr
    assert [(hit.path, hit.status) for hit in site.page_hits() if hit.status != 404] == [
        ("/docs/", 304),
        ("/docs/a", 200),
        ("/shop/", 304),
    ]
    assert "authorization" not in site.hits_on("/shop/")[0].headers and crawl.read("docs/a.md").startswith("---")
    assert "RIPPERONI_CHUNKS was not set, and is now true" in crawl(f"{site.url}/shop/", CHUNKS=1).log
    subprocess.run(["git", "init", "-q"], cwd=crawl.cwd, check=True)
    assert ".ripperoni" not in subprocess.check_output(["git", "status", "-uall"], cwd=crawl.cwd, text=True)


def test_lists_add_up_and_their_logins_go_nowhere_else(site, other_site, crawl):
    site.grow(2)
    other_site.grow(1)
    for urls in ("/p/0", "/p/1"):
        crawl(spider="pages", urls="-", stdin=site.url + urls)
    assert "no effect on a list" in crawl.cli("update", crawl.task, "--exclude", "*", expect=2).stderr
    crawl.cli("update", crawl.task, "-s", "RIPPERONI_COOKIES=a=1")
    assert [(hit.status, "cookie" in hit.headers) for hit in site.page_hits()[2:]] == [(304, False)] * 2
    crawl(spider="pages", urls="-", stdin=f"{site.url}/\n{other_site.url.replace('//', '//me:pw@')}/")
    assert "crawl the list again" in crawl.cli("update", crawl.task, "-s", "RIPPERONI_AUTH=me:pw", expect=2).stderr


@pytest.mark.parametrize("second_task", ["t", "u"])
def test_update_gives_each_site_its_own_secret(site, other_site, crawl, second_task):
    for server, login, task in ((site, "ann:alpha", "t"), (other_site, "bob:beta", second_task)):
        server.pages["/"] = page(login[:3])
        crawl(server.url, AUTH=login, task=task)
    sent = [server.hits_on("/")[0].headers["authorization"] for server in (site, other_site)]
    site.hits.clear()
    other_site.hits.clear()
    update = "update", *{crawl.task, crawl.task.with_name(second_task)}
    refusal = crawl.cli(*update, "-s", "RIPPERONI_AUTH=ann:alpha", expect=2).stderr
    assert f"-s RIPPERONI_AUTH@{other_site.url}=" in refusal and "alpha" not in refusal
    assert "fits no start" in crawl.cli(*update, "-s", "RIPPERONI_AUTH@example.com=a:b", expect=2).stderr
    assert not site.hits and not other_site.hits
    crawl.cli(*update, "-s", "RIPPERONI_AUTH=ann:alpha", "-s", f"RIPPERONI_AUTH@{other_site.url}=bob:beta")
    assert [{hit.headers["authorization"] for hit in server.hits} for server in (site, other_site)] == [
        {login} for login in sent
    ]


def test_a_secret_does_not_follow_an_edited_list_to_another_site(site, other_site, crawl):
    site.pages["/"] = page("Home")
    crawl.write("urls.txt", site.url)
    crawl(spider="pages", urls="urls.txt", AUTH="ann:alpha")
    crawl.write("urls.txt", f"{other_site.url}\n{site.url}")
    assert "unclear which site" in crawl.cli("update", crawl.task, "-s", "RIPPERONI_AUTH=ann:alpha", expect=2).stderr
    assert not other_site.hits


def test_offline_tuning_makes_no_request_and_costs_no_download(site, crawl):
    site.pages |= {"/": page("Home", "/a.csv", body='<p class="x">Buy</p>'), "/a.csv": Reply("a,b", type="text/csv")}
    crawl(site.url, RAW_HTML=1)
    assert "update --offline" in crawl.cli("convert", crawl.task, expect=2).stderr
    site.hits.clear()
    log = crawl.cli("update", crawl.task, "--offline", "--drop", ".x", "--keep", "#no").stderr
    assert "1 changed, 1 unchanged" in log and "--keep #no matched nothing" in log and ".x matched" not in log
    assert "Buy" not in crawl.read("index.md") and not site.hits
    assert "-Buy\n" in crawl.cli("changes", crawl.task, "--diff", "--last", 1).stdout
    (change,) = json.loads(crawl.cli("changes", crawl.task, "--json", "--last", 1).stdout)
    assert (change["kind"], len(change["chunks_added"]), len(change["chunks_deleted"])) == ("edited", 1, 1)
    crawl.cli("update", crawl.task)
    assert [hit.status for hit in site.page_hits()] == [304, 304] and "Buy" not in crawl.read("index.md")


def test_a_dry_run_lists_and_writes_nothing(site, crawl):
    links = "a", "old/1", "old/2", "/about", "/d/logout?token=9f8e", "missing"
    site.pages |= {"/d/": page("Home", *links, body='<img src="/i.png">'), "/d/a": page("A")}
    result = crawl.cli("crawl", f"{site.url}/d/", "--dry-run", "--exclude", "old/*", "--images", "download")
    assert result.stdout.replace(site.url, "").splitlines() == [
        *("/d/", "/d/a", "", "Left out:"),
        "     2  /d/old/*  left out by include or exclude",
        "     1  /about  outside the scope",
        "     1  /d/missing  HTTP 404",
        "     1  /d/logout?token=*  a link that acts",
    ]
    assert not list(crawl.cwd.iterdir()) and not site.hits_on("/i.png")


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%Y-%m-%dT00:00:00+02:00", "%Y-%m"])
def test_quick_sees_a_second_edit_within_one_date(site, crawl, spelling):
    site.grow(40)
    today = datetime.now(UTC).strftime(spelling)
    dates = {path: today if int(path[3:]) < 8 else "2020-01" for path in site.pages if path != "/"}
    entries = "".join(f"<url><loc>{path}</loc><lastmod>{date}</lastmod></url>" for path, date in dates.items())
    site.pages["/sitemap.xml"] = f"<urlset>{entries}</urlset>"
    crawl(site.url)
    site.hits.clear()
    crawl(site.url, QUICK=1)
    requested = {hit.path for hit in site.page_hits()}
    assert {f"/p/{number}" for number in range(8)} <= requested and len(requested) < 15


def test_quick_trusts_the_dates_until_they_lie(site, crawl):
    site.grow(119)
    dates = dict.fromkeys(site.pages.keys() - {"/"}, "2026-01-01T00:00:00Z")
    entries = "<url><loc>{}</loc><lastmod>{}</lastmod></url>".format
    site.pages["/sitemap.xml"] = lambda hit: (
        f"<urlset>{''.join(map(entries, dates, dates.values(), strict=False))}</urlset>"
    )

    def night():
        site.hits.clear()
        return crawl(site.url, QUICK=1).log, {hit.path for hit in site.page_hits()} - {"/"}

    crawl(site.url)
    site.pages["/p/77"], dates["/p/77"] = page("Page 77", body="<p>More.</p>"), "2026-01-02T00:00:00Z"
    log, first = night()
    assert "1 changed, 119 unchanged" in log and len(first) == 5 and "/p/77" in first
    for number in range(119):
        site.pages[f"/p/{number}"] = site.pages[f"/p/{number}"].replace("</main>", "<p>Silently.</p></main>")
    log, _ = night()
    assert "119 changed" in log and "every page was checked" in log
    assert len(third := night()[1]) == 4 and third & first <= {"/p/77"}  # it was edited, not sampled


def test_messages_name_the_remedy(site, crawl):
    for name in ("pages.jsonl", "-"):
        assert f"--feed {name}" in crawl.cli("crawl", site.url, "-o", name, expect=2).stderr
    site.pages |= {"/": page("Home"), "/in/": redirect("/login?next=/in/", 302)}
    assert "RIPPERONI_COOKIES" in crawl.cli("convert", f"{site.url}/in/", expect=1).stderr
    assert json.loads(crawl.cli("crawl", site.url, "--feed", "-").stdout)["title"] == "Home"
