"""Parse the command's arguments. A flag whose name is in capitals here is the `RIPPERONI_*` setting of that name."""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

from ripperoni_scrapy import __version__
from ripperoni_scrapy.errors import SetupError

SPIDER_ARGUMENTS = ("scope", "include", "exclude", "max_pages", "max_depth", "sitemap")
_FILE_NAME = re.compile(r"-(?::\w+)?|.*\.(?:jsonl?|jl|csv|xml|md|txt)(?::\w+)?", re.IGNORECASE)
_EXAMPLES = """examples:
  ripperoni crawl https://example.com/docs/ --links local --llms-txt
  ripperoni update output/example.com --quick
  ripperoni convert https://example.com/page
  ripperoni symbols saved-site/
  curl -s https://example.com | ripperoni query - xpath '//a/@href'

exit codes: 0 success, 1 failure or no match, 2 wrong usage"""


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "ripperoni",
        description="Turn websites and saved pages into Markdown and JSON.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, reads_files: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, argument_default=SUPPRESS)
        if reads_files:
            kinds = "a URL, a file" if name == "explain" else "a URL, a file, a folder"
            added.add_argument("source", metavar="SOURCE", help=f"{kinds}, or - for standard input")
            added.add_argument("--url", default=None, help="where the page or folder came from, to resolve its links")
        if name != "explain" and reads_files:
            added.add_argument("--json", action="store_true", default=False, help="print JSON")
        added.add_argument("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="any setting")
        return added

    crawl = command("crawl", "mirror a site, or bring its mirror up to date", reads_files=False)
    crawl.add_argument("url", metavar="URL", help="the start page")
    crawl.add_argument("--dry-run", dest="DRY_RUN", action="store_true", help="list the pages, and write nothing")
    crawl.add_argument("--feed", metavar="FILE", help="also write all pages to one file, such as pages.jsonl, or to -")
    update = command("update", "crawl each task again, as it was last crawled", reads_files=False)
    update.add_argument("folders", nargs="+", metavar="TASK_FOLDER")
    update.add_argument("--offline", action="store_true", help="convert the sources that --raw-html kept")
    _add_forget(commands.add_parser("forget", help="take a start out of a task, with its pages"))
    _add_changes(commands.add_parser("changes", help="list what recent runs added, edited, moved and removed"))
    _add_search(commands.add_parser("search", help="find the sections of a task that best match some words"))
    embed = commands.add_parser("embed", help="let a task be searched by meaning too; this downloads a model")
    embed.add_argument("folder", metavar="TASK_FOLDER")
    embed.add_argument("--model", default=None, metavar="NAME_OR_FOLDER", help="a sentence model in ONNX form")
    mcp = commands.add_parser("mcp", help="let an agent search and read tasks, by the Model Context Protocol")
    mcp.add_argument("folders", nargs="+", metavar="TASK_FOLDER")
    convert = command("convert", "print a page as Markdown, or write a folder of pages as a task")
    symbols = command("symbols", "list headings and code blocks with their source lines")
    query = command("query", "find things in a page, with their lines")
    query.add_argument("dialect", metavar="DIALECT", help="xpath, css, jsonpath; or regex, glob to search the Markdown")
    query.add_argument("pattern", metavar="PATTERN")
    explain = command("explain", "show which blocks of a page are kept and dropped, as an HTML page")
    explain.add_argument(
        "-o", "--output", default=None, metavar="FILE", help="default: explain.html, or standard output if piped"
    )
    for each in (crawl, update):
        _add_crawl_flags(each)
    for each in (crawl, update, convert, query, explain):
        _add_content_flags(each)
    for each in (crawl, update, convert):
        _add_output_flags(each, names_task=each is not update)
    for each in (crawl, update, convert, symbols, query, explain):
        each.add_argument("--js", dest="JS", choices=("auto", "always", "never"), help="when to render in a browser")
    return parser


def _add_forget(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="TASK_FOLDER")
    parser.add_argument("start", metavar="START", help="the URL that it was crawled from")
    parser.add_argument("--prune", action="store_true", help="delete the files of its pages")


def _add_search(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="TASK_FOLDER")
    parser.add_argument("words", nargs="+", metavar="WORDS", help="put -- before those that start with a dash")
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="this many hits (default: 5)")
    parser.add_argument("--under", default="", metavar="PATH", help="only pages whose path starts with this")
    parser.add_argument("--language", default="", metavar="CODE", help="or all (default: the start page's)")
    parser.add_argument("--edition", default="", metavar="VERSION", help="or all (default: the start page's)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_changes(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="TASK_FOLDER")
    parser.add_argument("--diff", action="store_true", help="show how the Markdown changed")
    parser.add_argument("--json", action="store_true", help="print JSON, with the chunk ids to add and to delete")
    parser.add_argument("--last", type=int, metavar="N", help="only the last N runs")
    parser.add_argument("--since", type=int, metavar="RUN", help="only the runs after this one")


def _add_crawl_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what to fetch").add_argument
    add("--scope", metavar="PREFIX", help="stay under this URL (default: the start page's folder)")
    add("--include", action="append", metavar="GLOB", help="only paths that match; may be repeated")
    add("--exclude", action="append", metavar="GLOB", help="no paths that match; may be repeated")
    add("--max-pages", metavar="N", help="save this many pages")
    add("--max-depth", metavar="N", help="follow at most this many links from the start")
    add("--sitemap", choices=("auto", "only", "off"), help="use sitemaps beside links, in place of them, or not at all")
    add("--pages", dest="PAGES", choices=("content", "all"), help="all: save views, listings and duplicates too")
    add("--editions", dest="EDITIONS", choices=("all", "start"), help="start: only its version and language")
    add("--save", dest="SAVE", action="append", metavar="GLOB", help="save these whatever a rule says; may be repeated")
    add("--quick", dest="QUICK", action="store_true", help="skip pages whose sitemap date has not moved")
    add("-v", "--verbose", action="store_true", help="show Scrapy's log")


def _add_content_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what to keep").add_argument
    add("--no-documents", dest="DOCUMENTS", action="store_false", help="no PDF, office, Markdown or text files")
    add("--ocr", dest="OCR", action="store_true", help="read scanned pages with Tesseract")
    add("--full", dest="CONTENT", action="store_const", const="full", help="the whole body, not just the main content")
    add("--comments", dest="COMMENTS", action="store_true", help="keep the comments under an article, as posts")
    add("--keep", dest="KEEP", action="append", metavar="CSS", help="keep these elements too; may be repeated")
    add("--drop", dest="DROP", action="append", metavar="CSS", help="leave these elements out; may be repeated")


def _add_output_flags(parser: ArgumentParser, *, names_task: bool) -> None:
    add = parser.add_argument_group("what to write").add_argument
    if names_task:
        add("-o", "--output-dir", dest="OUTPUT_DIR", metavar="DIR", help="where task folders go (default: output)")
        add("--task", dest="TASK", metavar="NAME", help="the task's folder (default: the host or the source folder)")
    add("--prune", dest="PRUNE", action="store_true", help="delete the files of pages that are gone")
    add("--force", dest="FORCE", action="store_true", help="accept a run that looks like a fault of the site")
    add("--front-matter", dest="FRONT_MATTER", action="store_true", help="start each .md with YAML front matter")
    add(
        "--links", dest="LINKS", choices=("absolute", "local", "text"), help="local: relative paths; text: labels alone"
    )
    add("--images", dest="IMAGES", choices=("link", "download", "drop"), help="what to do with images (default: link)")
    add("--chunks", dest="CHUNKS", action="store_true", help="write chunks.jsonl for retrieval")
    add("--llms-txt", dest="LLMS_TXT", action="store_true", help="write llms.txt and llms-full.txt")
    add("--tree", dest="TREE", action="store_true", help="add the DOM to each page's JSON")
    add("--raw-html", dest="RAW_HTML", action="store_true", help="keep each page's HTML")


def settings_from(arguments: Namespace) -> dict[str, Any]:
    settings = {f"RIPPERONI_{name}": value for name, value in vars(arguments).items() if name.isupper()}
    for assignment in getattr(arguments, "set", ()):
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SetupError(f"-s {name} has no value: use -s NAME=VALUE")
        settings[name] = value
    _check_output_dir(getattr(arguments, "OUTPUT_DIR", ""), arguments.command)
    if "verbose" in arguments:
        return {"LOG_LEVEL": "INFO"} | settings
    return settings


def _check_output_dir(name: str, command: str) -> None:
    """Refuse an -o that looks like a file's name, which is what Scrapy's own -o takes."""
    if _FILE_NAME.fullmatch(name) and not Path(name).is_dir():
        remedy = f"add --feed {name} instead" if command == "crawl" else "one page is printed, so redirect it with >"
        raise SetupError(f"-o names the folder that tasks go in, not a file. For one file, {remedy}")


def spider_arguments_from(arguments: Namespace) -> dict[str, Any]:
    """Return the spider's arguments, as Scrapy's `-a` spells them."""
    given = {name: value for name, value in vars(arguments).items() if name in SPIDER_ARGUMENTS}
    return {name: ",".join(value) if isinstance(value, list) else value for name, value in given.items()}
