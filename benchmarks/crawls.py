"""Whole crawls."""

import tempfile
from pathlib import Path
from urllib.request import urlopen

from benchmarks.measuring import MANUAL, PEERS, peer_program, peer_spider, race, report, ripperoni, seconds
from benchmarks.sites import serve
from ripperoni_scrapy import Mirror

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


def quick(_):
    """A quiet night at a 5,000-page site with three edits, with and without --quick."""
    with serve("generated", pages=5000, has_sitemap=True) as (url,), tempfile.TemporaryDirectory() as out:
        seconds(ripperoni(url, out))
        nights = []
        for is_quick in (1, 0):
            urlopen(f"{url}edit").close()
            taken = seconds(ripperoni(url, out, QUICK=is_quick))
            with urlopen(f"{url}requests") as count:
                nights.append((taken, int(count.read())))
            print(f"  quick={is_quick}: {len(Mirror(next(Path(out).iterdir())).changes(last=1))} edits found")
    report("--quick", nights[0][0], "a full check", nights[1][0])
    print(f"requests: {nights[0][1]} against {nights[1][1]}, or {nights[0][1] / nights[1][1]:.1%}")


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
