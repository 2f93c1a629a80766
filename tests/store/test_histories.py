"""Random histories of a site, mirrored by a store and by a model that is simple enough to be right."""

import random

import pytest

from ripperoni_scrapy.store.states import Duplicate
from tests.store.tasks import ORIGIN, answer, move, page, source

# Several of these want the same file name.
PATHS = [f"/{name}{suffix}" for name in "abcdeAB" for suffix in ("", ".html")]


class History:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.site = {path: page(path) for path in PATHS[:10]}
        self.redirects = {}
        self.failing = set()
        self.mirror = {}
        """The model: the last good copy of each page that still exists."""

    def change_site(self):
        paths = sorted(self.site)
        self.failing = set(self.random.sample(paths, 1))
        edited, other = self.random.sample(sorted(set(paths) - self.failing), 2)
        self.site[edited] = page(self.site[edited].title, str(self.random.random()))
        free = [path for path in PATHS if path not in self.site and path not in self.redirects]
        action = self.random.choice(["add", "move", "delete"]) if free else "nothing"
        if action == "add":
            self.site[self.random.choice(free)] = page(str(self.random.random()))
        elif action == "move":
            self.redirects[other] = target = self.random.choice(free)
            self.site[target] = self.site.pop(other)
        elif action == "delete" and len(paths) > 7:
            del self.site[other]

    def crawl(self, store, stop=None):
        for number, path in enumerate(self.random.sample(PATHS, len(PATHS))):
            if path in self.redirects:
                move(store, path, self.redirects[path])
            elif path not in self.site or path in self.failing:
                answer(store, path, 500 if path in self.failing else 404)
            elif number == stop and (writer := store.begin(source(path), self.site[path])):
                writer.write_markdown(self.site[path])
            else:
                self.fetch(store, path)
            if number == stop:
                return
        for path in self.site.keys() - self.failing:  # as a walk does: it moved here, and came before its redirect
            if isinstance(store.pages.record(ORIGIN + path).state, Duplicate):
                self.fetch(store, path)

    def fetch(self, store, path):
        record, content = store.pages.record(ORIGIN + path), self.site[path]
        if store.is_current(record) and record.cached.facts == content.facts:
            store.confirm(source(path, 304), record)
        else:
            store.save(source(path), content)


@pytest.mark.parametrize("seed", range(25))
def test_the_store_agrees_with_the_model(task, seed):
    history = History(seed)
    names = {}
    for night in range(8):
        if night:
            history.change_site()
        for _ in range(history.random.choice([0, 0, 1, 2])):
            with task.open() as store:  # it crashes
                history.crawl(store, stop=history.random.randrange(len(PATHS)))
        prune = history.random.random() < 0.5
        with task.run(prune=prune) as store:
            history.crawl(store)
            paths = {record.url.removeprefix(ORIGIN): record.path for record in store.pages.records() if record.copy}

        before = history.mirror
        history.mirror = {
            path: before[path] if path in history.failing else content for path, content in history.site.items()
        }
        assert task.listed() == sorted(history.mirror)
        for path, content in history.mirror.items():
            assert (task.root / paths[path]).read_text() == content.markdown
            expected = "unchanged" if before.get(path) == content else "changed" if path in before else None
            if expected and path not in history.failing:
                assert task.outcomes()[path] == expected
            assert path not in before or paths[path] == names[path]
        if prune:
            assert (task.report.faults, len(task.files())) == ([], len(history.mirror))
        names = paths
