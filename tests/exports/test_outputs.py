import random
import re

import pytest
import turbohtml
import yaml

from ripperoni_scrapy import MarkdownConverter
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.exports.chunks import chunks_of
from ripperoni_scrapy.store.files import PageFiles, front_matter, split_front_matter
from tests.html.test_markdown_round_trip import Trees
from tests.rendering import render
from tests.server import Reply, page, redirect

EVERYTHING = {"FRONT_MATTER": True, "LINKS": "local", "IMAGES": "download", "CHUNKS": True, "LLMS_TXT": True}


def image(content):
    return Reply(content, type="image/png")


def targets(markdown):
    return [link.attr("href") or link.attr("src") for link in turbohtml.parse(render(markdown)).select("a, img")]


@pytest.fixture
def manual(site):
    links = ["guide/setup.html#step_2", "old", "guide/setup.html#inner", "later", "https://example.org/", "#top"]
    body = "".join(f'<p><a href="{link}">to</a></p>' for link in links) + f"<pre>[x]({site.url}/old)</pre>"
    steps = '<h2>Step</h2><p>One.</p><h2 id="step_2">Step</h2><p>Two.</p><h2>Use <code>a_b</code>!</h2><p id="inner">In.</p>'
    images = "".join(f'<img src="/{name}.png">' for name in ("a", "same", "broken", "huge"))
    site.pages |= {"/": page("Home", body=body), "/old": redirect("/guide/setup.html")}
    site.pages["/guide/setup.html"] = page("Set-up [1]: a", body=steps + f'<p><a href="/">home</a>{images}</p>')
    site.pages |= {"/a.png": image(b"A"), "/same.png": image(b"A"), "/huge.png": image(bytes(17_000_000))}
    return site


def test_links_and_images_become_local(manual, crawl):
    assert "Traceback" not in crawl(manual.url, **EVERYTHING).log
    setup = ["guide/setup.md#step-1", "guide/setup.md", "guide/setup.md#use-a_b"]
    assert targets(crawl.read("index.md")) == [*setup, f"{manual.url}/later", "https://example.org/", "index.md"]
    assert f"[x]({manual.url}/old)" in crawl.read("index.md")
    (saved,) = crawl.files("*.png")
    remote = [f"{manual.url}/{name}.png" for name in ("broken", "huge")]
    assert targets(crawl.read("guide/setup.md")) == ["../index.md", f"../{saved}", f"../{saved}", *remote]
    lines = crawl.read("guide/setup.md").split("\n")
    assert [lines[symbol["markdown_line"] - 1] for symbol in crawl.record("guide/setup.json")["symbols"][1:3]] == [
        "## Step"
    ] * 2


def test_outputs_follow_the_site_and_touch_nothing_else(manual, crawl):
    crawl(manual.url, **EVERYTHING)
    before = crawl.mtimes()
    crawl(manual.url, **EVERYTHING)
    assert crawl.mtimes() == before

    manual.pages["/later"] = page("Later", body='<img src="/b.png">')
    manual.pages["/b.png"] = image(b"B")
    crawl(manual.url, **EVERYTHING)
    assert "later.md" in targets(crawl.read("index.md"))
    assert crawl.mtimes()["guide/setup.md"] == before["guide/setup.md"]
    assert "[Later](later.md)" in crawl.read("llms.txt")

    del manual.pages["/later"]
    crawl(manual.url, **EVERYTHING)
    assert f"{manual.url}/later" in targets(crawl.read("index.md"))
    assert not [name for name in ("llms.txt", "llms-full.txt", "chunks.jsonl") if "Later" in crawl.read(name)]
    crawl(manual.url, PRUNE=True, **EVERYTHING)
    assert crawl.mtimes().keys() == before.keys()


def test_llms_txt_and_chunks(manual, crawl):
    crawl(manual.url, **EVERYTHING)
    listing = "## Overview\n\n- [Home](index.md)\n\n## Guide\n\n- [Set-up &#91;1&#93;: a](guide/setup.md)\n"
    assert (
        crawl.read("llms.txt")
        == f"# Home\n\n> The pages of Home, as Markdown.\n\nThe whole text of these pages is in llms-full.txt.\n\n{listing}"
    )
    assert re.findall("Source: <(.*)>", crawl.read("llms-full.txt")) == [
        f"{manual.url}/",
        f"{manual.url}/guide/setup.html",
    ]
    assert all(target.startswith("http") for target in targets(crawl.read("llms-full.txt")))

    chunks = crawl.lines("chunks.jsonl")
    for chunk in chunks:
        assert "\n".join(crawl.read(chunk["path"]).split("\n")[chunk["line"] - 1 : chunk["end_line"]]) == chunk["text"]
    second = next(chunk for chunk in chunks if "Two." in chunk["text"])
    assert (second["url"], second["headings"]) == (f"{manual.url}/guide/setup.html#step_2", ["Set-up [1]: a", "Step"])

    manual.pages["/guide/setup.html"] = manual.pages["/guide/setup.html"].replace("One.", "One.</p><p>And a half.")
    crawl(manual.url, **EVERYTHING)
    fresh = [chunk["text"] for chunk in crawl.lines("chunks.jsonl") if chunk["id"] not in {old["id"] for old in chunks}]
    assert fresh == ["## Step\n\nOne.\n\nAnd a half."]


def test_outputs_can_be_added_without_fetching_again(manual, crawl):
    crawl(manual.url, IMAGES="drop")
    manual.hits.clear()
    crawl(manual.url, IMAGES="drop", CHUNKS=True, LLMS_TXT=True)
    assert 200 not in {hit.status for hit in manual.hits}
    assert "Two." in crawl.read("chunks.jsonl")
    assert "![" not in crawl.read("llms-full.txt")


@pytest.mark.parametrize("title", ['a: "b" #c', "yes", "- x\n---\ny", "\\ \u2028 \x85 😀", "{{ x }}", "2024-01-01"])
def test_front_matter_holds_any_title(title):
    above, below = split_front_matter(front_matter("https://example.com/", Page(markdown="", title=title)) + "text")
    assert (yaml.safe_load(above.removesuffix("---\n\n")), below) == (
        {"title": title, "source_url": "https://example.com/"},
        "text",
    )


def chunked(markdown, size=200):
    return list(chunks_of(PageFiles(markdown.encode(), b""), "u", "p", size))


def test_oversized_blocks_are_split_into_valid_blocks():
    code = "".join(f"# line {number}\n\n" for number in range(100))
    rows = "".join(f"<tr><td>r{number}<td>x" for number in range(100))
    html = f"<h1>T</h1><ul><li>item<pre lang=sh>{code}</pre></ul><table><tr><th>a<th>b{rows}</table><p>{'長い文です。' * 200}"
    chunks = chunked(MarkdownConverter.convert(html))
    pages = [turbohtml.parse(render(chunk.text)) for chunk in chunks]

    assert max(len(chunk.text) for chunk in chunks) <= 200
    assert "".join(block.text for each in pages for block in each.select("code.language-sh")).split() == code.split()
    assert [cell.text for each in pages for cell in each.select("td:first-child")] == [f"r{n}" for n in range(100)]
    assert sum(chunk.text.count("長い文です。") for chunk in chunks) == 200
    assert {tuple(chunk.headings) for chunk in chunks} == {("T",)}


def test_chunks_lose_no_text():
    for seed in range(300):
        trees = Trees(seed)
        markdown = MarkdownConverter.convert(trees.some(trees.block, 8))
        chunks = chunked(markdown, random.Random(seed).choice([200, 500]))
        remaining = iter("".join(chunk.text for chunk in chunks))
        assert all(character in remaining for character in re.sub(r"[\s>]", "", markdown)), seed
        assert len({chunk.id for chunk in chunks}) == len(chunks)
