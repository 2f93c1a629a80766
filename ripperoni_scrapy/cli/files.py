"""The commands that read saved pages."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

from ripperoni_scrapy.cli import answers
from ripperoni_scrapy.cli.sources import SavedFile, call_on, map_folder, read_file
from ripperoni_scrapy.convert.html import parse_html
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.document.query import MARKDOWN_QUERIES
from ripperoni_scrapy.errors import PageError, SetupError
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.urls import typed_url


def run(arguments: Namespace, settings: dict[str, Any]) -> int:
    if other := next((name for name in settings if not name.upper().startswith(PREFIX[:4])), None):
        raise SetupError(f"{other} has no effect on `ripperoni {arguments.command}`, which takes {PREFIX}* settings")
    options = Options.from_settings(settings)
    if arguments.url and not (url := typed_url(arguments.url)):
        raise SetupError(f"--url {arguments.url} is not an http(s) URL")
    arguments.url = url if arguments.url else None
    match arguments.command:
        case "symbols":
            return _print_answers(arguments, options, answers.describe_symbol, answers.symbols_in)
        case "explain":
            return _explain(read_file(arguments.source, arguments.url), options, arguments.output)
        case "query":
            query = (arguments.dialect, arguments.pattern)
            return _print_answers(arguments, options, answers.describe_match, answers.matches_in, *query)
    if Path(arguments.source).is_dir():
        from ripperoni_scrapy.cli.folder import convert_folder

        return convert_folder(Path(arguments.source), arguments.url, options, as_json=arguments.json)
    if "OUTPUT_DIR" in arguments or options.chunks or options.llms_txt or options.keeps_drafts:
        raise SetupError("one page is printed, not saved; the flags that write files need a folder of pages")
    _print_page(read_file(arguments.source, arguments.url), options, as_json=arguments.json)
    return 0


def _explain(source: Source, options: Options, output: str | None) -> int:
    from ripperoni_scrapy.document.explain import explain

    if source.is_document:
        raise SetupError("all of a document is kept, so there is nothing to explain")
    view = explain(parse_html(source, options))
    if output or sys.stdout.isatty():
        (path := Path(output or "explain.html")).write_text(view, "utf-8")
        print(f"Open {path.resolve().as_uri()} in a browser.", file=sys.stderr)
    else:
        print(view, end="")
    return 0


def _print_page(source: Source, options: Options, *, as_json: bool) -> None:
    if as_json or options.front_matter:
        from ripperoni_scrapy.store.files import front_matter, full_fields_of

        converted = call_on(source, options, answers.page_in)
        if as_json:
            print(_as_json(full_fields_of(source, converted)))
        else:
            print(front_matter(source.url, converted) + converted.markdown.rstrip("\n"))
    elif markdown := call_on(source, options, answers.markdown_in):
        print(markdown)


def _print_answers(
    arguments: Namespace,
    options: Options,
    describe: Callable[[answers.Answer], str],
    find: Callable[..., bytes],
    *query: str,
) -> int:
    is_folder = Path(arguments.source).is_dir()
    needs_markup = bool(query) and query[0] not in MARKDOWN_QUERIES
    options = msgspec.structs.replace(options, documents=options.documents and not needs_markup)
    if is_folder:
        results: Iterable[tuple[SavedFile, bytes | PageError]] = map_folder(
            Path(arguments.source), arguments.url, options, find, *query
        )
    else:
        source = read_file(arguments.source, arguments.url)
        if source.is_document and needs_markup:
            raise SetupError(f"a document has no markup to query; use {' or '.join(MARKDOWN_QUERIES)}")
        results = [(SavedFile(arguments.source, source), call_on(source, options, find, *query))]
    collected: list[answers.Answer] = []
    has_failed = has_found = False
    for page, result in results:
        if isinstance(result, PageError):
            print(printable(f"ripperoni: {page.name}: {result}"), file=sys.stderr)
            has_failed = True
            continue
        name = printable(str(Path(arguments.source, page.name)))
        for answer in msgspec.json.decode(result):
            has_found = True
            if arguments.json:
                collected.append({"file": name} | answer if is_folder else answer)
            else:
                print(printable(f"{name}:" * is_folder + describe(answer)))
    if arguments.json:
        print(_as_json(collected))
    return int(has_failed or (bool(query) and not has_found))


def _as_json(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
