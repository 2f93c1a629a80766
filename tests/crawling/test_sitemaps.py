import gzip

import pytest

from ripperoni_scrapy.crawling.sitemaps import MAX_SITEMAP_SIZE, is_xml_sitemap, read_sitemap

A, B = URLS = ["https://example.com/v?x=1&id=2", "https://example.com/v?x=1&copy=3"]
URLSET = f'<?xml version="1.0"?>\n<urlset><url><loc>{A}</loc></url><url><loc><![CDATA[{B}]]></loc></url></urlset>'


@pytest.mark.parametrize(
    "body",
    [
        URLSET.encode(),
        b"\xef\xbb\xbf\n " + URLSET.replace("&id", "&amp;id").encode(),
        URLSET.encode("utf-16"),
        gzip.compress(URLSET.encode()),
        f'<urlset xmlns:x="x"><url><loc>{A}</loc><x:link rel="alternate" hreflang="de" href="{B}"/></url></urlset>'.encode(),
        f"<rss><channel><link>/</link><item><link>{A}</link></item><item><link>{B}</link></item></channel></rss>".encode(),
        f'<feed><entry><link rel="edit" href="/e"/><link href="{A}"/></entry><entry><link href="{B}"/></entry></feed>'.encode(),
        f"{A}\r{B}\r".encode(),
    ],
)
def test_sitemaps_and_feeds_as_sites_write_them(body):
    assert read_sitemap(body).pages == URLS
    assert is_xml_sitemap(body) != body.startswith(b"http")


def test_robots_txt():
    assert read_sitemap(b"# Sitemap: /old.xml\rUser-agent: *\r  SITEMAP: /new.xml\r").sitemaps == ["/new.xml"]


def test_the_base_of_a_feed_and_of_an_entry():
    entries = '<entry><link href="rye"/></entry><entry xml:base="2024/"><link href="spelt"/></entry>'
    feed = read_sitemap(f'<feed xml:base="../posts/">{entries}</feed>'.encode(), "https://example.com/blog/feeds/atom")
    assert feed.pages == ["https://example.com/blog/posts/rye", "https://example.com/blog/posts/2024/spelt"]


def test_a_sitemap_past_the_limit_is_read_that_far_with_a_warning(caplog):
    body = gzip.compress(b"https://x.test/a\n" + b"#" * MAX_SITEMAP_SIZE + b"\nhttps://x.test/b\n", 1)
    assert read_sitemap(body).pages == ["https://x.test/a"]
    assert "more than 64 MiB" in caplog.text
