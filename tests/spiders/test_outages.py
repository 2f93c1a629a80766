"""Through real crawls. tests/store/test_outages.py has the kinds of night."""

from tests.server import Reply, page

NOTICE = "<main><h1>Wartung</h1><p>Wir sind gleich wieder da.</p></main>"


def test_a_notice_is_held_back_with_its_validators_and_a_rewrite_is_fetched_once(site, crawl):
    site.grow(6)
    good = site.pages.copy()
    crawl(site.url, CHUNKS=True)
    before = crawl.contents()
    for answer in (NOTICE, Reply("{}", type="application/json")):
        site.pages = dict.fromkeys(good, answer) | {"/": good["/"]}
        log = crawl(site.url, CHUNKS=True, PRUNE=True, expect=1).log
        assert (log.count("--force"), log.count("ERROR"), crawl.contents()) == (1, 1, before)

    site.pages = good | {"/p/5": Reply(page("Größe").encode("cp1252"), type="text/html; charset=cp1252")}
    site.hits.clear()
    crawl(site.url, CHUNKS=True)
    assert sorted(hit.status for hit in site.page_hits()) == [200] + [304] * 6
    assert (crawl.outcomes(site)["/p/5"], "# Größe" in crawl.read("chunks.jsonl")) == ("changed", True)
