"""Generated loopback sites that crawls are timed against. Each is served by a process of its own."""

import asyncio
import json
import random
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

from aiohttp import web

WORDS = [
    "".join(random.Random(seed).choices("bcdfghlmnprst", k=3)[i] + "aeiou"[(seed + i) % 5] for i in range(3))
    for seed in range(3000)
]
HEAD = "<!DOCTYPE html>"
SHARE_BAR = '<div class="share"></div>'  # so that the model is put to work
APP = (
    """
fetch('/data' + location.pathname).then(response => response.json()).then(page => {
  document.getElementById('root').innerHTML = page.html;
});
"""
    + "// the weight of a framework\n" * 5000
)


def article(number, count):
    generator = random.Random(number)

    def words(length):
        return " ".join(generator.choices(WORDS, k=length))

    children = "".join(
        f'<li><a href="/p/{n}">{words(3)}</a></li>' for n in range(8 * number + 1, min(8 * number + 9, count))
    )
    sections = "".join(
        f'<h2 id="s{part}">{words(3)}</h2><p>{words(50)}, '
        f'<b>{words(2)}</b> and <a href="/p/{number // 2}#s1">{words(2)}</a>.</p>'
        for part in range(3)
    )
    menu = "".join(f'<a href="/p/{n}">{WORDS[n]}</a> ' for n in range(min(10, count)))
    extras = f'<pre><code class="language-sh">{words(6)}</code></pre><img src="/i/{number % 50}.png" alt="{words(2)}">'
    main = f"<h1>{words(4)}</h1>{sections}{extras}<ul>{children}</ul>"
    return f"<nav>{menu}</nav><main>{main}</main><footer>{words(8)}</footer>"


def generated(pages, shell_every=0, latency=0, jitter=0, workers=1000, has_sitemap=False):
    """Return a site. A request takes one of `workers` for `latency` seconds, give or take `jitter` of that."""
    edits, requests = Counter(), []
    free_workers, stays = asyncio.Semaphore(workers), []

    @web.middleware
    async def slowly(request, handler):
        if request.path == "/load":
            span = max(end for _, end in stays) - min(start for start, _ in stays)
            load = sum(end - start for start, end in stays) / span
            stays.clear()
            return web.Response(text=str(load))
        start = time.monotonic()
        async with free_workers:
            await asyncio.sleep(latency * random.lognormvariate(0, jitter))
        stays.append((start, time.monotonic()))
        return await handler(request)

    async def edit(_):
        edits.update(random.Random(edits.total()).sample(range(1, pages), 3))
        requests.clear()
        return web.Response()

    async def count(_):
        return web.Response(text=str(len(requests)))

    async def sitemap(request):
        requests.append(request.path)
        entries = (f"<url><loc>/p/{n}</loc><lastmod>2020-01-{edits[n] + 1:02}</lastmod></url>" for n in range(pages))
        return web.Response(text=f"<urlset>{''.join(entries)}</urlset>")

    async def page(request):
        requests.append(request.path)
        number = int(request.match_info.get("number", 0))
        if request.path.startswith("/data"):
            return web.json_response({"html": article(number, pages)})
        is_shell = shell_every and number % shell_every == shell_every - 1
        body = '<div id="root"></div><script src="/app.js"></script>' if is_shell else article(number, pages)
        body = body.replace("</main>", "<p>It has been edited.</p>" * edits[number] + "</main>")
        return web.Response(text=f"{HEAD}<title>Page {number}</title><body>{SHARE_BAR}{body}", content_type="text/html")

    async def script(_):
        return web.Response(text=APP, content_type="text/javascript")

    async def image(request):
        return web.Response(body=request.path.encode() * 500, content_type="image/png")

    pages_at = [web.get(prefix + path, page) for prefix in ("", "/data") for path in ("/", r"/p/{number:\d+}")]
    nights = [web.get("/sitemap.xml", sitemap), web.get("/edit", edit), web.get("/requests", count)]
    application = web.Application(middlewares=[slowly] if latency else [])
    application.add_routes([*pages_at, *nights * has_sitemap, web.get("/app.js", script), web.get("/i/{name}", image)])
    return application


@contextmanager
def serve(hosts=1, **options):
    """The site's URL on each of `hosts` loopback addresses."""
    command = [sys.executable, "-m", "benchmarks.sites", str(hosts), json.dumps(options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()
        finally:
            server.kill()


if __name__ == "__main__":
    application = generated(**json.loads(sys.argv[2]))
    sockets = [socket.create_server((f"127.0.0.{host + 1}", 0)) for host in range(int(sys.argv[1]))]
    print(*("http://{}:{}/".format(*listening.getsockname()) for listening in sockets), flush=True)
    web.run_app(application, sock=sockets, print=None, access_log=None)
