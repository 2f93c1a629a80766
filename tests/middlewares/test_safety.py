import base64
import gzip

import pytest
from scrapy.settings import Settings

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.options import Options
from tests.server import Reply, page, redirect

SECRET = "s3cret-value"
BASIC = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
LOGINS = {
    "header": ({"HEADERS": {"X-Api-Key": SECRET}}, "x-api-key", SECRET),
    "Scrapy's headers": ({"scrapy": {"DEFAULT_REQUEST_HEADERS": {"X-Api-Key": SECRET}}}, "x-api-key", SECRET),
    "basic": ({"AUTH": f"me:{SECRET}"}, "authorization", BASIC),
    "Scrapy's basic": (
        {"scrapy": {"HTTPAUTH_USER": "me", "HTTPAUTH_PASS": SECRET, "HTTPAUTH_DOMAIN": "127.0.0.1"}},
        "authorization",
        BASIC,
    ),
    "in the URL": ({}, "authorization", BASIC),
    "cookie": ({"COOKIES": f"id={SECRET}"}, "cookie", f"id={SECRET}"),
    "cookies.txt": ({"COOKIES": "cookies.txt"}, "cookie", f"id={SECRET}"),
}


@pytest.mark.parametrize("kind", LOGINS)
def test_a_login_reaches_its_origin_and_nothing_else(site, other_site, crawl, kind):
    options, header, value = LOGINS[kind]
    crawl.write(
        "cookies.txt",
        f"#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t{SECRET}\r\n.example.com\tTRUE\t/\tFALSE\t0\tx\ty\r\n",
    )
    site.pages["/"] = lambda hit: page("Members") if hit.headers.get(header) == value else Reply(status=401)
    site.pages["/away"] = redirect(other_site.url + "/there")
    other_site.pages["/there"] = page("Elsewhere")
    start = site.url if options else site.url.replace("//", f"//me:{SECRET}@")
    log = crawl(None, "-L", "DEBUG", spider="pages", urls="-", stdin=f"{start}/\n{start}/away", **options).log

    assert "Members" in crawl.read("index.md")
    assert other_site.hits_on("/there")
    stored = b"".join(path.read_bytes() for path in crawl.task.rglob("*") if path.is_file()).decode("latin-1")
    for place in (log, stored, str(other_site.hits)):
        assert SECRET not in place
        assert BASIC[6:] not in place


def test_a_malformed_cookie_file_names_the_line(tmp_path):
    (path := tmp_path / "cookies.txt").write_text("# Netscape HTTP Cookie File\n\n[{}]")
    with pytest.raises(SetupError, match="line 3"):
        Credentials(Options(cookies=str(path)), Settings())


def test_oversized_bodies_fail_alone(site, crawl):
    site.pages["/"] = page("Home", "plain", "bomb")
    site.pages["/plain"] = "x" * 40_000_000
    site.pages["/bomb"] = Reply(gzip.compress(bytes(200_000_000), 1), headers={"Content-Encoding": "gzip"})
    crawl(site.url, MAX_FAILURES=1)
    reasons = {path: entry["reason"] for path, entry in crawl.manifest(site).items()}
    assert reasons == {"/": None} | dict.fromkeys(("/plain", "/bomb"), "the body is larger than DOWNLOAD_MAXSIZE")


def test_a_page_that_hangs_or_kills_its_worker_fails_alone(site, crawl):
    crawl.write(
        "rules.py",
        """
import os, re

def misbehave(tree):
    print("noise on standard output")
    if "Hang" in tree.root.text:
        re.match("(a+)+b", "a" * 99)
    if "Crash" in tree.root.text:
        os.kill(os.getpid(), 9)
""",
    )
    site.grow(12)
    site.pages |= {"/p/5": page("Hang"), "/p/6": page("Crash")}
    crawl(site.url, RULES="rules.misbehave", CONVERT_TIMEOUT=2)

    failed = {path: entry["reason"] for path, entry in crawl.manifest(site).items() if entry["outcome"] != "new"}
    assert failed == {"/p/5": "conversion took more than 2 s", "/p/6": "conversion killed its worker process"}


def test_a_certificate_is_verified(site, crawl, tmp_path):
    site.use_tls(tmp_path)
    site.pages["/"] = page("Home")
    assert "certificate could not be verified" in crawl(site.url, expect=1, scrapy={"RETRY_TIMES": 0}).log
    crawl(site.url, scrapy={"DOWNLOAD_VERIFY_CERTIFICATES": False})
    assert crawl.files() == ["index.md"]
