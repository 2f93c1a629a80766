"""Whole crawls."""

import tempfile

from benchmarks.measuring import MANUAL, PEERS, peer_program, peer_spider, race, report, ripperoni, seconds
from benchmarks.sites import serve

ALL_OUTPUTS = {"FRONT_MATTER": 1, "LINKS": "local", "IMAGES": "download", "CHUNKS": 1, "LLMS_TXT": 1}


def manual(_):
    """The Python manual, against Scrapy with trafilatura and against Crawl4AI."""
    with serve("static", folder=MANUAL) as (url,):
        times = race(
            {
                "default": lambda out: ripperoni(url, out),
                "CONTENT=full": lambda out: ripperoni(url, out, CONTENT="full"),
                "Scrapy with trafilatura": lambda out: peer_spider("trafilatura", url, out),
                "Crawl4AI": lambda out: [peer_program(), PEERS / "crawl4ai_crawl.py", url, out],
            }
        )
    for ours in ("default", "CONTENT=full"):
        for peer in ("Scrapy with trafilatura", "Crawl4AI"):
            report(f"Python manual, {ours}", times[ours], peer, times[peer])


def floor(_):
    """Three sites against the fetch-only spider; an unchanged recrawl; and the cost of all optional outputs."""
    sites = {
        "Python manual": serve("static", folder=MANUAL),
        "PostgreSQL manual": serve("static", folder="/usr/share/doc/postgresql-doc-15/html"),
        "5,000 small pages": serve("generated", pages=5000),
    }
    for name, site in sites.items():
        with site as (url,), tempfile.TemporaryDirectory() as kept:
            seconds(ripperoni(url, kept))
            times = race(
                {
                    "default": lambda out: ripperoni(url, out),
                    "fetch-only": lambda out: peer_spider("fetch-only", url, out),
                    "recrawl": lambda _: ripperoni(url, kept),
                    "all outputs": lambda out: ripperoni(url, out, **ALL_OUTPUTS),
                }
            )
        report(name, times["default"], "fetch-only", times["fetch-only"])
        report(f"{name}, unchanged", times["recrawl"], "fetch-only", times["fetch-only"])
        report(f"{name}, all outputs", times["all outputs"], "default", times["default"])
