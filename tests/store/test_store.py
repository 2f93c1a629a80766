import json

import pytest

from ripperoni_scrapy.store.states import Failed, LeftOut, Reason, explain
from tests.store.tasks import ORIGIN, answer, move, page, source

ABC = {f"/{name}": page(name) for name in "abc"}


def save_all_but_a(store):
    for path in ("/b", "/c"):
        store.save(source(path), ABC[path])


@pytest.mark.parametrize(
    ("edit", "outcome"),
    [
        ({"symbols": [{"line": 9}]}, "unchanged"),
        ({"text": "Other."}, "changed"),
        ({"metadata": {"author": "Staff"}}, "changed"),
        ({"data": {"price": 3}}, "changed"),
    ],
)
def test_changed_means_markdown_metadata_or_data_and_the_json_stays_true(task, edit, outcome):
    task.save({"/a": page("a")})
    task.save({"/a": page("a", **edit)})
    assert task.outcomes() == {"/a": outcome}
    assert json.loads((task.root / "a.json").read_text())["symbols"] == edit.get("symbols", [])


@pytest.mark.parametrize("status", [301, 302])
def test_a_moved_page_is_listed_once_and_pruned(task, status):
    task.save(ABC)
    for prune, files in ((False, ["a.md", "b.md", "c.md", "z.md"]), (True, ["b.md", "c.md", "z.md"])):
        with task.run(prune=prune) as store:
            move(store, "/a", "/z", status)
            store.save(source("/z"), page("a", "Edited too."))
        assert (task.listed(), task.files()) == (["/b", "/c", "/z"], files)


def test_a_whole_site_may_move_but_not_vanish(task):
    task.save(ABC)
    with task.run(prune=True) as store:
        for path in ABC:
            move(store, path, "/home")
        store.save(source("/home"), page("Home", "Welcome."))
    assert "of the 3 saved are gone at once" in task.report.faults[0]
    with task.run(prune=True) as store:
        for path, content in ABC.items():
            move(store, path, f"{path}2")
            store.save(source(f"{path}2"), content)
    assert (task.report.faults, task.files()) == ([], ["a2.md", "b2.md", "c2.md"])


def test_a_site_wide_title_makes_no_notice_a_move(task):
    task.save({path: page("Site", path) for path in (*ABC, "/d", "/e")})
    with task.run(prune=True) as store:
        move(store, "/a", "/notice", 302)
        move(store, "/b", "/a")
        move(store, "/c", "/never-fetched")
        store.save(source("/notice"), page("Site", "Back soon."))
    assert {"/a", "/b", "/c"} <= set(task.listed())


@pytest.mark.parametrize("old", ["/a/index.html", "/a.html"])
@pytest.mark.parametrize("redirect_first", [True, False])
def test_a_page_that_moves_to_a_url_with_the_same_name_keeps_its_file(task, old, redirect_first):
    new = old.removesuffix("index.html").removesuffix(".html")
    task.save({old: page("a")})
    files = sorted(task.root.rglob("*.md"))
    for _ in range(2):
        with task.run(prune=True) as store:
            steps = [lambda: store.save(source(new), page("a")), lambda: move(store, old, new)]
            for step in reversed(steps) if redirect_first else steps:
                step()
        assert (sorted(task.root.rglob("*.md")), len(task.listed())) == (files, 1)
    assert task.listed() == [new]


def test_a_source_that_is_no_longer_the_pages_goes(task):
    with task.run(raw_html=True) as store:
        store.save(source("/a", body="Secret"), page("Secret"))
    task.save({"/a": page("Public")})
    assert not (task.root / "a.html").exists()


def test_a_detour_or_a_move_to_a_failing_page_takes_nothing_away(task):
    task.save(ABC)
    with task.run(prune=True) as store:
        move(store, "/a", "/notice", 302)
        store.save(source("/notice"), page("Notice"))
        move(store, "/b", "/z")
        answer(store, "/z", 503)
    assert task.listed() == ["/a", "/b", "/c", "/notice"]


@pytest.mark.parametrize(("reason", "stays"), [(Reason.DROPPED, False), (Reason.NOT_HTML, True)])
def test_only_a_page_left_out_on_purpose_is_retired(task, reason, stays):
    task.save(ABC)
    with task.run(prune=True) as store:
        store.settle(source("/a"), LeftOut(reason))
        save_all_but_a(store)
    assert ("/a" in task.listed(), "a.md" in task.files()) == (stays, stays)


def test_a_failure_does_not_bring_back_a_removed_page(task):
    task.save(ABC)
    for status in (404, 500):
        with task.run() as store:
            answer(store, "/a", status)
        assert task.listed() == ["/b", "/c"]
    task.save(ABC)
    assert (task.outcomes()["/a"], len(task.listed())) == ("changed", 3)


def test_a_page_is_current_until_a_file_or_an_image_is_missing(task):
    task.save({"/a": page("a"), "/b": page("b"), "/c": page("c", images={"https://example.com/i.png": None})})
    (task.root / "b.json").unlink()
    with task.open() as store:
        assert [store.is_current(store.pages.record(ORIGIN + path)) for path in ABC] == [True, False, False]


def test_every_reason_has_a_wording_that_is_safe_to_print():
    wordings = {explain(Failed(reason, "\x1b[2J")) for reason in Reason}
    assert len(wordings) == len(Reason)
    assert not [wording for wording in wordings if "\x1b" in wording]
