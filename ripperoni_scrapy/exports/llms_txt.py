"""Write llms.txt, an index of the site as llmstxt.org specifies it, and llms-full.txt, its whole text."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ripperoni_scrapy.exports.local_links import relative
from ripperoni_scrapy.urls import shared_folders

POINTER = "The whole text of these pages is in llms-full.txt."

_SPECIAL = re.compile(r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+-]|#$")
_PADDED_DIGITS = 12


class Listed(NamedTuple):
    url: str
    path: str
    title: str | None
    description: str | None


def reading_order(pages: Iterable[Listed]) -> list[Listed]:
    """Sort pages folder by folder: its index, its pages with numbers in numeric order, then its subfolders."""

    def key(page: Listed) -> list[str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(_PADDED_DIGITS), page.path.removesuffix(".md"))
        *folders, name = padded.casefold().split("/")
        # The separator sorts before any character of a name, so subfolders follow their parent directly.
        return ["\x01".join(folders), "" if name == "index" else name]

    return sorted(pages, key=lambda page: (key(page), page.path))


def index_lines(pages: list[Listed], site: str, summary: str | None) -> Iterator[str]:
    yield f"# {_escaped(site)}\n"
    # The reference parser needs a summary, and a paragraph after it.
    yield f"\n> {_escaped(summary or f'The pages of {site}, as Markdown.')}\n"
    yield f"\n{POINTER}\n"
    first_and_last = pages[:1] + pages[-1:]
    shared = len(shared_folders([page.path.split("/")[:-1] for page in first_and_last]))

    def top_folder(page: Listed) -> str:
        folders = page.path.split("/")[shared:-1]
        return folders[0] if folders else ""

    taken = {"Optional"}  # this heading would tell an agent that it may skip the pages
    for folder, members in groupby(pages, key=top_folder):
        section = folder.replace("-", " ").capitalize() or "Overview"
        while section in taken:
            section += " pages"
        taken.add(section)
        yield f"\n## {_escaped(section)}\n\n"
        for page in members:
            note = f": {_escaped(page.description)}" if page.description else ""
            label = _escaped(page.title or page.path).replace("\\[", "&#91;").replace("\\]", "&#93;")
            yield f"- [{label}]({relative(page.path, '')}){note}\n"


def full_text(pages: list[Listed], markdown_of: Callable[[Listed], str]) -> Iterator[str]:
    for number, page in enumerate(pages):
        rule = "\n---\n\n" if number else ""
        yield f"{rule}Source: <{page.url}>\n\n{markdown_of(page)}"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
