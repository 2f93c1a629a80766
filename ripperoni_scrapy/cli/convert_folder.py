"""`ripperoni convert FOLDER`: saved pages become a task, laid out as a crawl would."""

import sys
from pathlib import Path
from urllib.parse import quote

import msgspec

from ripperoni_scrapy.cli.sources import address_of, files_in, map_sources
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.layout import slug
from ripperoni_scrapy.store.manifest import entry_for
from ripperoni_scrapy.store.opening import folder_for, is_task, local_ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.states import Gone, Reason, failure_of
from ripperoni_scrapy.store.store import Ending, Store
from ripperoni_scrapy.urls import page_url


def convert_folder(source: Path, url: str | None, options: Options, *, as_json: bool) -> int:
    if options.images == "download":
        raise SetupError("--images download needs a crawl")
    if options.links == "local" and not url:
        raise SetupError("--links local needs --url")
    if options.dry_run:
        raise SetupError("RIPPERONI_DRY_RUN needs a crawl")
    folder = folder_for(options.output_dir, options.task or slug(source.resolve().name))
    if not folder.is_remote and Path(folder.location).resolve() == source.resolve() and is_task(folder):
        raise SetupError(f"{source} is a task; `ripperoni update --offline {source}` converts its pages again")
    origin = short_hash(str(source.resolve()))
    signature = Signature("", f"converted from {origin}")
    with local_ledger(folder) as ledger:
        store = Store(folder, ledger, options, signature, start=origin)
        if as_json:
            store.on_outcome(_print_entry)
        for path, file, page in map_sources(files_in(source, url, options), options, convert):
            name = page_url(address_of(path, url) or "") or quote(path, errors="replace")
            if isinstance(page, PageError):
                store.settle(Source(name), failure_of(page))
            else:
                store.save(msgspec.structs.replace(file, url=name), page)
        for record in store.pages.records():  # other folders and crawls may share the task
            if record.copy and not store.run.has_visited(record) and record.cached.signature == str(signature):
                store.settle(Source(record.url), Gone(Reason.FILE_DELETED))
        report = store.finish(Ending.COMPLETE, publish)
    print(*report.summary(options), *report.faults, sep="\n", file=sys.stderr)
    return report.exit_status


def _print_entry(record: PageRecord) -> None:
    print(msgspec.json.encode(entry_for(record)).decode())
