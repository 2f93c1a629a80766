"""How cost grows with a page, and what mangled pages do."""

import random
import time
import traceback
from xml.etree import ElementTree

from benchmarks.pages import samples
from ripperoni_scrapy import Document, PageTooLargeError

SHARE_BAR = '<div class="share"></div>'  # so that the model is put to work
POST = (
    '<div class="post" id="p{0}"><a class="author" href="/u/{1}">User {1}</a> <time datetime="2024-03-02T10:00">2 March'
    ' 2024</time><div class="body"><p>This is reply number {0}, and it says a thing or two.</p></div></div>'
)
PRODUCT = '<h1>A kettle</h1><p class="price">$12.50</p><button>Add to cart</button><p>It boils water.</p>'
CARD = '<div class="card"><a href="/p/{0}">Kettle {0}</a><p class="price">${0}.00</p></div>'
TABS = (
    '<div><div role="tablist"><button role="tab" aria-controls="a{0}">A</button><button role="tab">B</button></div>'
    '<div role="tabpanel" id="a{0}"><pre>a</pre></div></div>'
)


def nested_posts(count):
    """Chains of ten posts, each within the one before."""
    opened = [POST.format(number, number % 7).removesuffix("</div>") for number in range(count)]
    return "".join("".join(opened[start : start + 10]) + "</div>" * 10 for start in range(0, count, 10))


SHAPES = {
    "text": lambda n: "<p>Some words, <b>bold</b> and <i>not</i>, in a paragraph.</p>" * n,
    "one paragraph": lambda n: "<p>" + "a<b>(b)</b>c <code>d</code> [e] " * n,
    "rows": lambda n: "<table><tr><th>a<th>b" + "<tr><td rowspan=2>x<td>y<tr><td>z" * n,
    "links": lambda n: "<ul>" + "".join(f'<li><a href="/p/{i}">link {i}</a>' for i in range(n)),
    "headings": lambda n: "<h2>Same</h2><p>Text.</p>" * n,
    "code lines": lambda n: "<pre>" + "<span class=line>x = 1<br></span>" * n,
    "code blocks": lambda n: "<div><pre>x</pre></div>" * n,
    "footnotes": lambda n: (
        "".join(f'<p>a<sup><a href="#fn{i}">{i}</a></sup>' for i in range(n))
        + "<ol>"
        + "".join(f"<li id=fn{i}>Note." for i in range(n))
    ),
    "posts": lambda n: "<h1>A question</h1>" + "".join(POST.format(i, i % 7) for i in range(n)),
    "replies to replies": lambda n: "<h1>A question</h1>" + nested_posts(n),
    "prices": lambda n: PRODUCT + "".join(CARD.format(i) for i in range(n)),
    "tabs": lambda n: "".join(TABS.format(i) for i in range(n)),
    "line breaks": lambda n: "<b>" + "line<br>" * n,
    "nesting": lambda n: "<div>text " * n,
    "nested lists": lambda n: "<ul><li>text " * n,
}


def use(html, url=None):
    page = Document(html, url)
    page.content(), page.symbols(), page.metadata(), page.validate(), page.query("xpath", "//a")
    return page


def growth(_):
    """The cost of a page with ten times as much of one thing."""
    for name, make in SHAPES.items():
        times = []
        for count in (1000, 1000, 10_000):  # the first warms up
            html, started = SHARE_BAR + make(count), time.process_time()
            use(html).deep_json()
            times.append(time.process_time() - started)
        print(f"{name}: {times[1] * 1000:.0f} ms for 1,000, and {times[2] / times[1]:.1f}x that for 10,000")


def mutate(html, generator):
    for _ in range(generator.choice((1, 5, 40))):
        start, at = (max(0, html.find("<", generator.randrange(len(html) + 1))) for _ in range(2))
        at += generator.choice((0, 0, generator.randrange(20)))
        tag = generator.choice(("table", "td", "pre", "code", "a href=#a", "b", "li", "ul", "h2", "math", "sup", "dt"))
        copied = html[start : start + generator.randrange(2000)]
        piece = generator.choice((copied, f"<{tag}>", f"</{tag}>", chr(generator.randrange(0x11000))))
        html = html[:at] + piece + html[at + generator.choice((0, 0, generator.randrange(300))) :]
    return html


def fuzz(arguments):
    """Ten minutes of real pages, mutated at random, through every method of Document."""
    pages = [page for _, sample in samples(arguments.corpus) for page in sample if len(page[0]) < 500_000]
    end, count, failures, slowest = time.monotonic() + 600, 0, 0, 0
    while time.monotonic() < end:
        count += 1
        generator = random.Random(count)
        html, url = generator.choice(pages)
        html, started = mutate(html, generator), time.process_time()
        try:
            ElementTree.fromstring(use(html, url).deep_xml())
            Document(html, url, content="full").content()
        except PageTooLargeError:
            pass
        except Exception:
            failures += 1
            print(f"seed {count}: {traceback.format_exc(limit=-2)}", flush=True)
        slowest = max(slowest, time.process_time() - started)
    print(f"{count} mutated pages, {failures} exceptions, slowest {slowest:.2f} s")
