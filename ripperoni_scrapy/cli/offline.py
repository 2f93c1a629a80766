"""`ripperoni update --offline`: convert a task's kept sources again, with no request."""

import sys
from collections.abc import Iterator

from msgspec.structs import replace

from ripperoni_scrapy.cli.sources import map_sources
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.exports.local_links import image_urls
from ripperoni_scrapy.exports.publishing import publish
from ripperoni_scrapy.html.markup import decode
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.source import HTML, Source
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.jobs import Job, split_options
from ripperoni_scrapy.store.opening import local_ledger
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.states import failure_of
from ripperoni_scrapy.store.store import Ending, Store


def convert_again(folder: Folder, job: Job, options: Options) -> int:
    if options.redis_url:
        raise SetupError("--offline needs a task whose ledger is in its folder, not in Redis")
    if not job.settings.get(f"{PREFIX}RAW_HTML"):
        raise SetupError(f"{folder.location} has no sources to convert; run `ripperoni update --raw-html` on it first")
    lacking: list[str] = []
    with local_ledger(folder) as ledger:
        store = Store(folder, ledger, options, Signature.of(options, ""), start=job.start, is_offline=True)
        for record, source, page in map_sources(_kept_sources(store, lacking), options, convert):
            if isinstance(page, PageError):
                store.settle(source, failure_of(page))
            else:
                store.save(source, _with_what_was_fetched(page, record, options))
        report = store.finish(Ending.PARTIAL, publish)
        kept, needs = split_options(options)
        scrapy_settings = {name: value for name, value in job.settings.items() if not name.startswith(PREFIX)}
        store.remember(replace(job, settings=kept | scrapy_settings, needs=list(dict.fromkeys(job.needs + needs))))
    if lacking:
        report.faults.append(f"{len(lacking)} pages have no kept source, and stay as they were (such as {lacking[0]}).")
    print(printable("\n".join((*report.summary(options), *report.faults))), file=sys.stderr)
    return report.exit_status


def _kept_sources(store: Store, lacking: list[str]) -> Iterator[tuple[PageRecord, Source]]:
    for record in store.pages.records():
        is_in_mirror = record.path and record.copy and record.is_listed
        if not is_in_mirror or store.run.belongs_to_another_start(record):
            continue
        body = store.read_source(record)
        if body is None:
            lacking.append(record.url)
            continue
        fields = store.read_fields(record)
        validators = record.cached.validators
        source = Source(record.url, body, fields.get("media_type", HTML), fields.get("status"), validators)
        if not source.is_document:  # it was kept as UTF-8, but its links are spelled in the encoding that it came in
            _, text = decode(body, "")
            source = replace(source, body=text, encoding=validators.encoding)
        yield record, replace(source, rendered=fields.get("rendered", False), depth=record.depth)


def _with_what_was_fetched(page: Page, record: PageRecord, options: Options) -> Page:
    """Return the page with what its response's headers said, and with the images that were downloaded.

    Other images wait for the next crawl.
    """
    assert record.copy
    facts = replace(page.facts, canonical=record.cached.facts.canonical, noindex=record.cached.facts.noindex)
    urls = image_urls(page.markdown) if options.images == "download" else []
    return replace(page, facts=facts, images={url: record.copy.images.get(url) for url in urls})
