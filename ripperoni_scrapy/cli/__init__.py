"""Run the `ripperoni` command. It exits with 0 for success, 1 for a failure or no match, and 2 for wrong usage."""

import gc
import io
import os
import sys
from argparse import Namespace
from typing import Any

from ripperoni_scrapy.cli.parser import build_parser, settings_from, spider_arguments_from
from ripperoni_scrapy.errors import RipperoniError
from ripperoni_scrapy.printable import printable
lazy from ripperoni_scrapy.api.calls import start_fetch
lazy from ripperoni_scrapy.cli.crawl import crawl as run_crawl
lazy from ripperoni_scrapy.cli.forget import forget as run_forget
lazy from ripperoni_scrapy.cli.mirrors import embed, print_changes, print_hits
lazy from ripperoni_scrapy.cli.printing import run
lazy from ripperoni_scrapy.cli.serve import serve as run_server
lazy from ripperoni_scrapy.cli.update import update as run_update

# A shell reports the end of a process by a signal as 128 plus the signal's number.
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main() -> int:
    gc.set_threshold(200_000)  # loading makes little garbage
    arguments = build_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    sys.path.append(os.curdir)  # for the plug-ins that settings name
    try:
        status = _run(arguments, settings_from(arguments))
        sys.stdout.flush()
        gc.freeze()  # or Python would search it all as it exits
    except RipperoniError as error:
        print(printable(f"ripperoni: {error}"), file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return _BROKEN_PIPE
    except OSError as error:
        print(f"ripperoni: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _run(arguments: Namespace, settings: dict[str, Any]) -> int:
    match arguments.command:
        case "crawl":
            return run_crawl(arguments, settings)
        case "update":
            spider_arguments = spider_arguments_from(arguments)
            return run_update(arguments.folders, spider_arguments, settings, offline="offline" in arguments)
        case "forget":
            return run_forget(arguments.folder, arguments.start, prune=arguments.prune)
        case "changes":
            return print_changes(arguments)
        case "search":
            return print_hits(arguments)
        case "embed":
            return embed(arguments)
        case "mcp":
            return run_server(arguments.folders)
    fetching = None
    if arguments.source.lower().startswith(("http://", "https://")):
        fetching = start_fetch(arguments.source, settings)  # it goes on while the rest loads
    return run(arguments, settings, fetching)
