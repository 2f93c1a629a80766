"""llms.txt, an index of the site as llmstxt.org specifies it, and llms-full.txt, its whole text."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ripperoni_scrapy.exports.local_links import relative
from ripperoni_scrapy.urls import shared_folders

POINTER = "The whole text of these pages is in llms-full.txt."

_SPECIAL = re.compile(r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+-]|#$")


class Listed(NamedTuple):
    url: str
    path: str
    title: str | None
    description: str | None


def reading_order(pages: Iterable[Listed]) -> list[Listed]:
    """Folder by folder: its index, its pages with numbers in numeric order, then its subfolders."""

    def key(page: Listed) -> list[str]:
        *folders, name = (
            re.sub(r"\d+", lambda digits: digits[0].zfill(12), page.path.removesuffix(".md")).casefold().split("/")
        )
        return ["\x01".join(folders), "" if name == "index" else name]

    return sorted(pages, key=lambda page: (key(page), page.path))


def index_lines(pages: list[Listed], site: str, summary: str | None) -> Iterator[str]:
    yield f"# {_as_text(site)}\n"
    # The reference parser needs a summary, and a paragraph after it.
    yield f"\n> {_as_text(summary or f'The pages of {site}, as Markdown.')}\n"
    yield f"\n{POINTER}\n"
    shared = len(shared_folders([page.path.split("/")[:-1] for page in pages[:1] + pages[-1:]]))
    taken = {"Optional"}  # it means that an agent may skip them
    for folder, members in groupby(pages, key=lambda page: "".join(page.path.split("/")[shared:-1][:1])):
        section = folder.replace("-", " ").capitalize() or "Overview"
        while section in taken:
            section += " pages"
        taken.add(section)
        yield f"\n## {_as_text(section)}\n\n"
        for page in members:
            note = f": {_as_text(page.description)}" if page.description else ""
            label = _as_text(page.title or page.path).replace("\\[", "&#91;").replace("\\]", "&#93;")
            yield f"- [{label}]({relative(page.path, '')}){note}\n"


def full_text(pages: list[Listed], markdown_of: Callable[[Listed], str]) -> Iterator[str]:
    for number, page in enumerate(pages):
        rule = "\n---\n\n" if number else ""
        yield f"{rule}Source: <{page.url}>\n\n{markdown_of(page)}"


def _as_text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
