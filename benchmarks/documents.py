"""PDF and office files: their cost beside the libraries alone, and what mangled ones do to the readers."""

import random
import sys
import time
import traceback
import zipfile
from functools import partial
from io import BytesIO
from pathlib import Path

import anydoc
from liteparse import LiteParse

from benchmarks.measuring import ROOT, race, report
from benchmarks.robustness import mutate
from ripperoni_scrapy import media_types
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.crawling.sitemaps import read_sitemap
from ripperoni_scrapy.errors import PageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source

MANUALS = Path("/usr/share/R/doc/manual")
SAMPLES = ROOT / "tests/formats/samples"
LITEPARSE = {"ocr_enabled": False, "output_format": "markdown", "image_mode": "off", "quiet": True}
TABLE = "Name,Price,Note\n" + "".join(f'Loaf {n},{n}.5,"dark, sour"\n' for n in range(20_000))
LISTS = {
    "sitemap": "<urlset><url><loc>/a?b&amp;c</loc><lastmod>2020-01-01</lastmod></url><url><loc>/b</loc></url></urlset>",
    "RSS": "<rss><channel><item><title><![CDATA[A & B]]></title><link>https://x.test/a</link></item></channel></rss>",
    "Atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="alternate" href="/a"/></entry></feed>',
    "llms.txt": "# Site\n\n> About\n\n## Docs\n\n- [A](/a.md): one\n1. **[B](/b_(c).md)**\n",
}


def read(name, body):
    if media_type := media_types.document_type(body, "", name):
        convert(Source(f"https://example.com/{name}", body, media_type), Options())


def cpu_seconds(function, *arguments):
    times = []
    for _ in range(3):
        started = time.process_time()
        function(*arguments)
        times.append(time.process_time() - started)
    return min(times)


def documents(_):
    """R's PDF manuals against liteparse alone, and office files against anydoc alone."""
    pdfs = [MANUALS / f"R-{name}.pdf" for name in ("FAQ", "intro", "exts")]
    ours = sum(cpu_seconds(read, path.name, path.read_bytes()) for path in pdfs)
    theirs = sum(cpu_seconds(LiteParse(**LITEPARSE).parse, path.read_bytes()) for path in pdfs)
    report("three PDFs, in a worker", ours, "liteparse", theirs)
    script = f"import sys, liteparse; print(liteparse.LiteParse(**{LITEPARSE}).parse(sys.argv[1]).text)"
    commands = {
        "ours": lambda _: [Path(sys.executable).with_name("ripperoni"), "convert", pdfs[1]],
        "theirs": lambda _: [sys.executable, "-c", script, pdfs[1]],
    }
    times = race(commands)
    report("one PDF, as a command", times["ours"], "liteparse", times["theirs"])
    for name, body in (("a.docx", (SAMPLES / "handbook.docx").read_bytes()), ("20,000 rows.csv", TABLE.encode())):
        theirs = cpu_seconds(anydoc.to_markdown_bytes, body, name.rpartition(".")[2])
        report(name, cpu_seconds(read, name, body) * 1000, "anydoc", theirs * 1000, "ms")


def mutate_bytes(body, generator):
    body = bytearray(body)
    for _ in range(generator.choice((1, 5, 40))):
        at = generator.randrange(len(body))
        body[at : at + generator.choice((1, 1, 30))] = generator.randbytes(generator.choice((1, 1, 30)))
    return bytes(body)


def mutate_package(body, generator):
    """One of its parts, since a ZIP that is damaged is refused before any reader sees it."""
    with zipfile.ZipFile(BytesIO(body)) as package, zipfile.ZipFile(copy := BytesIO(), "w") as writer:
        chosen = generator.choice([name for name in package.namelist() if name.endswith(("ml", ".opf", ".rels"))])
        for name in package.namelist():
            part = package.read(name)
            writer.writestr(name, mutate_text(part, generator) if name == chosen else part)
    return copy.getvalue()


def mutate_text(body, generator):
    return mutate(body.decode(errors="replace"), generator).encode(errors="replace")


def readers(_):
    """Two minutes of mutated documents, sitemaps and feeds through their readers."""
    from tests.formats.pdfs import build_pdf, lines, table

    pdf = build_pdf([lines("Title", size=18), table(("a", "b"), ("1", "2"), ("3", "4"))], bookmarks=[(1, "Title", 1)])
    files = [("a.pdf", pdf, mutate_bytes), ("b.pdf", (MANUALS / "R-data.pdf").read_bytes(), mutate_bytes)]
    files += [
        (path.name, path.read_bytes(), how) for path in SAMPLES.iterdir() for how in (mutate_package, mutate_bytes)
    ]
    prose = (ROOT / "README.md").read_bytes()
    files += [
        ("a.md", prose, mutate_text),
        ("a.txt", prose, mutate_text),
        ("a.csv", TABLE[:3000].encode(), mutate_bytes),
    ]
    cases = [(name, partial(read, name), body, how) for name, body, how in files]
    cases += [
        (name, read_sitemap, text.encode(), how) for name, text in LISTS.items() for how in (mutate_text, mutate_bytes)
    ]
    end, count, refusals, failures, slowest = time.monotonic() + 120, 0, 0, 0, 0
    while time.monotonic() < end:
        count += 1
        generator = random.Random(count)
        name, reader, body, how = generator.choice(cases)
        body, started = how(body, generator), time.process_time()
        try:
            reader(body)
        except PageError:
            refusals += 1
        except Exception:
            failures += 1
            print(f"seed {count}, {name}: {traceback.format_exc(limit=-2)}", flush=True)
        slowest = max(slowest, time.process_time() - started)
    print(f"{count} mutated files, {refusals} refused with a reason, {failures} exceptions, slowest {slowest:.2f} s")
