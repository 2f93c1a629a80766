"""Remembering a link for a whole folder or site never changes where it leads."""

import pytest

from ripperoni_scrapy.html.urls import resolve_link
from ripperoni_scrapy.urls import resolve

REFERENCES = [
    *("", " ", "?page=2", "#top", ".", "..", "next.html", "next.html?a=1#b", "../up/", "é.html", " padded", "a b"),
    *("/", "/root", "//other.example/x", "https://other.example", "http://", "https:", "https:?q", "https:next"),
    *("mailto:a@example.com", "javascript:void(0)", "\\back"),
]


@pytest.mark.parametrize(
    "base",
    [
        "https://example.com/docs/first.html?v=1#part",
        "https://example.com/docs/second.html",
        "https://user@example.com:8443/docs/",
        "http://example.com",
        "file:///C:/docs/page.html",
        "urn:example:page",
        None,
    ],
)
def test_it_resolves_as_against_the_whole_base(base):
    assert [resolve_link(base, link) for link in REFERENCES] == [resolve(base, link) for link in REFERENCES]
