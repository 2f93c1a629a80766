"""Run `convert`, `symbols`, `query` and `explain`, which print what a URL, a file or a folder holds."""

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

_START_OF_PREFIX = PREFIX[:4]
"""A setting that starts like this may be a misspelling of one of ours, which `Options` has the better message for."""

type _Results = Iterable[tuple[str, bytes | PageError]]
"""Each result is a file's path in its folder, with its answers as JSON or with its error."""


def run(arguments: Namespace, settings: dict[str, Any], fetching: Future[tuple[Source, Page]] | None) -> int:
    """Run the command, and return its exit status. If the source is a URL, `fetching` is its download."""
    other = next((name for name in settings if not name.upper().startswith(_START_OF_PREFIX)), None)
    if other and not fetching:
        raise SetupError(f"{other} has no effect on a file, which takes {PREFIX}* settings")
    options = Options.from_settings(settings)
    arguments.url = _checked_url(arguments.url)
    is_folder = not fetching and Path(arguments.source).is_dir()
    if arguments.command == "convert" and is_folder:
        return convert_folder(Path(arguments.source), arguments.url, options, as_json=arguments.json)
    if "OUTPUT_DIR" in arguments or options.chunks or options.llms_txt or options.keeps_drafts:
        raise SetupError("one page is printed, not saved: redirect it with >. The flags that write files need a folder")
    if is_folder and arguments.command != "explain":
        return _print_answers(arguments, options, None)
    page: Page | None = None
    if fetching:
        source, page = fetching.result()
    else:
        source = read_file(arguments.source, arguments.url)
    match arguments.command:
        case "convert":
            return _print_page(source, page, options, as_json=arguments.json)
        case "explain":
            return _explain(source, options, arguments.output)
    return _print_answers(arguments, options, source)


def _checked_url(typed: str | None) -> str | None:
    if not typed:
        return None
    url = typed_url(typed)
    if not url:
        raise SetupError(f"--url {typed} is not an http(s) URL")
    return url


def _matches_in_task(location: str, dialect: str, pattern: str) -> Iterable[tuple[str, bytes]] | None:
    """Return the matches in each page of a task, with the lines of its files, or None if the folder is no task."""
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
        path = Path(output or "explain.html")
        path.write_text(view, "utf-8")
        print(f"Open {path.resolve().as_uri()} in a browser.", file=sys.stderr)
    else:
        print(view, end="")
    return 0


def _print_page(source: Source, page: Page | None, options: Options, *, as_json: bool) -> int:
    needs_whole_page = as_json or options.front_matter or source.is_document
    if page is None and not needs_whole_page:
        document = parse_html(source, options)
        text = document.content()
        matched = matched_selectors(document)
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
    """Print what `symbols` or `query` finds in the source, or in each file of the folder if there is no source."""
    is_query = arguments.command == "query"
    is_folder = source is None
    describe: Callable[[answers.Answer], str]
    if is_query:
        results = _find_matches(arguments, options, source)
        describe = answers.describe_match
    else:
        results = _call_on_each(arguments, options, source, answers.symbols_in)
        describe = answers.describe_symbol
    collected: list[answers.Answer] = []
    has_failed = has_found = False
    for path, result in results:
        if isinstance(result, PageError):
            print(printable(f"ripperoni: {path}: {result}"), file=sys.stderr)
            has_failed = True
            continue
        name = printable(str(Path(arguments.source, path)))
        prefix = f"{name}:" if is_folder else ""
        for answer in msgspec.json.decode(result):
            has_found = True
            if not arguments.json:
                print(printable(prefix + describe(answer)))
            elif is_folder:
                collected.append({"file": name} | answer)
            else:
                collected.append(answer)
    if arguments.json:
        print(answers.as_json(collected))
    has_no_match = is_query and not has_found
    return 1 if has_failed or has_no_match else 0


def _find_matches(arguments: Namespace, options: Options, source: Source | None) -> _Results:
    dialect, pattern = arguments.dialect, arguments.pattern
    needs_markup = dialect not in MARKDOWN_QUERIES
    if source is not None:
        if source.is_document and needs_markup:
            raise SetupError(f"a document has no markup to query; use {' or '.join(MARKDOWN_QUERIES)}")
    elif needs_markup:
        options = msgspec.structs.replace(options, documents=False)
    elif in_task := _matches_in_task(arguments.source, dialect, pattern):
        return in_task
    return _call_on_each(arguments, options, source, answers.matches_in, dialect, pattern)


def _call_on_each(
    arguments: Namespace, options: Options, source: Source | None, find: Callable[..., bytes], *query: str
) -> _Results:
    """Call `find` on the source, or on each file of the folder if there is no source."""
    if source is not None:
        return [("", call_on(source, options, find, *query))]
    files = files_in(Path(arguments.source), arguments.url, options)
    return ((path, result) for path, _, result in map_sources(files, options, find, *query))
