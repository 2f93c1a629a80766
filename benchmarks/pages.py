"""Single pages, through the Python API and the command line."""

import json
import lzma
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import MANUAL, PEERS, peer_program, race, report
from benchmarks.static_sites import serve_folder

SAMPLE_SIZE = 200
PAIRS = {
    "content": ["trafilatura"],
    "convert": ["html-to-markdown", "markdownify"],
    "symbols": ["parsel symbols"],
    "xpath": ["parsel xpath"],
}


def samples(corpus):
    paths = sorted(Path(MANUAL).rglob("*.html"))
    yield "Python manual", [(path.read_text("utf-8"), f"https://example.com/{path.name}") for path in paths[::4]]
    for path in sorted(Path(corpus).glob("*.jsonl.xz")) if corpus else ():
        with lzma.open(path, "rt", encoding="utf-8") as file:
            pages = [(page["html"], page["url"]) for page in map(json.loads, file)]
        yield path.name.partition(".")[0], pages[:: max(1, len(pages) // SAMPLE_SIZE)]


def milliseconds(python, engine, pages):
    lines = "\n".join(map(json.dumps, pages))
    return float(subprocess.check_output([python, PEERS / "time_pages.py", engine], input=lines, text=True))


def api(arguments):
    """content(), convert(), symbols() and query() in CPU time a page, each with its parse."""
    for name, pages in samples(arguments.corpus):
        for work, peers in PAIRS.items():
            ours = milliseconds(sys.executable, f"ripperoni {work}", pages)
            for peer in peers:
                report(f"{name}, {work}", ours, peer, milliseconds(peer_program(), peer, pages), "ms")


def fetch(_):
    """`fetch` and `ripperoni convert URL`, against trafilatura. It refuses loopback, so curl and urllib feed it."""
    ours, theirs = str(Path(sys.executable).with_name("ripperoni")), peer_program("trafilatura")
    with serve_folder(MANUAL) as site:
        page = f"{site}library/json.html"
        urls = [f"{site}library/{path.name}" for path in sorted(Path(MANUAL, "library").glob("*.html"))[::6]]
        times = race(
            {
                "ours": lambda _: [ours, "convert", page],
                "theirs": lambda _: [
                    "sh",
                    "-c",
                    'curl -s "$0" | "$@"',
                    page,
                    theirs,
                    "--markdown",
                    "--links",
                    "--images",
                ],
            }
        )
        report("convert URL", times["ours"], "trafilatura", times["theirs"])
        engines = (sys.executable, "ripperoni"), (peer_program(), "trafilatura")
        runs = [subprocess.check_output([python, PEERS / "time_fetches.py", name, *urls]) for python, name in engines]
    for work, our, their in zip(("first fetch", "later fetches"), *map(json.loads, runs), strict=True):
        report(work, our, "trafilatura", their, "ms")


def command(_):
    """`ripperoni convert` against trafilatura's command, on one file and on a folder."""
    ours, theirs = str(Path(sys.executable).with_name("ripperoni")), peer_program("trafilatura")
    page, folder = f"{MANUAL}/library/json.html", f"{MANUAL}/library"
    flags = ["--markdown", "--links", "--images"]
    times = race(
        {
            "one": lambda _: ["sh", "-c", '"$@" < "$0"', page, ours, "convert", "-"],
            "their one": lambda _: ["sh", "-c", '"$@" < "$0"', page, theirs, *flags],
            "folder": lambda out: [ours, "convert", folder, "-o", out],
            "their folder": lambda out: [theirs, *flags, "--input-dir", folder, "--output-dir", out],
        }
    )
    report("convert, one file", times["one"], "trafilatura", times["their one"])
    report("convert, a folder", times["folder"], "trafilatura", times["their folder"])
