"""A file that we did not write is never replaced, and one that we did write is known again without the ledger."""

import shutil

import pytest

from tests.store.tasks import page, source

OWN = "# Mine\n\n> By hand.\n\n## Docs\n\n- [A](a.md)\n- [B](b.md)\n"


def save(task, html, **options):
    with task.run(**options) as store:
        store.save(source("/a", body=html), page("A", html))


@pytest.mark.parametrize("name", ["llms.txt", "llms-full.txt", "chunks.jsonl", "a.html"])
def test_a_users_file_stays_until_it_is_moved(task, name):
    save(task, "One.")
    (task.root / name).write_text(OWN)
    for html in ("Two.", "Three."):
        save(task, html, chunks=True, raw_html=True)
        assert (task.root / name).read_text() == OWN and html in (task.root / "a.md").read_text()
        assert f"not replaced: {name}." in task.report.faults[0]
    (task.root / name).unlink()
    save(task, "Three.", chunks=True, raw_html=True)
    assert (task.root / name).exists() and not task.report.faults


def test_our_own_files_are_replaced_in_a_clone_that_has_no_ledger(task):
    save(task, "One.", chunks=True, raw_html=True)
    shutil.rmtree(task.root / ".ripperoni")
    save(task, "Two.", chunks=True, raw_html=True)
    assert not task.report.faults
    assert all("Two." in (task.root / name).read_text() for name in ("a.html", "chunks.jsonl", "llms-full.txt"))


def test_the_llms_txt_of_format_1_is_ours(task):
    save(task, "One.")
    (task.root / "llms.txt").write_text("# A\n\n## Overview\n\n- [A](a.md)\n")
    save(task, "Two.")
    assert not task.report.faults and "llms-full.txt" in (task.root / "llms.txt").read_text()
