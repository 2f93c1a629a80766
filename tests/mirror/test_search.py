import asyncio
import random
import re
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from ripperoni_scrapy import Mirror, QueryError
from ripperoni_scrapy.mirror import index, search
from ripperoni_scrapy.mirror.library import Library
from ripperoni_scrapy.mirror.questions import subject_of
from tests.store.tasks import ORIGIN, answer, page

TOPICS = {
    "json.dump": "Writes to a file.",
    "json.dumps": "Like json.dump, but it gives a string. See json.dump.",
    "Limits": "Set max_pages to stop early.",
    "Paging": "The max is ten pages.",
    "Bindings": "It is written in C++17.",
    "Core": "It is written in C.",
    "Dessert": "Une crème brûlée à Łódź.",
    "Travel": "明日は東京都に行きます。大阪2025。",
    "Greeting": "नमस्ते दुनिया",
}


@pytest.fixture
def mirror(task):
    task.save({f"/{number}": page(*topic) for number, topic in enumerate(TOPICS.items())}, front_matter=True)
    return Mirror(task.root)


def titles(mirror, query):
    return [hit.title for hit in mirror.search(query)]


def test_identifiers_accents_and_scripts(mirror):
    expected = {"json.dump": "json.dump", "JSON.dumps()": "json.dumps", "max_pages": "Limits", "c++": "Bindings"}
    expected |= {"creme BRULEE": "Dessert", "lodz": "Dessert", "東京": "Travel", "都": "Travel", "दुनिया": "Greeting"}
    expected["大阪2025"] = "Travel"
    assert {query: titles(mirror, query)[0] for query in expected} == expected
    (hit,) = mirror.search("early")
    assert (hit.url, hit.path, hit.line, hit.passage) == (
        f"{ORIGIN}/2",
        "2.md",
        6,
        "Limits Set max_pages to stop early.",
    )


@pytest.mark.parametrize(
    "question",
    ["How do I prune a pear?", "how can I prune my pear", "Wie kann ich prune a pear?", "Comment prune un pear ?"],
)
def test_a_question_is_answered_by_its_subject(task, question):
    pages = {
        "/faq": page("How do I log in? Wie kann ich? Comment?", "How do I?"),
        "/pear": page("Trees", "Prune a pear."),
    }
    task.save(pages)
    assert titles(Mirror(task.root), question)[0] == "Trees"


@pytest.mark.parametrize(
    ("query", "subject"),
    [
        ("How do I do a GROUP BY with COUNT?", "GROUP BY COUNT"),
        ("What is IN?", "IN"),
        ("如何安装", "安装"),
        *((query, None) for query in ("for", "not in", "in", "with statement", "What is it?")),
    ],
)
def test_common_words_stay_where_they_are_the_subject(query, subject):
    assert subject_of(query) == subject


def test_soft_hyphens_and_points_do_not_hide_a_word(task):
    topics = {"Soft": "Obst\xadgarten", "Hebrew": "שָׁלוֹם", "Arabic": "كِتَاب"}
    task.save({f"/{title}": page(title, text) for title, text in topics.items()})
    assert [titles(Mirror(task.root), query) for query in ("obstgarten", "שלום", "كتاب")] == [
        [title] for title in topics
    ]


def test_an_agent_is_told_what_is_served(task, mirror):
    (site,) = Library([str(task.root)]).list_sites()["sites"]
    assert site["pages"] == len(TOPICS)
    assert site["checked"].startswith("20")


def test_any_input_is_words(mirror):
    generator = random.Random(1)
    for _ in range(200):
        noise = " ".join(generator.choices([*"\"'*^:(){}-+\\\0\ud800", "NEAR", "AND", "NOT", "name:"], k=5))
        assert "Limits" in titles(mirror, f"{noise} early")
    assert titles(mirror, "") == titles(mirror, "?!") == []


def test_common_words_still_find_something(mirror, monkeypatch):
    monkeypatch.setattr(search, "_MOST_SCORED", 1)
    assert titles(mirror, "is early") == ["Limits"] and set(titles(mirror, "written in")) == {"Bindings", "Core"}


def test_the_index_follows_page_by_page_and_mends_itself(task, mirror, monkeypatch):
    assert not list(task.root.glob(".ripperoni/search*")) and titles(mirror, "early") == ["Limits"]
    read, read_files = [], index.read_files
    monkeypatch.setattr(index, "read_files", lambda folder, path: read.append(path) or read_files(folder, path))
    task.save({"/2": page("Limits", "Set it to stop late.")})
    with task.run() as store:
        answer(store, "/6", 404)
    assert (titles(mirror, "early"), titles(mirror, "late"), titles(mirror, "creme"), read) == (
        [],
        ["Limits"],
        [],
        ["2.md"],
    )
    next(task.root.glob(".ripperoni/search*")).write_bytes(b"damaged" * 1000)
    assert titles(mirror, "late") == ["Limits"]


def test_the_commands(task, mirror, crawl):
    assert crawl.cli("search", "task", "stop", "early").stdout.startswith(f"task/2.md:6: Limits\n  {ORIGIN}/2\n")
    assert crawl.cli("query", "task", "regex", r"max_\w+").stdout == "task/2.md:8: max_pages\n"


def test_an_agent_searches_reads_and_lists(task):
    long = "\n\n".join(f"Paragraph {number}." for number in range(3000))
    task.save({"/a": page("Keys", f"## Rotate\n\nTurn it.\n\n### Why\n\nRust.\n\n## Other\n\n{long}"), "/b": page("B")})
    (secret := task.root.parent / "secret.md").write_text("Private.")
    (task.root / "b.md").unlink()
    (task.root / "b.md").symlink_to(secret)
    server = StdioServerParameters(
        command=str(Path(sys.executable).with_name("ripperoni")), args=["mcp", str(task.root)]
    )

    async def talk():
        async with Client(server) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
                ("search", "read_page", "list_pages", "list_sites"), True
            )
            assert (await call("search", query="rotate a key"))["hits"][0]["headings"] == ["Keys", "Rotate"]
            assert [listed["path"] for listed in (await call("list_pages"))["pages"]] == ["a.md"]
            section = await call("read_page", page=f"{ORIGIN}/a", section="rotate")
            assert section["markdown"] == "## Rotate\n\nTurn it.\n\n### Why\n\nRust."
            text, offset = "", 0
            while offset is not None:
                part = await call("read_page", page="a.md", offset=offset)
                text, offset = text + part["markdown"], part["next_offset"]
            assert text == (task.root / "a.md").read_text() and len(part["markdown"]) < len(text)
            for name in ("../secret.md", str(secret), "b.md", "manifest.jsonl", ".ripperoni/task"):
                refusal = await client.call_tool("read_page", {"page": name})
                assert refusal.is_error and re.search("there is no page", refusal.content[0].text)

    asyncio.run(talk())


def test_a_mirror_on_a_relative_path_outlasts_a_change_of_folder(task, monkeypatch):
    task.save({"/a": page("Alder")})
    monkeypatch.chdir(task.root.parent)
    mirror = Mirror(task.root.name)
    monkeypatch.chdir(task.root)
    assert [each.title for each in mirror.pages()] == [hit.title for hit in mirror.search("alder")] == ["Alder"]


@pytest.mark.parametrize("name", ["docs/a.md", "docs"])
def test_a_link_that_replaces_an_indexed_page_is_not_read_through(task, tmp_path, name):
    task.save({"/docs/a": page("Alder")})
    library = Library([str(task.root)])
    assert "Alder" in library.read_page("docs/a.md")["markdown"]
    outside = (task.root / name).rename(tmp_path / "outside")
    (task.root / name).symlink_to(outside)
    with pytest.raises(QueryError, match="no page"):
        library.read_page("docs/a.md")
