import pytest

from ripperoni_scrapy import Document
from ripperoni_scrapy.html.links import find_refresh, refresh_target

URL = "https://example.com/docs/"


@pytest.mark.parametrize(
    ("instruction", "target"),
    [
        ("0; url=O'Brien", "O'Brien"),
        ("0;URL = 'a b' ignored", "a%20b"),
        ('1, "O\'Brien"', "O'Brien"),
        ("0 url=a", "a"),
        (".5; urls.html", "urls.html"),
        *((reload, None) for reload in ("0", "0;", "0; url=", "0; url=''")),
        *((other, None) for other in ("60; url=a", "soon; url=a", "0x; url=a", "; url=a", "9" * 5000 + ";a")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_refresh_grammar(instruction, target):
    assert refresh_target(instruction, URL) == (target and URL + target)


def test_the_first_valid_refresh_counts():
    tags = "".join(f'<meta http-equiv=refresh content="{content}">' for content in ("", "0; a", "0; b"))
    assert find_refresh(Document(tags).dom, URL) == URL + "a"


@pytest.mark.parametrize(
    ("markup", "folder"),
    [
        ("<p>Text</p><base href=/one/><base href=/two/>", "one"),
        ("<base target=_top><template><base href=/one/></template><base href=/two/>", "two"),
        ("<base href=''><base href=/two/>", "docs"),
    ],
)
def test_the_first_base_counts_wherever_it_stands(markup, folder):
    document = Document(f"{markup}<p><a href=a>Link</a></p>", URL)
    assert document.links() == [f"https://example.com/{folder}/a"]
    assert f"/{folder}/a)" in document.content()


def test_a_query_is_in_the_pages_encoding_and_a_path_in_utf_8():
    document = Document('<meta charset=latin1><a href="é?q=é&amp;r=&#34562;#é">Link</a>'.encode("latin-1"), URL)
    assert document.links() == [URL + "%C3%A9?q=%E9&r=%26%2334562%3B"]
    assert "?q=%E9&" in document.content()
