"""The outputs that depend on the whole task, made at the end of a run from the records and the saved files."""

import hashlib

import msgspec
from msgspec.structs import replace

from ripperoni_scrapy.classify.editions import other_editions
from ripperoni_scrapy.exports.ownership import CHUNKS, LLMS, LLMS_FULL, is_users_file
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.files import read_files, split_front_matter
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.jobs import read_jobs
from ripperoni_scrapy.store.layout import draft_of, sibling
from ripperoni_scrapy.store.outputs import Outputs
lazy from ripperoni_scrapy.exports import llms_txt
lazy from ripperoni_scrapy.exports.chunks import chunks_of
lazy from ripperoni_scrapy.exports.llms_txt import Listed
lazy from ripperoni_scrapy.exports.local_links import Localizer, with_term_anchors
lazy from ripperoni_scrapy.exports.outline import outline_in


def publish(outputs: Outputs, options: Options) -> None:
    outputs.spared = [name for name in _files_wanted(options) if is_users_file(outputs.folder, name)]
    if CHUNKS in outputs.spared:
        options = replace(options, chunks=False)
    if LLMS in outputs.spared or LLMS_FULL in outputs.spared:  # the one refers to the other
        options = replace(options, llms_txt=False)
    wanted = _files_wanted(options)
    if not wanted and not options.keeps_drafts:
        return

    inputs = hashlib.sha256(repr((wanted, options.chunk_size, options.page_shape)).encode())
    pages: list[Listed] = []
    editions = []
    for record in outputs.pages.records():
        inputs.update(msgspec.json.encode((record.url, record.path, record.alias_of, record.copy)))
        if record.path and record.copy and record.is_listed:
            pages.append(Listed(record.url, record.path, record.copy.title, record.copy.description))
            editions.append(record.edition)
    others = other_editions(editions, read_jobs(outputs.folder))
    inputs.update(msgspec.json.encode(sorted(others)))
    if outputs.are_made_from(inputs.hexdigest()) and all(map(outputs.folder.exists, wanted)):
        return
    with outputs.making_from(inputs.hexdigest()):
        _write_outputs(outputs, llms_txt.reading_order(pages), others, options)


def _files_wanted(options: Options) -> list[str]:
    names = []
    if options.chunks:
        names.append(CHUNKS)
    if options.llms_txt:
        names += [LLMS, LLMS_FULL]
    return names


def _write_outputs(outputs: Outputs, pages: list[Listed], of_other_editions: set[str], options: Options) -> None:
    folder = outputs.folder
    if options.keeps_drafts:
        _localize_pages(outputs, options)
    if options.chunks:
        outputs.write(CHUNKS, (_chunk_lines(folder, page, options.chunk_size) for page in pages))
    if options.llms_txt:
        pages = [page for page in pages if page.url not in of_other_editions]
        name, description = _name_of_site(outputs, pages)
        outputs.write(LLMS, map(str.encode, llms_txt.index_lines(pages, name, description)))
        text = llms_txt.full_text(pages, lambda page: _with_absolute_links(folder, page.path, options))
        outputs.write(LLMS_FULL, map(str.encode, text))


def _name_of_site(outputs: Outputs, pages: list[Listed]) -> tuple[str, str | None]:
    """Return the site's name and description, from the start page or else from the first page."""
    candidates = [outputs.home_url, *(page.url for page in pages[:1])]
    for url in filter(None, candidates):
        home = outputs.pages.end_of_aliases(outputs.pages.record(url)).copy  # the site may have moved
        if home is None or home.is_retired:
            continue
        name = home.site_name or home.title
        if name:
            return name, home.description
    return outputs.first_host, None


def _with_absolute_links(folder: Folder, path: str, options: Options) -> str:
    """Return a page's Markdown from its draft if it has one. Joined into one file, relative links would dangle."""
    content = folder.read(draft_of(path)) if options.keeps_drafts else None
    if not content:
        content = folder.read(path) or b""
    _, markdown = split_front_matter(content.decode(errors="replace"))
    return markdown


def _localize_pages(outputs: Outputs, options: Options) -> None:
    localizer = Localizer(outputs.pages, links_pages=options.links == "local")
    for record in outputs.pages.records():
        if not (record.path and record.copy):
            continue
        draft = outputs.folder.read(draft_of(record.path))
        if not draft:
            continue
        front_matter, markdown = split_front_matter(draft.decode())
        localized = front_matter + localizer.localize(markdown, record.path, record.copy)
        if options.links == "local" and record.copy.anchors:
            terms = outline_in(outputs.folder.read(sibling(record.path, ".json")) or b"").terms
            localized = with_term_anchors(localized, terms)
        outputs.write_localized(record, localized.encode())


def _chunk_lines(folder: Folder, page: Listed, size: int) -> bytes:
    return msgspec.json.Encoder().encode_lines(chunks_of(read_files(folder, page.path), page.url, page.path, size))
