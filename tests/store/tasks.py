"""Drive a store directly, with no crawl."""

import json
from contextlib import contextmanager

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.passages import passages_of
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.store.folder import LocalFolder
from ripperoni_scrapy.store.opening import local_ledger
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.states import Failed, Reason, Redirected
from ripperoni_scrapy.store.store import Ending, Store

ORIGIN = "https://example.com"


def source(path, status=200, **fields):
    return Source(ORIGIN + path, status=status, validators=Validators(etag="1"), **fields)


def page(title, text="Text.", links=(), **fields):
    markdown = f"# {title}\n\n{text}\n"
    return Page(
        markdown=markdown,
        title=title,
        facts=PageFacts(links=list(links), title=title, passages=passages_of(markdown, ORIGIN, title)),
        **fields,
    )


def answer(store, path, status):
    store.settle(source(path, status), Failed(Reason.HTTP_STATUS, str(status)))


def move(store, path, target, status=301):
    store.settle(source(path, status), Redirected(ORIGIN + target, is_permanent=status == 301))


class Task:
    def __init__(self, root):
        self.root = root

    @contextmanager
    def open(self, **options):
        folder = LocalFolder(self.root)
        with local_ledger(folder) as ledger:
            yield Store(folder, ledger, Options(llms_txt=True, **options), Signature("same", "same"), resume=True)

    @contextmanager
    def run(self, **options):
        with self.open(**options) as store:
            self.start_fault = None
            yield store
            self.report = store.finish(Ending.START_FAILED if self.start_fault else Ending.COMPLETE, publish)

    def save(self, pages, **options):
        with self.run(**options) as store:
            for path, content in pages.items():
                store.save(source(path), content)

    def files(self):
        return sorted(path.name for path in self.root.glob("*.md"))

    def listed(self):
        lines = (self.root / "llms-full.txt").read_text().splitlines()
        return sorted(line.removeprefix(f"Source: <{ORIGIN}")[:-1] for line in lines if line.startswith("Source: "))

    def entries(self):
        entries = map(json.loads, (self.root / "manifest.jsonl").read_text().splitlines())
        return {entry["url"].removeprefix(ORIGIN): entry for entry in entries}

    def outcomes(self):
        return {path: entry["outcome"] for path, entry in self.entries().items()}
