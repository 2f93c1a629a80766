import shutil
import sqlite3
from contextlib import closing

import pytest

from ripperoni_scrapy.errors import StorageError
from tests.store.tasks import ORIGIN, page, source


def is_current(task, path):
    with task.open() as store:
        return store.is_current(store.ledger.record(ORIGIN + path))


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
        store.ledger.clear()
    assert task.listed() == ["/a"]
