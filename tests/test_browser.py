import pytest

from tests.server import page

pytestmark = pytest.mark.usefixtures("browser")


def test_always_renders_pages_that_look_complete(site, crawl):
    site.pages["/"] = page("Home", body="<script>document.querySelector('main').append('Added by a script.')</script>")
    crawl(site.url, JS="always")
    assert "Added by a script." in crawl.read("index.md")
    assert crawl.record("index.json")["rendered"] is True
