"""The outputs that depend on the whole task, written at the end of a run from the ledger and the saved files."""

import hashlib
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from ripperoni_scrapy.exports import llms_txt
from ripperoni_scrapy.exports.chunks import chunks_of
from ripperoni_scrapy.exports.llms_txt import Listed
from ripperoni_scrapy.exports.local_links import Localizer, with_term_anchors
from ripperoni_scrapy.exports.outline import outline_in
from ripperoni_scrapy.exports.ownership import CHUNKS, LLMS, LLMS_FULL, is_users_file
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.files import read_files, split_front_matter
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.history import Event, History
from ripperoni_scrapy.store.layout import draft_of, sibling
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.states import Saved
from ripperoni_scrapy.store.store import Published


def publish(folder: Folder, ledger: Ledger, options: Options, history: History) -> Published:
    spared = [name for name in _files_wanted(options) if is_users_file(folder, name)]
    if CHUNKS in spared:
        options = replace(options, chunks=False)
    if LLMS in spared or LLMS_FULL in spared:  # the one refers to the other
        options = replace(options, llms_txt=False)
    return Published(_write_outputs(folder, ledger, options, history), spared)


def _files_wanted(options: Options) -> list[str]:
    return [CHUNKS] * options.chunks + [LLMS, LLMS_FULL] * options.llms_txt


def _write_outputs(folder: Folder, ledger: Ledger, options: Options, history: History) -> list[Event]:
    """Return the pages that were relinked."""
    wanted = _files_wanted(options)
    if not wanted and not options.keeps_drafts:
        return []
    state = hashlib.sha256(repr((wanted, options.chunk_size, options.page_shape)).encode())
    pages: list[Listed] = []
    for record in ledger.records():
        state.update(msgspec.json.encode((record.url, record.path, record.alias_of, record.copy)))
        if record.path and record.copy and record.is_listed:
            pages.append(Listed(record.url, record.path, record.copy.title, record.copy.description))
    if ledger.fact("published") == state.hexdigest() and all(map(folder.exists, wanted)):
        return []

    ledger.set_fact("published", "")
    relinked = list(_localize_pages(folder, ledger, options, history)) if options.keeps_drafts else []
    pages = llms_txt.reading_order(pages)
    if options.chunks:
        folder.write_stream(CHUNKS, (_chunk_lines(folder, page, options.chunk_size) for page in pages))
    if options.llms_txt:
        folder.write_stream(LLMS, map(str.encode, llms_txt.index_lines(pages, *_name_of_site(ledger, pages))))
        # Joined into one file, relative links would dangle, so this takes the drafts where there are any.
        text = llms_txt.full_text(pages, lambda page: _read(folder, page.path, draft=options.keeps_drafts)[1])
        folder.write_stream(LLMS_FULL, map(str.encode, text))
    ledger.set_fact("published", state.hexdigest())
    return relinked


def _name_of_site(ledger: Ledger, pages: list[Listed]) -> tuple[str, str | None]:
    """With its description. Both are the start page's, or else those of the first page."""
    for url in filter(None, [ledger.fact("home"), *(page.url for page in pages[:1])]):
        home = ledger.end_of_aliases(ledger.record(url)).copy  # the site may have moved
        if home and not home.is_retired and (name := home.site_name or home.title):
            return name, home.description
    return ledger.fact("first host") or "", None


def _read(folder: Folder, path: str, *, draft: bool = False) -> tuple[str, str]:
    content = folder.read(draft_of(path)) if draft else None
    return split_front_matter((content or folder.read(path) or b"").decode(errors="replace"))


def _localize_pages(folder: Folder, ledger: Ledger, options: Options, history: History) -> Iterator[Event]:
    localizer = Localizer(ledger, pages=options.links == "local")
    run = int(ledger.fact("run") or 0)
    for record in ledger.records():
        if not (record.path and record.copy and (draft := folder.read(draft_of(record.path)))):
            continue
        above, markdown = split_front_matter(draft.decode())
        localized = above + localizer.localize(markdown, record.path, record.copy)
        if options.links == "local" and record.copy.anchors:
            terms = outline_in(folder.read(sibling(record.path, ".json")) or b"").terms
            localized = with_term_anchors(localized, terms)
        content = localized.encode()
        is_news = record.run == run and record.state in (Saved("new"), Saved("changed"))
        kept = None if is_news else history.before(history.next_number, record.path)  # by a run that did not end
        if record.is_listed and not is_news and (kept.markdown if kept else folder.read(record.path)) != content:
            history.keep(record.path)
            yield Event("relinked", record.url, record.path, record.copy.title)
        folder.write(record.path, content)


def _chunk_lines(folder: Folder, page: Listed, size: int) -> bytes:
    return msgspec.json.Encoder().encode_lines(chunks_of(read_files(folder, page.path), page.url, page.path, size))
