"""`convert`, `symbols`, `query` and `explain`: they print what a URL, a file or a folder holds."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import msgspec

from ripperoni_scrapy.cli import answers
from ripperoni_scrapy.cli.sources import call_on, files_in, map_sources, read_file
from ripperoni_scrapy.convert.html import matched_selectors, parse_html
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.html.query import MARKDOWN_QUERIES
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.files import front_matter, full_fields_of
from ripperoni_scrapy.store.report import unmatched_selectors
from ripperoni_scrapy.urls import typed_url
lazy from ripperoni_scrapy.cli.convert_folder import convert_folder
lazy from ripperoni_scrapy.html.explain import explain
lazy from ripperoni_scrapy.mirror.pages import list_pages
lazy from ripperoni_scrapy.store.folder import LocalFolder
lazy from ripperoni_scrapy.store.opening import is_task


def run(arguments: Namespace, settings: dict[str, Any], fetching: Future[tuple[Source, Page]] | None) -> int:
    """`fetching` is under way if the source is a URL."""
    other = next((name for name in settings if not name.upper().startswith(PREFIX[:4])), None)
    if other and not fetching:
        raise SetupError(f"{other} has no effect on a file, which takes {PREFIX}* settings")
    options = Options.from_settings(settings)
    if arguments.url and not (url := typed_url(arguments.url)):
        raise SetupError(f"--url {arguments.url} is not an http(s) URL")
    arguments.url = url if arguments.url else None
    is_folder = not fetching and Path(arguments.source).is_dir()
    if arguments.command == "convert" and is_folder:
        return convert_folder(Path(arguments.source), arguments.url, options, as_json=arguments.json)
    if "OUTPUT_DIR" in arguments or options.chunks or options.llms_txt or options.keeps_drafts:
        raise SetupError("one page is printed, not saved: redirect it with >. The flags that write files need a folder")
    if is_folder and arguments.command != "explain":
        return _print_answers(arguments, options, None)
    source, page = fetching.result() if fetching else (read_file(arguments.source, arguments.url), None)
    match arguments.command:
        case "convert":
            return _print_page(source, page, options, as_json=arguments.json)
        case "explain":
            return _explain(source, options, arguments.output)
    return _print_answers(arguments, options, source)


def _matches_in_task(location: str, dialect: str, pattern: str) -> Iterable[tuple[str, bytes]] | None:
    """None if the folder is no task. The lines are those of its files."""
    folder = LocalFolder(Path(location))
    if not is_task(folder):
        return None
    paths = (path for path, _ in list_pages(folder, dict(folder.stamps())))
    texts = ((path, (folder.read(path) or b"").decode(errors="replace")) for path in paths)
    return ((path, msgspec.json.encode(MARKDOWN_QUERIES[dialect](text, pattern))) for path, text in texts)


def _explain(source: Source, options: Options, output: str | None) -> int:
    if source.is_document:
        raise SetupError("all of a document is kept, so there is nothing to explain")
    view = explain(parse_html(source, options))
    if output or sys.stdout.isatty():
        (path := Path(output or "explain.html")).write_text(view, "utf-8")
        print(f"Open {path.resolve().as_uri()} in a browser.", file=sys.stderr)
    else:
        print(view, end="")
    return 0


def _print_page(source: Source, page: Page | None, options: Options, *, as_json: bool) -> int:
    if page is None and not (as_json or options.front_matter or source.is_document):  # the rest of it is not needed
        document = parse_html(source, options)
        text, matched = document.content(), matched_selectors(document)
    else:
        page = page or call_on(source, options, answers.page_in)
        above = front_matter(source.url, page) if options.front_matter else ""
        text = answers.as_json(full_fields_of(source, page)) if as_json else above + page.markdown.rstrip("\n")
        matched = page.matched_selectors
    if text:
        print(text)
    for remark in unmatched_selectors(options, matched):
        print(f"ripperoni: {remark}", file=sys.stderr)
    return 0


def _print_answers(arguments: Namespace, options: Options, source: Source | None) -> int:
    """Of `symbols` or `query`. With no source, for each file of the folder."""
    query = [arguments.dialect, arguments.pattern] if arguments.command == "query" else []
    find: Callable[..., bytes] = answers.matches_in if query else answers.symbols_in
    describe = answers.describe_match if query else answers.describe_symbol
    needs_markup = bool(query) and query[0] not in MARKDOWN_QUERIES
    results: Iterable[tuple[str, bytes | PageError]]
    if source is None and query and not needs_markup and (found := _matches_in_task(arguments.source, *query)):
        results = found
    elif source is None:
        options = msgspec.structs.replace(options, documents=options.documents and not needs_markup)
        outcomes = map_sources(files_in(Path(arguments.source), arguments.url, options), options, find, *query)
        results = ((path, result) for path, _, result in outcomes)
    elif source.is_document and needs_markup:
        raise SetupError(f"a document has no markup to query; use {' or '.join(MARKDOWN_QUERIES)}")
    else:
        results = [("", call_on(source, options, find, *query))]
    is_folder = source is None
    collected: list[answers.Answer] = []
    has_failed = has_found = False
    for path, result in results:
        if isinstance(result, PageError):
            print(printable(f"ripperoni: {path}: {result}"), file=sys.stderr)
            has_failed = True
            continue
        name = printable(str(Path(arguments.source, path)))
        for answer in msgspec.json.decode(result):
            has_found = True
            if arguments.json:
                collected.append({"file": name} | answer if is_folder else answer)
            else:
                print(printable(f"{name}:" * is_folder + describe(answer)))
    if arguments.json:
        print(answers.as_json(collected))
    return int(has_failed or (bool(query) and not has_found))
