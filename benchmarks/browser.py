"""Sites that need a browser."""

import tempfile
import time
from pathlib import Path

from benchmarks.measuring import peer_spider, race, report, ripperoni, watch
from benchmarks.sites import serve


def browser(_):
    """Sites of app shells, against scrapy-playwright on every page."""
    for name, pages, every, peer in (
        ("one shell in ten", 300, 10, "playwright"),
        ("all shells", 150, 1, "playwright-idle"),
    ):
        with serve(pages=pages, shell_every=every) as (url,):
            times = race(
                {"ours": lambda out: ripperoni(url, out), peer: lambda out: peer_spider(peer, url, out)}, rounds=1
            )
        report(f"{pages} pages, {name}", times["ours"], peer, times[peer])


def soak(_):
    """Memory while 1,000 pages are rendered."""
    with serve(pages=1000, shell_every=1) as (url,), tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        samples, left_behind = watch(ripperoni(url, out))
        pages = len(list(Path(out).rglob("*.md")))
    fifths = [max(samples[len(samples) * part // 5 : len(samples) * (part + 1) // 5]) for part in range(5)]
    print(
        f"{pages} rendered pages in {time.perf_counter() - started:.0f} s; peak MB in each fifth of the run: {fifths}"
    )
    print(f"processes left behind: {left_behind}")
