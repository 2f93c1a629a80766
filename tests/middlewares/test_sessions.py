import secrets

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.sessions import secrets_among, without_secrets, without_sessions
from ripperoni_scrapy.run.packing import pack, unpack
from tests.server import Reply, page, redirect

ID = "0a1b2c3d4e5f60718293"
URL = "https://example.com/"


def links(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (links(f"/a;jsessionid={ID}.node1?b=1#c"), links("/a?b=1#c")),
        (links(f"/a?PHPSESSID={ID}&amp;b=1", f"/a?b=1&PHPSESSID={ID}"), links("/a?b=1", "/a?b=1")),
        (links(f"/(S({ID}))/a", f"/(X(1)S({ID}))/b"), links("/a", "/b")),
        (f"<img src=/a.png;jsessionid={ID}><input value='{ID}'>", "<img src=/a.png><input value=''>"),
        (links("https://me:p@ss@example.org/a", "//me@example.org/"), links("https://example.org/a", "//example.org/")),
        (links(f"/a?sid={ID}", f"/b?c=1&#38;sid={ID}", "/c", "#top"), links("/a", "/b?c=1", "/c", "#top")),
    ],
)
def test_what_is_taken_out(before, after):
    assert without_sessions(before, URL) == after


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        (links(f"/talk?session_id={ID}"), URL),
        (links(f"/talk?session_id={ID}", f"/talk?session_id={ID[::-1]}"), URL),
        (links(f"/slides?session_id={ID}", f"/video?session_id={ID}", "/"), f"{URL}talk?session_id={ID}"),
        (links("/a?sid=23191137", "/b?sid=23191137"), URL),
        (links("ssh://git@example.com/a", "https://example.com/@me", "mailto:me@example.com"), URL),
        (f'<pre>&lt;a href="/a;jsessionid={ID}?PHPSESSID={ID}"&gt; https://user:pass@example.com/</pre>', URL),
    ],
)
def test_what_stays(markup, url):
    assert without_sessions(markup, url) == markup


def test_which_cookies_are_secret():
    given = {"a": ID, "region": "us-east-1", "auth": "open-sesame", "lang": "en", "sidebar": "collapsed"}
    received = {"last_seen": f"b{ID}", "c": f"c{ID}", "d": f"d{ID}", "session_state": "anonymous"}
    text = links(f"/item?id=b{ID}", f"/?session_id=c{ID}", f"/?d=d{ID}")
    assert secrets_among(given | received, given, text) == [ID, "open-sesame", f"c{ID}", f"d{ID}"]


def test_a_secret_goes_wherever_it_stands_unless_it_is_a_word():
    before = f"{ID} is anonymous: /{ID}/a?next=%2F{ID}&b=1&as=anonymous /b;v={ID}?c"
    assert without_secrets(before, [ID, "anonymous"]) == " is anonymous: /a?b=1 /b?c"


def test_no_session_reaches_the_output_or_changes_a_page(site, crawl):
    def serve(hit):
        path, _, query = hit.path.partition("?")
        if path == "/":
            own = secrets.token_hex(12)
            targets = f"/a?visitor={ID}", f"/b?session_id={own}", "/moved", "/picky", f"/talk?session_id={ID[::-1]}"
            body = f"<p>{links(*targets, 'https://me:hunter2@example.com/')}</p>"
            return Reply(page("Home", body=body), headers={"Set-Cookie": f"own={own}"})
        if path == "/moved":
            return redirect(f"/c?visitor={ID}")
        if path == "/picky" and not query:
            return redirect(f"/picky?sid={secrets.token_hex(12)}", 302)
        return None if "." in path else page(path)

    site.fallback = serve
    options = {"COOKIES": f"member={ID}", "CHUNKS": True, "TREE": True, "FIELDS": {"all": ["a::attr(href)"]}}
    crawl(site.url, **options)
    before = crawl.contents()
    assert set(crawl.outcomes(site)) == {"/", "/a", "/b", "/c", "/moved", "/picky", f"/talk?session_id={ID[::-1]}"}
    assert len(crawl.files()) == 6
    stored = b"".join(path.read_bytes() for path in crawl.task.rglob("*") if path.is_file())
    assert ID.encode() not in stored and b"hunter2" not in stored

    crawl(site.url, **options)
    assert crawl.contents() == before


def test_a_response_that_is_kept_has_no_secret():
    request = Request(URL, meta={meta.SECRETS: [ID]})
    body, headers = f"<p>Grüße {ID}</p>", {"Link": f"</a?s={ID}>", "Set-Cookie": f"s={ID}"}
    packed = pack(HtmlResponse(f"{URL}?s={ID}", body=body, headers=headers, encoding="cp1252", request=request))
    assert ID.encode() not in packed
    assert unpack(packed).text == "<p>Grüße </p>"
