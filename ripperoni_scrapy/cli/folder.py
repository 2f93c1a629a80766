"""`ripperoni convert FOLDER`: saved pages become a task, laid out as a crawl would."""

from __future__ import annotations

import sys
from pathlib import Path
from urllib.parse import quote

import msgspec

from ripperoni_scrapy.cli.answers import conversion_of
from ripperoni_scrapy.cli.sources import map_folder
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.journal import Journal, Visit
from ripperoni_scrapy.store.layout import slug
from ripperoni_scrapy.store.manifest import entry_for, write_manifest
from ripperoni_scrapy.store.row import Row
from ripperoni_scrapy.store.summary import summary_lines
from ripperoni_scrapy.store.tally import Tally
from ripperoni_scrapy.store.task import folder_for, open_alone
from ripperoni_scrapy.urls import page_url


def convert_folder(source: Path, url: str | None, options: Options, *, as_json: bool) -> int:
    if options.images == "download" or (options.links == "local" and not url):
        raise SetupError(
            "--images download needs a crawl" if options.images == "download" else "--links local needs --url"
        )

    def report(row: Row) -> None:
        if as_json:
            print(msgspec.json.encode(entry_for(row, row.run)).decode())

    folder = folder_for(options.output_dir, options.task or slug(source.resolve().name))
    with open_alone(folder, resume=False) as task:
        journal = Journal(task, options, "converted from a file", [".md", ".json"], report)
        for page, conversion in map_folder(source, url, options, conversion_of):
            name = page_url(page.url or "") or quote(page.name, errors="replace")
            if isinstance(conversion, PageError):
                journal.settle(name, "failed", str(conversion))
            elif journal.place(visit := Visit(name, page.html, conversion)):
                journal.write_markdown(visit, record := visit.page_with({}))
                journal.write_record(visit, record)
                journal.commit(visit)
        publish(task, options)
        write_manifest(task.folder, task.ledger.rows(), task.run)
        task.mark_finished()
        tally = Tally.of(task.ledger.rows(), task.run)
        print(*summary_lines(tally, options, task), sep="\n", file=sys.stderr)
    return int(tally.outcomes["failed"] > 0)
