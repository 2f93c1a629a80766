import json
import random
import shutil

import pytest

from ripperoni_scrapy import Mirror, SetupError
from ripperoni_scrapy.store.history import KEPT_RUNS
from tests.store.tasks import ORIGIN, answer, move, page, source

PAGES = {f"/{name}": page(name, f"All about {name}.") for name in "abcdef"}


def test_it_reads_during_a_run_and_without_the_ledger(task):
    task.save(PAGES, front_matter=True, chunks=True)
    with task.run(chunks=True) as store:
        answer(store, "/a", 404)
        move(store, "/b", "/g")
        store.save(source("/g"), PAGES["/b"])
        assert [saved.title for saved in Mirror(task.root).pages()] == list("abcdefb")
    (task.root / "mine.md").write_text("Not a page.")
    shutil.rmtree(task.root / ".ripperoni")
    mirror = Mirror(task.root)
    assert [saved.path for saved in mirror.pages()] == [f"{name}.md" for name in "cdefg"]
    assert next(mirror.pages()).markdown == "# c\n\nAll about c.\n"
    lines = (task.root / "chunks.jsonl").read_text().splitlines()
    assert [chunk.id for chunk in mirror.chunks()] == [json.loads(line)["id"] for line in lines]
    with pytest.raises(SetupError, match=f"try {task.root}"):
        Mirror(task.root.parent)


def test_changes(task):
    task.save(PAGES)
    with task.run(prune=True) as store:
        answer(store, "/a", 404)
        move(store, "/b", "/g")
        for path, content in {"/g": PAGES["/b"], "/c": page("c", "New."), "/d": PAGES["/d"], "/h": page("h")}.items():
            store.save(source(path), content)
    task.save({"/c": page("c", "Newer.")})
    removed, edited, moved, added, again = Mirror(task.root).changes(last=2)
    assert Mirror(task.root).changes(since=added.run) == [again]
    assert [change.kind for change in (removed, edited, moved, added)] == ["removed", "edited", "moved", "added"]
    assert (moved.old_url, moved.path, moved.diff) == (f"{ORIGIN}/b", "g.md", "")
    assert edited.diff == "--- a/c.md\n+++ b/c.md\n@@ -1,3 +1,3 @@\n # c\n \n-All about c.\n+New.\n"
    assert "-All about a." in removed.diff and again.chunks_deleted == edited.chunks_added


@pytest.mark.parametrize("links", ["absolute", "local"])
def test_replaying_the_chunk_ids_gives_the_mirror(task, links):
    generator, options = random.Random(1), {"links": links, "chunks": True, "force": True}
    for _ in range(12):
        with task.run(prune=generator.random() < 0.5, **options) as store:
            for path in generator.sample(list(PAGES), 4):
                if generator.random() < 0.3:
                    answer(store, path, 404)
                else:
                    store.save(source(path), page(path, f"[Next]({ORIGIN}{generator.choice(['/a', '/b'])})"))
    index = set()
    for change in Mirror(task.root).changes():
        assert index >= set(change.chunks_deleted)
        index = index - set(change.chunks_deleted) | set(change.chunks_added)
    assert index == {json.loads(line)["id"] for line in (task.root / "chunks.jsonl").read_text().splitlines()}


def test_the_history_is_bounded_and_says_when_it_cannot_follow_on(task):
    task.save({"/a": page("a")})
    mirror = Mirror(task.root)
    first = mirror.changes()[0].run
    for _ in range(KEPT_RUNS + 1):
        task.save({"/a": page("a")})
    assert mirror.changes(since=first) == mirror.changes(last=1) == []
    for night in range(KEPT_RUNS + 1):
        task.save({"/a": page("a", f"Night {night}.")})
    assert len(mirror.changes()) == len(list(task.root.glob(".ripperoni/history/*/"))) == KEPT_RUNS
    latest = mirror.changes()[-1].run
    task.save({}, chunk_size=500)
    for run in (first, latest):
        with pytest.raises(SetupError, match="does not follow on"):
            mirror.changes(since=run)
