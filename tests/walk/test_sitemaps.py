import gzip

import pytest

from ripperoni_scrapy.crawling.sitemaps import is_xml_sitemap, read_sitemap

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
