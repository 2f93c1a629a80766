from tests.server import Reply, page


def test_fields_tree_and_raw_html(site, crawl):
    body = '\n<h2>Größe</h2>\n<b class="price">3</b><a class="tag" href="#x">a</a><a class="tag" href="#y">b</a>'
    site.pages["/"] = Reply(page("Shop", body=body).encode("cp1252"), type="text/html; charset=windows-1252")
    fields = {"price": ".price::text", "tags": ["a.tag::attr(href)"], "title": "string(//h1)", "sku": "#sku::text"}
    log = crawl(site.url, FIELDS=fields, TREE=True, RAW_HTML=True).log

    record = crawl.record("index.json")
    assert record["data"] == {"price": "3", "tags": ["#x", "#y"], "title": "Shop", "sku": None}
    assert "matched on no page: sku" in log
    assert record["tree"]["type"] == "html"
    heading = record["symbols"][1]
    assert crawl.read("index.html").split("\n")[heading["line"] - 1] == "<h2>Größe</h2>"
    assert crawl.read("index.md").split("\n")[heading["markdown_line"] - 1] == "## Größe"


def test_xhtml_is_known_by_its_content_type(site, crawl):
    html = '<html><head><script src="a.js"/></head><body><h1>Kept</h1>' + "<div>" * 1000 + "deep</body></html>"
    site.pages["/"] = Reply(html, type="application/xhtml+xml")
    crawl(site.url, TREE=True, CONTENT="full")
    assert crawl.read("index.md") == "# Kept\n\ndeep\n"
