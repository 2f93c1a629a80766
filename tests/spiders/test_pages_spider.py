import pytest

from ripperoni_scrapy.crawling.url_list import read_url_list
from ripperoni_scrapy.errors import SetupError
from tests.server import page

URLS = ["https://example.com/a", "https://example.com/b?x=1,2"]
A, B = URLS


def test_only_the_listed_pages_are_fetched(site, other_site, crawl):
    site.pages |= {"/a": page("A", "/b"), "/b": page("B")}
    other_site.pages["/a"] = page("Other")
    listed = f"{site.url}/a\n{other_site.url.removeprefix('http://')}/a\nnot a url\n{site.url}/a#again\n"
    log = crawl(spider="pages", urls="-", stdin=listed).log

    assert crawl.files() == [f"127.0.0.1_{other_site.server_port}/a.md", "a.md"]
    assert [hit.path for hit in site.page_hits()] == ["/a"]
    assert "line 3: 'not a url'" in log


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}".encode(),
        f"\ufeff# reading list\r\n\r\n  {A}  # first\r\n{B}\r\n".encode(),
        f"{A}\r{B}\r".encode("utf-16"),
        b"example.com/a\nexample.com/b?x=1,2\n",
        f'URL\n{A}\n"{B}"\n'.encode(),
        f'Title,URL,Image\nCafé,{A},https://example.com/i.png\n"B, too","{B}",\n'.encode("cp1252"),
        f"Export of 3 May;;\n;;\nname;Link;price\na;{A};1,50\n;;\nb;{B};2,00\n".encode(),
        f"first\t{A}\nsecond\t{B}\n".encode(),
        f'sep=,\n{A},12\n"{B}",7\n'.encode(),
    ],
)
def test_lists_as_people_save_them(tmp_path, content):
    (path := tmp_path / "urls").write_bytes(content)
    assert read_url_list(str(path)) == (URLS, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no http"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"from\tto\nhttp://a.org/\thttp://b.org/", "several columns"),
    ],
)
def test_an_unusable_list_names_the_cause(tmp_path, content, cause):
    (path := tmp_path / "urls").write_bytes(content)
    with pytest.raises(SetupError, match=cause):
        read_url_list(str(path))
