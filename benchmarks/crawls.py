"""Whole crawls."""

import compileall
import subprocess
import tempfile
from pathlib import Path
from urllib.request import urlopen

from benchmarks.measuring import (
    MANUAL,
    PEERS,
    ROOT,
    crawl4ai_python,
    peer_program,
    peer_spider,
    race,
    report,
    ripperoni,
    seconds,
)
from benchmarks.sites import serve
from benchmarks.static_sites import serve_folder, write_real_pages
from ripperoni_scrapy import Mirror

POSTGRESQL = "/usr/share/doc/postgresql-doc-15/html"
ALL_OUTPUTS = {"FRONT_MATTER": 1, "LINKS": "local", "IMAGES": "download", "CHUNKS": 1, "LLMS_TXT": 1}


def manual(_):
    """The Python manual, against Scrapy with trafilatura and against Crawl4AI."""
    with serve_folder(MANUAL) as url:
        times = race(
            {
                "default": lambda out: ripperoni(url, out),
                "CONTENT=full": lambda out: ripperoni(url, out, CONTENT="full"),
                "Scrapy with trafilatura": lambda out: peer_spider("trafilatura", url, out),
                "Crawl4AI": lambda out: [crawl4ai_python(), PEERS / "crawl4ai_crawl.py", url, out],
            }
        )
    for ours in ("default", "CONTENT=full"):
        for peer in ("Scrapy with trafilatura", "Crawl4AI"):
            report(f"Python manual, {ours}", times[ours], peer, times[peer])


def quick(_):
    """A quiet night at a 5,000-page site with three edits, with and without --quick."""
    with serve(pages=5000, has_sitemap=True) as (url,), tempfile.TemporaryDirectory() as out:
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


def floor(arguments):
    """Four sites against crawlberg and the fetch-only spider; an unchanged recrawl; and all optional outputs."""
    for name, folder in (("Python manual", MANUAL), ("PostgreSQL manual", POSTGRESQL)):
        with serve_folder(folder) as url:
            compare(name, url)
    if arguments.corpus:
        with tempfile.TemporaryDirectory() as folder, serve_folder(folder) as url:
            write_real_pages(arguments.corpus, folder)
            compare("real pages", url, "1", JS="never")  # their scripts are on the web
    with serve(pages=5000) as (url,):
        compare("5,000 small pages", url)


def compare(name, url, *depth, **settings):
    with tempfile.TemporaryDirectory() as kept:
        seconds(ripperoni(url, kept, **settings))
        commands = {
            "default": lambda out: ripperoni(url, out, **settings),
            "crawlberg": lambda out: crawlberg(url, out, *depth),
            "fetch-only": lambda out: peer_spider("fetch-only", url, out),
            "recrawl": lambda _: ripperoni(url, kept, **settings),
        }
        if not depth:  # the images of real pages are on the web too
            commands["all outputs"] = lambda out: ripperoni(url, out, **ALL_OUTPUTS)
        times = race(commands)
    for peer in ("crawlberg", "fetch-only"):
        report(name, times["default"], peer, times[peer])
    report(f"{name}, unchanged", times["recrawl"], "fetch-only", times["fetch-only"])
    if not depth:
        report(f"{name}, all outputs", times["all outputs"], "default", times["default"])


def start(arguments):
    """A crawl of one page, against the fetch-only spider, and against the commit that --against names."""
    with serve(pages=1) as (url,), tempfile.TemporaryDirectory() as earlier:
        commands = {"default": lambda out: ripperoni(f"{url}p/0", out)}
        commands["fetch-only"] = lambda out: peer_spider("fetch-only", f"{url}p/0", out)
        if arguments.against:
            archive = subprocess.check_output(["git", "archive", arguments.against], cwd=ROOT)
            subprocess.run(["tar", "x", "-C", earlier], input=archive, check=True)
            commands[arguments.against] = lambda out: ["env", "-C", earlier, *commands["default"](out)]
        for folder in (ROOT, earlier):
            compileall.compile_dir(Path(folder, "ripperoni_scrapy"), quiet=2)
        times = race(commands, 21)
    for peer in list(commands)[1:]:
        report("one page", times["default"], peer, times[peer])


def latency(_):
    """1,000 pages with 100 ms of latency, even and erratic, against crawlberg."""
    for name, jitter in (("even", 0), ("erratic", 0.5)):
        with serve(pages=1000, latency=0.1, jitter=jitter) as (url,):
            times = race({"default": lambda out: ripperoni(url, out), "crawlberg": lambda out: crawlberg(url, out)}, 3)
        report(f"1,000 pages, {name} latency", times["default"], "crawlberg", times["crawlberg"])


def load(_):
    """How many requests a server with one worker, or with four, has at a time on average."""
    for workers in (1, 4):
        with serve(pages=150 * workers, latency=0.05, jitter=0.3, workers=workers) as (url,):
            for name, command in (("Ripperoni", ripperoni), ("crawlberg", crawlberg)):
                with tempfile.TemporaryDirectory() as out:
                    taken = seconds(command(url, out))
                with urlopen(f"{url}load") as answer:
                    print(f"{workers} worker(s), {name}: {float(answer.read()):.1f} at a time, {taken:.1f} s")


def crawlberg(url, out, *depth):
    return [peer_program(), PEERS / "crawlberg_crawl.py", url, out, *depth]
