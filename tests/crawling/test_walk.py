import pytest

from tests.crawling.walking import walk
from tests.server import page, redirect
from tests.store.tasks import ORIGIN

TREE = {"/": page("Home", "b", "a"), "/a": page("A", "a/1"), "/b": page("B", "/", "a"), "/a/1": page("One")}


@pytest.mark.parametrize(
    ("arguments", "requested"),
    [
        ({}, ["/", "/b", "/a", "/a/1"]),
        ({"max_pages": 2}, ["/", "/a"]),
        ({"max_depth": 1}, ["/", "/a", "/b"]),
        ({"exclude": ["/a"]}, ["/", "/b"]),
        ({"start": "/a"}, ["/a", "/a/1"]),
        ({"sitemap": "only"}, ["/"]),
    ],
)
def test_what_is_requested(task, arguments, requested):
    assert walk(task, TREE, **arguments) == requested
    assert task.outcomes() == dict.fromkeys(requested, "new")


def test_a_sitemap_and_the_ledger_add_what_no_link_leads_to(task):
    walk(task, TREE)
    pages = TREE | {"/": page("Home"), "/c": page("C"), "/sitemap.xml": f"{ORIGIN}/c\nhttps://other.example/d"}
    assert sorted(walk(task, pages)) == ["/", "/a", "/a/1", "/b", "/c"]


def test_a_redirects_target_is_requested_once_and_only_in_scope(task):
    pages = {"/d/": page("Home", "x", "y", "out"), "/d/z": page("Z"), "/d/out": redirect("/blog")}
    requested = walk(task, pages | dict.fromkeys(("/d/x", "/d/y"), redirect("/d/z")), "/d/")
    assert sorted(requested) == ["/d/", "/d/out", "/d/x", "/d/y", "/d/z"]


@pytest.mark.parametrize("loop", [{"/x": "/x"}, {"/x": "/y", "/y": "/x"}, {"/x": "/y", "/y": "/z", "/z": "/y"}])
def test_a_loop_fails(task, loop):
    walk(task, {"/": page("Home", "x")} | {path: redirect(target) for path, target in loop.items()})
    assert task.report.failures == {"too many redirects": 1}


def test_the_start_fault_names_the_end_of_the_redirects(task):
    walk(task, {"/": redirect("/new")})
    assert task.start_fault == f"The start page {ORIGIN}/new failed: HTTP 404"


def test_ever_deeper_paths_are_cut(task):
    assert len(walk(task, lambda path: page(path, "more/"))) < 10


def test_a_start_that_only_points_may_point_elsewhere_on_its_host(task):
    for version in ("/v1/", "/v2/"):
        walk(task, {"/latest": redirect(version, 302), version: page(version)}, "/latest")
        assert task.start_fault is None and version in task.listed()
