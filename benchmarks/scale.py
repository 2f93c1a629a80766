"""Large crawls, many workers, and the cost to another project's spider."""

import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.crawls import ALL_OUTPUTS
from benchmarks.measuring import MANUAL, PEERS, ROOT, race, report, ripperoni, watch
from benchmarks.reading import time_searches
from benchmarks.sites import serve
from benchmarks.static_sites import serve_folder


def scale(_):
    """Time a page and memory at 10,000 and 100,000 pages, with every output on; and searches of them."""
    for pages in (10_000, 100_000):
        with serve(pages=pages) as (url,), tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            samples, _ = watch(ripperoni(url, out, TREE=1, RAW_HTML=1, **ALL_OUTPUTS))
            taken = time.perf_counter() - started
            ledger = next(Path(out).rglob("ledger.sqlite")).stat().st_size
            time_searches(next(Path(out).iterdir()))
        print(
            f"{pages} pages: {taken / pages * 1000:.2f} ms a page, {max(samples)} MB at most, "
            f"{ledger // pages} ledger bytes a page"
        )


def cluster(_):
    """Four workers against one, on 40 hosts that take a second to answer."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as redis,
        serve(40, pages=40, latency=1) as hosts,
    ):
        times = {}
        for count in (1, 4):
            with tempfile.TemporaryDirectory() as out:
                (urls := Path(out, "urls.txt")).write_text(
                    "".join(f"{host}p/{n}\n" for host in hosts for n in range(40))
                )
                crawl = ripperoni(urls, out, spider="pages", REDIS_URL=f"redis://127.0.0.1:{port}", WORKERS=1)
                started = time.perf_counter()
                for worker in [subprocess.Popen(crawl, cwd=ROOT, stderr=subprocess.DEVNULL) for _ in range(count)]:
                    worker.wait()
                times[count] = time.perf_counter() - started
                print(f"  {count} worker(s) wrote {len(list(Path(out).rglob('*.md')))} pages")
        redis.terminate()
    report("four workers", times[4], "one worker", times[1])


def capture(_):
    """The fetch-only spider with and without RIPPERONI_CAPTURE, and the longest that each blocks the reactor."""
    with serve_folder(MANUAL) as url, tempfile.TemporaryDirectory() as notes:

        def spider(name):
            return lambda out: [sys.executable, PEERS / "spiders.py", name, url, out, f"{notes}/{name}"]

        times = race({name: spider(name) for name in ("fetch-only", "captured")})
        report("with RIPPERONI_CAPTURE", times["captured"], "without", times["fetch-only"])
        for name in times:
            print(f"  {name}: {Path(notes, name).read_text()}")
