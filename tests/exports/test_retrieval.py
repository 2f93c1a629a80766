import pytest
from llms_txt import parse_llms_file

from ripperoni_scrapy import Document, Mirror
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.exports.outline import Heading, Outline
from ripperoni_scrapy.exports.sections import section_named
from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.options import Options
from tests.store.tasks import ORIGIN, page, source

API = """<html lang="en"><title>Codec</title><main><h1 id="top">Codec</h1><p>See <a href="#json.Encoder.run">run</a>.</p>
<dl><dt class="sig" id="json.Encoder">class json.Encoder(indent)</dt><dd><p>Encodes.<sup><a href="#fn1">1</a></sup></p>
<dl><dt class="sig" id="json.Encoder.run">run(value)</dt><dd><p>Runs.</p></dd></dl></dd>
<dt><a name="term-pi"></a>1. Pi</dt><dd>A number.</dd><dt>Bare</dt><dd>It has no anchor.</dd></dl>
<p>That is all.</p><h2 id="notes">Notes</h2><ol><li id="fn1">In UTF-8.</li></ol></main>"""


def save(task, html, **options):
    with task.run(**options) as store:
        store.save(source("/api"), convert(source("/api", body=html), Options(**options)))
    return list(Mirror(task.root).chunks())


@pytest.mark.parametrize("serializer", ["turbohtml", "markdownify"])
def test_a_term_with_an_anchor_starts_a_chunk(task, serializer):
    chunks = save(task, API, front_matter=True, serializer=serializer)
    assert [(chunk.url.partition("#")[2], chunk.headings[1:], chunk.plain) for chunk in chunks[:-1]] == [
        ("top", [], "Codec\n\nSee run."),
        ("json.Encoder", ["json.Encoder"], "class json.Encoder(indent)\n\nEncodes.\n\nIn UTF-8."),
        ("json.Encoder.run", ["json.Encoder", "json.Encoder.run"], "run(value)\n\nRuns."),
        ("term-pi", ["1. Pi"], "1. Pi\n\nA number.\n\nBare\n\nIt has no anchor."),
        ("top", [], "That is all."),
    ]
    assert chunks[1].text.endswith("Encodes.[^1]\n\n[^1]: In UTF-8.")
    assert (chunks[1].title, chunks[1].metadata) == ("Codec", {"language": "en"})
    edited = save(task, API.replace("Runs.", "Walks."), serializer=serializer)
    assert [old.id == new.id for old, new in zip(chunks, edited, strict=True)].count(False) == 1


def test_footnotes_count_toward_a_chunks_size(task):
    items = "".join(f"- Item[^{number}]\n" for number in range(150))
    notes = "\n\n".join(f"[^{number}]: {'Long. ' * 30}" for number in range(150))
    task.save({"/a": page("A", f"{items}\n{notes}")})
    assert max(len(chunk.text) for chunk in Mirror(task.root).chunks()) <= 2000


def test_a_section_is_known_by_its_anchor_before_its_name():
    text = "# Usage\n\nOld.\n\n# Start\n\n## Install\n\nNew.\n\n# End\n"
    outline = Outline(symbols=[Heading("cli", 1), Heading("usage", 5)], page_lines=[1, 11])
    assert section_named(text, outline, "usage") == "# Start\n\n## Install\n\nNew."
    assert section_named(text, outline, "end") == section_named(text, outline, "page=2") == "# End"


def test_local_links_reach_a_term(task):
    save(task, API, links="local", front_matter=True)
    markdown = (task.root / "api.md").read_text()
    assert "[run](#json.Encoder.run)" in markdown and '\n<a id="json.Encoder.run"></a>**`run(value)`**\n' in markdown


def test_links_as_text():
    html = '<p><a href="/a">1. <b>First</b></a> <img src="/i.png" alt="a map"><sup><a href="#fn1">1</a></sup><li id="fn1">Note.'
    assert Document(html, ORIGIN, links="text").content() == "1\\. **First** a map[^1]\n\n[^1]: Note."
    linked = convert(source("/", body='<p>Read <a href="/r.pdf">it</a>.'), Options(links="text"))
    assert (linked.markdown, linked.facts.documents) == ("Read it.\n", [f"{ORIGIN}/r.pdf"])


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("## A _b_ **c** ~~d~~ snake_case 2 * 3 \\*e\\*", "A b c d snake_case 2 * 3 *e*"),
        ("- items[0], [`a[1]`](u) and [![alt](i)](u) <https://x.test/a_b_>", "items[0], a[1] and alt"),
        ("> [!NOTE]\n> It costs $5 or $6, and $a_1 * b$.", "It costs $5 or $6, and $a_1 * b$."),
        ("$$\na_{1} + \\alpha\n$$", "$$\na_{1} + \\alpha\n$$"),
        ("| a | b |\n| --- | --- |\n|  | `x\\|y` |", "a\tb\n\tx|y"),
        ("1. Do:\n\n   ```py\n   if a:\n       b(*c)\n   ```", "Do:\n\nif a:\n    b(*c)"),
        ("| a | b |\n| --- | --- |\n| x \\| y | one<br>two |", "a\tb\nx | y\tone two"),
    ],
)
def test_plain_text(markdown, plain):
    assert plain_text(markdown) == plain


def test_llms_txt_parses_with_the_reference_parser(task):
    task.save({"/a": page("Arrays [1] (new)"), "/optional/b": page("B"), "/overview/c": page("C")})
    parsed = parse_llms_file((task.root / "llms.txt").read_text())
    sections = {name: [link["url"] for link in links] for name, links in parsed.sections.items()}
    assert parsed.summary and sections == {
        "Overview": ["a.md"],
        "Optional pages": ["optional/b.md"],
        "Overview pages": ["overview/c.md"],
    }
