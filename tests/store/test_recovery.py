import shutil
import sqlite3
from contextlib import closing

import pytest

from ripperoni_scrapy.errors import StorageError
from tests.store.tasks import ORIGIN, answer, page, source


def is_current(task, path):
    with task.open() as store:
        return store.is_current(store.pages.record(ORIGIN + path))


def execute(task, statement):
    with closing(sqlite3.connect(task.root / ".ripperoni/ledger.sqlite")) as ledger, ledger:
        ledger.execute(statement)


@pytest.mark.parametrize("manifest", ["kept", "not restored", "never written"])
def test_an_older_state_folder_makes_no_duplicates(task, tmp_path, manifest):
    task.save({"/a": page("a"), "/same": page("same")})
    shutil.copytree(task.root / ".ripperoni", tmp_path / "backup")
    with task.open() if manifest == "never written" else task.run() as store:
        store.save(source("/a"), page("a", "Edited."))
        store.save(source("/b"), page("b"))
    shutil.rmtree(task.root / ".ripperoni")
    shutil.copytree(tmp_path / "backup", task.root / ".ripperoni")
    if manifest == "not restored":
        (task.root / "manifest.jsonl").unlink()

    assert is_current(task, "/same")
    assert manifest == "never written" or not is_current(task, "/a")
    task.save({"/b": page("b")})
    assert task.files() == ["a.md", "b.md", "same.md"]


@pytest.mark.parametrize("damage", ["DELETE FROM paths", "DELETE FROM pages", "DELETE FROM facts", "a zeroed page"])
def test_a_damaged_ledger_is_rebuilt_from_the_files(task, damage):
    pages = {"/a.html": page("First"), "/a": page("Second")}
    task.save(pages)
    before = task.files()
    if damage == "a zeroed page":
        path = task.root / ".ripperoni/ledger.sqlite"
        path.write_bytes(path.read_bytes()[:4096] + bytes(4096) + path.read_bytes()[8192:])
    else:
        execute(task, damage)
    task.save(dict(reversed(pages.items())))
    assert (task.files(), set(task.outcomes().values())) == (before, {"unchanged"})


def test_a_garbled_record_costs_one_conversion(task):
    task.save({"/a": page("a")})
    execute(task, "UPDATE pages SET value = '{' WHERE key != ''")
    assert not is_current(task, "/a")
    task.save({"/a": page("a")})
    assert (task.files(), is_current(task, "/a")) == (["a.md"], True)


def test_a_table_lost_during_a_run_publishes_nothing(task):
    task.save({"/a": page("a")})
    with pytest.raises(StorageError, match="lost during the run"), task.run() as store:
        store.pages.clear()
    assert task.listed() == ["/a"]


def test_an_older_draft_never_comes_back(task, tmp_path):
    task.save({"/a": page("a")}, links="local")
    shutil.copytree(task.root / ".ripperoni", tmp_path / "backup")
    task.save({"/a": page("a", "Edited.")}, links="local")
    shutil.copytree(tmp_path / "backup", task.root / ".ripperoni", dirs_exist_ok=True)
    task.save({}, links="local")
    assert "Edited." in (task.root / "a.md").read_text()


def test_a_rebuilt_ledger_prunes_no_image_in_use_and_no_copy_of_the_users(task):
    image = f"images/{'0' * 24}.png"
    task.save({"/a": page("a", f"![]({image})"), "/b": page("b"), "/c": page("c")})
    for name in ("images", "keep"):
        (task.root / name).mkdir()
    (task.root / image).write_text("image")
    for suffix in ("md", "json"):
        (task.root / f"b.{suffix}").rename(task.root / f"keep/b.{suffix}")
    shutil.rmtree(task.root / ".ripperoni")
    with task.run(prune=True) as store:
        answer(store, "/a", 500)
        answer(store, "/b", 404)
    assert (task.root / image).exists() and (task.root / "keep/b.md").exists()


def test_a_record_that_is_not_text_stops_no_run(task):
    task.save({"/a": page("a")})
    execute(task, "UPDATE pages SET value = CAST(x'7bff' AS TEXT) WHERE key != ''")
    task.save({"/a": page("a")})
    assert task.files() == ["a.md"]
