"""The outputs that depend on the whole task, written at the end of a run from the ledger and the saved files."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from ripperoni_scrapy.exports import llms_txt
from ripperoni_scrapy.exports.chunks import chunks_of
from ripperoni_scrapy.exports.llms_txt import Listed
from ripperoni_scrapy.exports.local_links import Localizer, current_copy
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.layout import draft_of, sibling
from ripperoni_scrapy.store.page_files import split_front_matter
from ripperoni_scrapy.store.row import Row
from ripperoni_scrapy.store.task import Task

CHUNKS, LLMS, LLMS_FULL = "chunks.jsonl", "llms.txt", "llms-full.txt"


class _Heading(msgspec.Struct):
    anchor: str | None = None
    markdown_line: int = 0


class _Headings(msgspec.Struct):
    symbols: list[_Heading] = []


def publish(task: Task, options: Options) -> None:
    wanted = [CHUNKS] * options.chunks + [LLMS, LLMS_FULL] * options.llms_txt
    if not wanted and not options.keeps_drafts:
        return
    state = hashlib.sha256(repr((wanted, options.chunk_size, options.page_shape)).encode())
    pages: list[Listed] = []
    has_news = False
    for row in task.ledger.rows():
        state.update(repr((row.url, row.path, row.digest, row.same_as, row.gone)).encode())
        has_news |= row.run == task.run and row.outcome in ("new", "changed")
        if row.path and row.has_files and _is_listed(task, row):
            pages.append(Listed(row.url, row.path))
    if not has_news and task.fact("published") == state.hexdigest() and all(map(task.folder.exists, wanted)):
        return

    task.set_fact("published", "")
    if options.keeps_drafts:
        _localize_pages(task, options)
    pages = llms_txt.reading_order(pages)
    if options.chunks:
        task.folder.write_stream(CHUNKS, (_chunk_lines(task, page, options.chunk_size) for page in pages))
    if options.llms_txt:
        index = llms_txt.index_lines(pages, task.row, task.fact("first host") or "")
        task.folder.write_stream(LLMS, map(str.encode, index))
        # Joined into one file, relative links would dangle, so this takes the drafts where there are any.
        text = llms_txt.full_text(pages, lambda page: _read(task, page.path, draft=options.keeps_drafts)[1])
        task.folder.write_stream(LLMS_FULL, map(str.encode, text))
    task.set_fact("published", state.hexdigest())


def _is_listed(task: Task, row: Row) -> bool:
    """Removed pages are not, and neither is the old copy of a page that is saved at its new address."""
    return (copy := current_copy(task.ledger, row)) is not None and copy.url == row.url


def _read(task: Task, path: str, *, draft: bool = False) -> tuple[str, str]:
    content = (draft and task.folder.read(draft_of(path))) or task.folder.read(path) or b""
    return split_front_matter(content.decode(errors="replace"))


def _localize_pages(task: Task, options: Options) -> None:
    localizer = Localizer(task.ledger, pages=options.links == "local")
    for row in task.ledger.rows():
        if row.path and row.has_files and (draft := task.folder.read(draft_of(row.path))):
            above, markdown = split_front_matter(draft.decode())
            task.folder.write(row.path, (above + localizer.localize(markdown, row)).encode())


def _chunk_lines(task: Task, page: Listed, size: int) -> bytes:
    above, markdown = _read(task, page.path)
    anchors = dict(_anchors_by_line(task, page.path))
    chunks = chunks_of(
        markdown, url=page.url, path=page.path, size=size, first_line=above.count("\n") + 1, anchors=anchors
    )
    return msgspec.json.Encoder().encode_lines(chunks)


def _anchors_by_line(task: Task, path: str) -> Iterator[tuple[int, str]]:
    with suppress(msgspec.DecodeError):  # the JSON writer may be off
        record = msgspec.json.decode(task.folder.read(sibling(path, ".json")) or b"", type=_Headings)
        yield from ((heading.markdown_line, heading.anchor) for heading in record.symbols if heading.anchor)
