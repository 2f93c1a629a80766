"""Run `changes` and `search`, the commands that read a task."""

from argparse import Namespace
from functools import partial
from itertools import groupby
from typing import Any

lazy from tqdm import tqdm

from ripperoni_scrapy.cli.answers import as_json
from ripperoni_scrapy.mirror.changes import Change
from ripperoni_scrapy.mirror.reader import Mirror
from ripperoni_scrapy.printable import printable

_FIELDS = ("run", "time", "kind", "url", "path", "title", "old_url", "old_path", "chunks_added", "chunks_deleted")


def print_changes(arguments: Namespace) -> int:
    changes = Mirror(arguments.folder).changes(since=arguments.since, last=arguments.last)
    if arguments.json:
        print(as_json([_fields_of(change, with_diff=arguments.diff) for change in changes]))
        return 0
    for (run, time), of_run in groupby(changes, key=lambda change: (change.run, change.time)):
        print(f"Run {run}, {time:%Y-%m-%d %H:%M} UTC")
        for change in of_run:
            origin = f" (from {change.old_url})" if change.old_url else ""
            print(printable(f"  {change.kind:9}{change.path}  {change.url}{origin}"))
            if arguments.diff:
                print(printable(change.diff), end="")
    if not changes:
        print("No changes are on record.")
    return 0


def embed(arguments: Namespace) -> int:
    count = Mirror(arguments.folder).embed(arguments.model, partial(tqdm, unit=" chunks", disable=None))
    print(f"{count} chunks embedded")
    return 0


def print_hits(arguments: Namespace) -> int:
    filters = {name: getattr(arguments, name) for name in ("under", "language", "edition")}
    hits = Mirror(arguments.folder).search(" ".join(arguments.words), arguments.limit, **filters)
    if arguments.json:
        print(as_json(hits))
    else:
        for hit in hits:
            place = f"{arguments.folder.rstrip('/')}/{hit.path}:{hit.line}"
            heading = " > ".join(hit.headings) or hit.title
            print(printable(f"{place}: {heading}\n  {hit.url}\n  {hit.passage}\n"))
    return 0 if hits else 1


def _fields_of(change: Change, *, with_diff: bool) -> dict[str, Any]:
    fields = {name: getattr(change, name) for name in _FIELDS}
    if with_diff:
        fields["diff"] = change.diff
    return fields
