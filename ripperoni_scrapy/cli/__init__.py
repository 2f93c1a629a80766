"""The `ripperoni` command. It exits with 0 for success, 1 for a failure or no match, and 2 for wrong usage."""

from __future__ import annotations

import io
import os
import sys

from ripperoni_scrapy.cli.parser import build_parser, settings_from
from ripperoni_scrapy.errors import QueryError, RipperoniError, SetupError


def main() -> int:
    arguments = build_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    sys.path.append(os.curdir)  # for the plug-ins that settings name
    try:
        if arguments.command == "crawl":
            from ripperoni_scrapy.cli.crawl import crawl

            return crawl(arguments, settings_from(arguments))
        from ripperoni_scrapy.cli.files import run

        status = run(arguments, settings_from(arguments))
        sys.stdout.flush()
    except RipperoniError as error:
        print(f"ripperoni: {error}", file=sys.stderr)
        return 2 if isinstance(error, SetupError | QueryError) else 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 141
    except OSError as error:
        print(f"ripperoni: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
