import gzip
import os
import random
import sys
import time
import zlib

import brotli
import certifi
import pytest
from OpenSSL import crypto
from scrapy.http import HtmlResponse, Response
from scrapy.settings import Settings
from twisted.internet.ssl import CertificateOptions, platformTrust

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.middlewares.handler import supply_root_certificates
from ripperoni_scrapy.middlewares.politeness import _retry_after
from ripperoni_scrapy.middlewares.robots import RobotsParser
from ripperoni_scrapy.middlewares.whole_body import is_broken, zstd
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import is_html
from ripperoni_scrapy.settings import USER_AGENT
from tests.server import Reply, Site, page, redirect

TEXT = random.Random(1).randbytes(100_000).hex().encode()
PACKERS = [
    ("gzip", gzip.compress),
    ("gzip", lambda body: gzip.compress(body[:9]) + gzip.compress(body[9:])),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=1)),
    ("zstd", zstd.compress),
]


@pytest.mark.parametrize(("coding", "pack"), PACKERS)
def test_a_stream_is_whole_only_with_its_end(coding, pack):
    packed = pack(TEXT)
    assert not is_broken(packed, coding, 0)
    assert all(is_broken(packed[:end], coding, 0) for end in (0, 1, 12, len(packed) // 2, -1))
    assert not is_broken(pack(bytes(20_000_000))[:-1], coding, 1000), "it is not unpacked beyond the limit"


def test_what_follows_a_gzip_stream_does_no_harm():
    assert not is_broken(gzip.compress(TEXT) + b"\n<!-- cached -->", "gzip", 0)


def test_odd_responses_are_read_and_broken_ones_fail(site, other_site, crawl):
    def cut(text, **reply):
        return Reply(gzip.compress(text.encode())[:-20], **reply)

    packed = {"Content-Encoding": "gzip"}
    home = page("Home", "cut", "once", "long", "endless", "twice", "/v?n=蜂")
    site.pages = {
        "/": Reply(home.encode("gbk"), type="text/html; charset=gb2312", headers={"Set-Cookie": "a=1"}),
        "/robots.txt": Reply("User-agent: crawler\nDisallow: /", type="text/plain"),
        "/sitemap.xml": cut("<urlset></urlset>" + " " * 99, type="application/gzip"),
        "/cut": cut(page("Cut"), headers=packed),
        "/once": [cut(page("Once"), headers=packed), page("Once")],
        "/long": Reply(page("Long"), headers={"X-Tags": "x" * 100_000}),
        "/endless": Reply(page("Endless"), headers={"X-Tags": "x" * 300_000}),
        "/twice": Reply(page("Twice"), type="text/html, text/html"),
        "/v?n=%B7%E4": page("Bee"),
    }
    crawl.environment |= {"TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": other_site.url, "TLDEXTRACT_CACHE": str(crawl.cwd)}
    log = crawl(site.url, MAX_FAILURES=1, scrapy={"RETRY_TIMES": 1}).log

    reasons = {path: entry["reason"] for path, entry in crawl.manifest(site).items()}
    assert "a header is longer than 256 KiB" in reasons.pop("/endless")
    assert reasons.pop("/cut") == "the gzip stream is cut short or corrupt"
    assert reasons == dict.fromkeys(("/", "/once", "/long", "/twice", "/v?n=%B7%E4"))
    assert "sitemap.xml could not be read: the gzip stream" in log
    assert site.hits_on("/long")[0].headers["cookie"] == "a=1"
    assert not other_site.hits, "the public suffix list is not downloaded"


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        (TEXT, "text/html, text/html", True),
        (TEXT, 'text/plain, text/html; x="a,b/c", */*', True),
        (TEXT, "text/html, image/png", False),
        (b"<p>A stray\x0b\x00 character</p>" + bytes(500), "text/html", True),
        (page("Wide").encode("utf-16"), "text/html", True),
        (page("Wide").encode("utf-16-be"), "text/html; charset=utf-16be", True),
        (random.Random(1).randbytes(300), "text/html", False),
        (bytes(300), "text/html", False),
        (b"%PDF-1.4\n" + TEXT, "text/html; charset=utf-8", False),
    ],
    ids=range(9),
)
def test_what_is_html(body, kind, expected):
    assert is_html(HtmlResponse("https://example.com/", body=body, headers={"Content-Type": kind})) is expected


@pytest.mark.parametrize(
    ("group", "user_agent", "is_ours"),
    [
        *((name, USER_AGENT, False) for name in ("crawler", "Scrapy", "Ripper", "Ripperoni-News", "a")),
        *((name, USER_AGENT, True) for name in ("ripperoni", "Ripperoni/2.0", "RIPPERONI # us")),
        ("Foobot", "Mozilla/5.0 (compatible; Foobot/1.0)", True),
        ("Foobot", "Mozilla/5.0 (X11; Linux) Chrome/120.0 Safari/537.36 Foobot/1.0", True),
        ("Mozilla", "Mozilla/5.0 (compatible; Foobot/1.0)", False),
    ],
)
def test_a_robots_group_is_ours_by_name(group, user_agent, is_ours):
    rules = f"\ufeffUser-agent: {group}\rAllow: /\rCrawl-delay: 1\r\rUser-agent: *\rDisallow: /"
    parser = RobotsParser(rules.encode(), None)
    assert parser.allowed("https://example.com/a", user_agent) is is_ours
    assert parser.crawl_delay(user_agent) == (1 if is_ours else None)


def test_a_robots_txt_that_cannot_be_read_allows_nothing(crawl):
    """All the servers are ours, on loopback. A stub of the resolver calls one of them private."""
    crawl.write(
        "stub.py",
        "from ripperoni_scrapy.crawling.networks import Addresses\n"
        "async def of(self, host): return ['10.0.0.1' if host == 'localhost' else '93.184.216.34']\n"
        "Addresses.of = of\nclass Stub: ...",
    )
    with Site() as private, Site() as corrupt, Site() as binary, Site() as large, Site() as inward, Site() as loop:
        answers = {
            corrupt: (Reply(b"\x1f\x8b broken", headers={"Content-Encoding": "gzip"}), "damaged"),
            binary: (Reply(gzip.compress(b"User-agent: *")), "not text"),
            large: (Reply("#" * 20_000), "larger than"),
            inward: (redirect(private.url.replace("127.0.0.1", "localhost")), "private address"),
            loop: (redirect("/robots.txt"), None),
        }
        for server, (answer, _) in answers.items():
            server.pages = {"/": page("Home"), "/robots.txt": answer}
        settings = {"EXTENSIONS": {"stub.Stub": 0}, "DOWNLOAD_MAXSIZE": 10_000, "RETRY_TIMES": 0}
        urls = "\n".join(server.url for server in answers)
        assert "Traceback" not in crawl(spider="pages", urls="-", stdin=urls, scrapy=settings, expect=1).log

        for server, (_, fault) in answers.items():
            assert bool(server.page_hits()) is (fault is None)
            assert fault is None or fault in crawl.manifest(server)["/"]["reason"]
        assert not private.hits


def test_a_robots_txt_that_redirects_to_a_dead_host_allows_nothing(site, crawl):
    with Site() as dead:
        site.pages = {"/": page("Home"), "/robots.txt": redirect(dead.url)}
    assert "robots.txt could not be read" in crawl(site.url, expect=1, scrapy={"RETRY_TIMES": 0}).log
    assert not site.page_hits()


def test_a_corrected_charset_or_a_new_login_gives_a_new_copy(site, crawl):
    def serve(charset):
        def same_bytes(hit):
            body = page("Café").encode()
            return Reply(body, type=f"text/html; charset={charset}")

        def gate(hit):
            status = 304 if "if-none-match" in hit.headers else 200
            text = "" if status == 304 else page("Whole story" if "cookie" in hit.headers else "Teaser")
            return Reply(text, status, {"ETag": '"1"'})

        def tagged(hit):
            is_asked = "if-none-match" in hit.headers
            return Reply(
                "" if is_asked else page("Thé"), 304 if is_asked else 200, {"ETag": '"1"'}, same_bytes(hit).type
            )

        site.pages = {
            "/": page("Home", "plain", "tagged", "gate"),
            "/plain": same_bytes,
            "/tagged": tagged,
            "/gate": gate,
        }

    site.validators = False
    serve("iso-8859-1")
    crawl(site.url)
    assert "CafÃ©" in crawl.read("plain.md")
    serve("utf-8")
    crawl(site.url)
    assert "Café" in crawl.read("plain.md") and "Thé" in crawl.read("tagged.md")
    assert [hit.status for hit in site.hits_on("/gate")] == [200, 304]
    crawl(site.url, COOKIES="a=1")
    assert "Whole story" in crawl.read("gate.md")


def test_the_digest_of_a_login_changes_only_with_it():
    def digest(**options):
        return Credentials(Options(**options), Settings()).digest("task")

    assert digest(cookies="a=1; b=2") == digest(cookies="b=2; a=1")
    assert len({digest(), digest(cookies="a=1"), digest(auth="a:1"), digest(headers={"Accept-Language": "de"})}) == 4


@pytest.mark.parametrize(
    ("path", "value"), [("/", "top"), ("/docs", "docs"), ("/docs/a", "docs"), ("/docs-old", "top")]
)
def test_a_cookies_path_ends_at_a_slash_and_the_nearest_wins(tmp_path, path, value):
    (file := tmp_path / "cookies.txt").write_text(
        "example.com\tFALSE\t/docs\tFALSE\t0\tid\tdocs\nexample.com\tFALSE\t/\tFALSE\t0\tid\ttop\n"
    )
    credentials = Credentials(Options(cookies=str(file)), Settings())
    credentials.take_from("https://example.com/")
    assert credentials.cookies_for(f"https://example.com{path}") == {"id": value}


@pytest.mark.parametrize("date", ["Thu Jan  1 00:01:00 1970", "Thu, 01 Jan 1970 00:01:00 GMT"])
def test_retry_after_is_in_gmt(monkeypatch, date):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        patch.setattr(time, "time", lambda: 0)
        time.tzset()
        wait = _retry_after(Response("https://example.com/", headers={"Retry-After": date}))
    time.tzset()
    assert wait == 60


def test_certifis_roots_are_trusted_where_openssl_has_none(site, tmp_path, monkeypatch):
    site.use_tls(tmp_path)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, "")  # so that it is restored
        del os.environ[name]
    monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "site.pem"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        supply_root_certificates()
    context = CertificateOptions(trustRoot=platformTrust()).getContext()
    certificate = crypto.load_certificate(crypto.FILETYPE_PEM, (tmp_path / "site.pem").read_bytes())
    assert crypto.X509StoreContext(context.get_cert_store(), certificate).get_verified_chain()
