"""Delete the files of removed pages, and forget URLs that no longer matter."""

from __future__ import annotations

from ripperoni_scrapy.store.layout import draft_of, is_saved_image, sibling
from ripperoni_scrapy.store.task import Task


def prune(task: Task) -> str | None:
    """Returns why it refused, if it did."""
    saved, removed, lives_on = 0, [], set()
    for row in task.ledger.rows():
        if row.run == task.run:  # other scopes may share the task
            saved += row.has_files
            removed += [row.url] * (row.has_files and row.gone)
            if row.same_as and row.status in (200, 304):
                lives_on.add(row.same_as)  # its twin takes the files over in the next run
    if len(removed) * 2 > saved:
        return f"{len(removed)} of {saved} pages are gone, which looks like a fault of the site"
    for row in (task.row(url) for url in removed if url not in lives_on):
        assert row.path
        suffixes = (".md", ".json", *[".html"] * row.reading.has_source)
        for path in (draft_of(row.path), *(sibling(row.path, suffix) for suffix in suffixes)):
            task.folder.delete(path)
        task.release(row)
    _prune_images(task)
    return None


def _prune_images(task: Task) -> None:
    in_use = {path for row in task.ledger.rows() if row.has_files for path in row.reading.images.values()}
    for path in list(filter(is_saved_image, task.folder.walk())):
        if path not in in_use:
            task.folder.delete(path)


def forget_unvisited(task: Task) -> None:
    """Drop the rows of old broken links and the like. Rows with files, or that lead to files, stay."""
    for row in task.ledger.rows():
        if row.run != task.run and not row.has_files and not row.same_as:
            task.ledger.delete("pages", row.url)
