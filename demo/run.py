"""Crawl the sample site over loopback, or the URL that is given, and show what was written."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def crawl(url: str, *arguments: str) -> int:
    return subprocess.call([sys.executable, "-m", "scrapy", "crawl", "site", "-a", f"url={url}", *arguments])


def crawl_sample() -> int:
    folder = Path("output/demo")
    if (folder / ".ripperoni").is_dir():
        shutil.rmtree(folder)  # the port is new each time, which would make it another site
    handler = partial(QuietHandler, directory=str(Path(__file__).parent / "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        status = crawl(f"http://127.0.0.1:{server.server_port}/", "-a", "task=demo")
    if status == 0:
        page = folder / "guide/dough.md"
        print(f"\n{page}:\n\n{page.read_text('utf-8')}")
    return status


if __name__ == "__main__":
    sys.exit(crawl(sys.argv[1]) if len(sys.argv) > 1 else crawl_sample())
