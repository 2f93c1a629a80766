import json
import os

import psutil
import pytest

from tests.crawler import wait_for
from tests.server import Reply, Site, page, redirect

pytestmark = pytest.mark.usefixtures("browser")

SHOW = "const show = html => document.getElementById('root').insertAdjacentHTML('beforeend', html);"


def shell(script, body=""):
    notice = "<noscript>Please enable JavaScript.</noscript>"
    return f'<title>App</title><body>{notice}<div id="root"></div>{body}<script>{SHOW}{script}</script>'


def script(code):
    return Reply(code, type="text/javascript", headers={"Cache-Control": "no-store"})


def test_always_renders_pages_that_look_complete(site, crawl):
    site.pages["/"] = page("Home", body="<script>document.querySelector('main').append('Added by a script.')</script>")
    crawl(site.url, JS="always")
    assert "Added by a script." in crawl.read("index.md")
    assert crawl.record("index.json")["rendered"] is True


def test_static_pages_never_start_the_browser(site, crawl):
    site.pages |= {"/": page("Home", "short", "hydrated"), "/app.js": script("")}
    site.pages["/short"] = "<h1>Thanks!</h1><script src=/app.js></script>"
    site.pages["/hydrated"] = (
        '<body><noscript>Please enable JavaScript.</noscript><div id="root"><h1>Hi</h1><p>Served.</p></div><script src=/app.js></script>'
    )
    assert "playwright/" not in crawl(site.url, "-L", "INFO").log
    assert len(crawl.files()) == 3


def test_what_comes_late_is_captured_and_what_never_ends_is_not_waited_for(site, crawl):
    pages = {
        "fetch": shell("show('<p>Loading…</p>'); fetch('/data').then(r => r.text()).then(show)"),
        "timer": shell(
            "show('<p>Here is some text that comes first, and at once.</p>'); setTimeout(() => show('<p>Captured</p>'), 1500)"
        ),
        "poll": shell(
            "show('<p>Captured, and long enough to look like a whole page.</p>'); setInterval(() => fetch('/ping?t=' + Date.now()), 50)"
        ),
        "lazy": shell(
            "show('<p>Top</p>'); new IntersectionObserver(e => e[0].isIntersecting && show('<p>Captured</p>')).observe(end)",
            '<div style="height: 9000px"></div><div id="end"></div>',
        ),
        "shadow": shell(
            "root.attachShadow({mode: 'open'}).innerHTML = '<p>Cap<slot></slot></p>'; root.append('tured')"
        ),
        "frame": shell("show('<iframe src=/inner></iframe>')"),
        "busy": shell("while (true);"),
        "broken": shell("throw 1"),
    }
    site.pages |= {f"/{name}": html for name, html in pages.items()} | {"/": page("Home", *pages)}
    site.pages |= {"/data": Reply("<p>Captured</p>", delay=1), "/inner": "<p>Captured</p>", "/ping": ""}
    crawl(site.url, JS_TIMEOUT=12, MAX_FAILURES=1, PAGES="all")

    for name in pages.keys() - {"busy", "broken"}:
        assert "Captured" in crawl.read(f"{name}.md"), name
        assert len(site.hits_on(f"/{name}")) == 1
    assert crawl.manifest(site)["/busy"]["reason"] == "rendering took more than 12 s"
    assert crawl.outcomes(site)["/broken"] == "failed"
    assert not any("JavaScript" in crawl.read(path) for path in crawl.files())
    pings = [hit.time for hit in site.hits if hit.path.startswith("/ping")]
    assert pings[-1] - pings[0] < 4


def test_hash_routes_are_pages_and_are_rendered_again_each_run(site, crawl):
    router = "fetch('/text' + (location.hash.slice(1) || '/')).then(r => r.text()).then(show)"
    site.pages |= {"/": '<div id="root"></div><script src="/app.js"></script>', "/app.js": script(SHOW + router)}
    site.pages["/text/"] = (
        '<h1>Home</h1><a href="#/guide">Guide</a> <a href="#/guide?id=part">Part</a><img src="/a.png">'
    )
    site.pages["/text/guide"] = ['<h1>First</h1><a href="#/">Home</a>', "<h1>Second</h1>"]
    crawl(site.url)
    assert crawl.files() == ["guide.md", "index.md"]
    assert (len(site.hits_on("/app.js")), site.hits_on("/a.png")) == (1, [])
    crawl(site.url)
    assert crawl.outcomes(site) == {"/": "unchanged", "/#/guide": "changed"}


def test_a_scripts_redirect_gets_the_status_and_scope_of_its_target(site, other_site, crawl):
    targets = {"/lost": "/missing", "/away": other_site.url, "/old": "/new"}
    site.pages |= {path: shell(f"setTimeout(() => location = '{target}', 50)") for path, target in targets.items()}
    site.pages |= {"/": page("Home", *targets), "/new": page("New")}
    crawl(site.url)
    assert crawl.files() == ["index.md", "new.md"]
    assert crawl.manifest(site)["/missing"]["status"] == 404
    assert not other_site.hits


def test_waiting_scrolling_actions_and_a_saved_login(site, crawl):
    feed = "let n = 0; const more = () => show(`<p style='height: 3000px'>Batch ${n++} of the feed, which never ends.</p>`);"
    late = "setTimeout(() => show('<p id=late>Late ' + localStorage.who + '</p>'), 3500);"
    html = shell(
        feed + late + "more(); onscroll = () => scrollY + 1000 > document.body.scrollHeight && more()",
        "<button onclick=\"show('<p>Clicked</p>')\">Go</button>",
    )
    site.pages["/"] = lambda hit: html if hit.headers.get("cookie") == "id=1" else Reply(status=401)
    cookie = {"name": "id", "value": "1", "domain": "127.0.0.1", "path": "/"}
    crawl.write(
        "state.json",
        json.dumps(
            {"cookies": [cookie], "origins": [{"origin": site.url, "localStorage": [{"name": "who", "value": "me"}]}]}
        ),
    )
    crawl.write("mine.py", "async def act(page): await page.evaluate('document.querySelector(`button`).click()')")
    crawl(site.url, JS_WAIT_FOR="#late", JS_SCROLLS=3, JS_ACTIONS="mine.act", JS_STATE="state.json")

    markdown = crawl.read("index.md")
    assert all(part in markdown for part in ("Late me", "Clicked", "Batch 3"))
    assert "Batch 9" not in markdown


def test_a_login_stays_with_its_origin(site, other_site, crawl):
    other = other_site.url
    site.pages["/"] = shell(
        f"show('<iframe src={other}/frame></iframe>');"
        f"Promise.allSettled(['/hop', '{other}/direct'].map(url => fetch(url, {{mode: 'no-cors', credentials: 'include'}})))"
        ".then(() => fetch('/api')).then(r => r.text()).then(show)"
    )
    site.pages |= {
        "/hop": redirect(other + "/hopped"),
        "/api": lambda hit: f"<p>{hit.headers.get('x-key')} {hit.headers.get('cookie')}</p>",
    }
    crawl(site.url, HEADERS={"X-Key": "secret1"}, COOKIES="id=secret2")

    assert "secret1 id=secret2" in crawl.read("index.md")
    assert {hit.path for hit in other_site.hits} >= {"/direct", "/hopped"}
    assert "secret" not in str(other_site.hits)


def test_a_public_site_cannot_reach_a_private_address(site, crawl):
    """Both servers are ours, on loopback. The crawl is told to take 127.0.0.1 for public."""
    crawl.write(
        "pretend.py",
        "from ripperoni_scrapy.crawling import networks\nnetworks.is_public = '127.0.0.1'.__eq__\nclass Pretend: ...",
    )
    without_chromiums_guard = {"args": ["--disable-features=LocalNetworkAccessChecks"]}
    with Site("127.0.0.2") as private:
        inside = private.url
        worker = f"new Worker(URL.createObjectURL(new Blob([`fetch('{inside}/worker')`])));"
        site.pages["/"] = shell(
            f"{worker} new WebSocket('{inside.replace('http', 'ws')}/socket'); fetch('{inside}/fetch'); fetch('/hop');"
            f"show('<iframe src={inside}/frame></iframe>');"
            f"setTimeout(() => fetch('/data').then(r => r.text()).then(show), 700)"
        )
        site.pages |= {
            "/hop": redirect(inside + "/hopped"),
            "/data": f'<p>{"Done. " * 60}</p><img src="{inside}/i.png">',
        }
        crawl(
            site.url,
            IMAGES="download",
            scrapy={"EXTENSIONS": {"pretend.Pretend": 0}, "PLAYWRIGHT_LAUNCH_OPTIONS": without_chromiums_guard},
        )
        assert "Done" in crawl.read("index.md")
        assert not private.hits

        crawl(site.url, IMAGES="download", task="unguarded")
        assert {hit.path for hit in private.hits} >= {"/worker", "/socket", "/fetch", "/hopped", "/i.png"}


def test_a_rendered_page_has_a_size_limit(site, crawl):
    site.pages["/"] = shell("show('<p>' + 'word '.repeat(9000))")
    assert "larger than DOWNLOAD_MAXSIZE" in crawl(site.url, expect=1, scrapy={"DOWNLOAD_MAXSIZE": 20_000}).log


@pytest.mark.parametrize("victim", ["chrom", "node"])
def test_the_crawl_survives_a_killed_process_and_leaves_none_behind(site, crawl, victim):
    site.pages |= {f"/{n}": shell(f"fetch('/ping').then(() => show('<h1>Page {n}</h1>'))") for n in range(16)}
    site.pages |= {"/": page("Home", *map(str, range(16))), "/ping": Reply(delay=0.3)}
    crawl.environment["MARK"] = str(crawl.cwd)
    process = crawl.start(site.url)
    wait_for(lambda: len(site.hits_on("/ping")) > 3)
    children = psutil.Process(process.pid).children(recursive=True)
    next(child for child in children if victim in os.path.basename(child.exe())).kill()
    assert "Traceback" not in crawl.wait(process).log

    assert len(crawl.files()) == 17
    wait_for(
        lambda: (
            not any(
                (found.info["environ"] or {}).get("MARK") == str(crawl.cwd)
                for found in psutil.process_iter(["environ"])
            )
        )
    )


def test_without_a_browser_static_pages_carry_on(site, crawl):
    site.pages |= {"/": page("Home", "app"), "/app": shell("show('<p>Text</p>')")}
    crawl.environment |= {"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": str(crawl.cwd)}
    assert "run: playwright install chromium" in crawl(site.url, expect=1).log
    assert crawl.outcomes(site) == {"/": "new", "/app": "failed"}


def test_another_spiders_request_can_ask_for_rendering(site, crawl):
    site.pages |= {"/a": shell("show('<p>Built</p>')"), "/b": shell("show('<p>Built</p>')")}
    crawl.write(
        "mine.py",
        """
import scrapy

class Mine(scrapy.Spider):
    name = "mine"

    async def start(self):
        yield scrapy.Request(self.url + "/a", meta={"ripperoni_js": True})
        yield scrapy.Request(self.url + "/b")

    def parse(self, response):
        print(response.url[-2:], response.css("#root p::text").get())
""",
    )
    assert sorted(crawl(site.url, spider="mine", scrapy={"SPIDER_MODULES": "mine"}).log.splitlines()) == [
        "/a Built",
        "/b None",
    ]
