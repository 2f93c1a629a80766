"""Folders of pages behind nginx, which takes next to none of the cores from the crawl."""

import json
import lzma
import re
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

REAL_PAGES = 511
CONFIG = """daemon off; master_process off; pid {scratch}/pid; error_log /dev/null; events {{}}
http {{ include /etc/nginx/mime.types; charset utf-8; access_log off; keepalive_requests 100000;
        server {{ listen 127.0.0.1:{port}; root {folder}; }} }}"""


@contextmanager
def serve_folder(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch:
        (config := Path(scratch, "nginx.conf")).write_text(CONFIG.format(scratch=scratch, port=port, folder=folder))
        with subprocess.Popen(["nginx", "-c", config]) as server:
            try:
                while server.poll() is None and not is_listening(port):
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}/"
            finally:
                server.terminate()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def write_real_pages(corpus, folder):
    """An index of pages from all over the web. A <base> keeps their links off the site, so that none is followed."""
    with lzma.open(Path(corpus, "wcxb.jsonl.xz"), "rt", encoding="utf-8") as lines:
        pages = [page["html"] for page in map(json.loads, lines) if not re.search("(?i)equiv=.?refresh", page["html"])]
    chosen = pages[:: len(pages) // REAL_PAGES][:REAL_PAGES]
    for number, html in enumerate(chosen):
        based = re.sub(r"(?i)<(?:head|body)\b[^>]*>", r'\g<0><base href="http://127.0.0.2:9/">', html, count=1)
        Path(folder, f"{number}.html").write_text(based, "utf-8", "replace")
    links = "".join(f'<li><a href="{number}.html">Page {number}</a>' for number in range(len(chosen)))
    Path(folder, "index.html").write_text(f"<title>Pages</title><ul>{links}</ul>")
