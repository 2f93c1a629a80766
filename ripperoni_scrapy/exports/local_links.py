"""Links between saved pages, and to saved images, as relative paths."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from os.path import commonprefix
from urllib.parse import unquote

from ripperoni_scrapy.convert.markdown_blocks import CODE, blocks_of, read_heading
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.row import GONE_STATUSES, Row
from ripperoni_scrapy.store.task import MAX_REDIRECTS
from ripperoni_scrapy.urls import index_aliases, page_url

# Each alternative starts with a fixed character, which lets the search skip the text between quickly.
_TARGET = re.compile(
    rf"\\.|{CODE}|!\[(?P<alt>(?:\\.|\[[^\]\n]*\]|[^\]\n])*+)\]\((?P<image>[^)\s]*)\)|\]\((?P<target>http[^)\s]*)\)"
)
_DETOURS = (302, 303, 307)


def relink(markdown: str, link: Callable[[str], str | None], images: Mapping[str, str]) -> str:
    """Replace the targets that `link` or `images` has a replacement for, outside code."""

    def replace(match: re.Match[str]) -> str:
        if match.lastgroup == "target" and (found := link(match["target"].replace("\\", ""))):
            return f"]({found})"
        if match.lastgroup == "image" and (found := images.get(match["image"].replace("\\", ""))):
            return f"![{match['alt']}]({found})"
        return match[0]

    return _TARGET.sub(replace, markdown)


def image_urls(markdown: str) -> list[str]:
    matches = _TARGET.finditer(markdown) if "![" in markdown else ()
    return list(
        dict.fromkeys(url.replace("\\", "") for match in matches if (url := match["image"] or "")[:4] == "http")
    )


def map_anchors(markdown: str, heading_lines: Mapping[str, int]) -> dict[str, str]:
    """From the page's own fragments to the anchors that GitHub gives the Markdown's headings."""
    anchors: dict[int, str] = {}
    uses: Counter[str] = Counter()
    for block in blocks_of(markdown):
        if block.kind == "heading":
            text = read_heading(markdown[block.start : block.end])[1].lower()
            anchor = name = "".join(c for c in text if c in " -_" or unicodedata.category(c)[0] in "LMN").replace(
                " ", "-"
            )
            while anchor in uses:
                uses[name] += 1
                anchor = f"{name}-{uses[name]}"
            uses[anchor] = 0
            anchors[block.line] = anchor
    return {fragment: anchors[line] for fragment, line in heading_lines.items() if anchors.get(line)}


def relative(target: str, source: str) -> str:
    """The way from the file at `source` to the one at `target`, as a link target."""
    down, up = target.split("/"), source.split("/")[:-1]
    shared = len(commonprefix([down[:-1], up]))
    return ("../" * (len(up) - shared) + "/".join(down[shared:])).replace("(", "%28").replace(")", "%29")


class Localizer:
    def __init__(self, ledger: Ledger, *, pages: bool) -> None:
        self._ledger = ledger
        self._links_pages = pages
        self._page_at = lru_cache(maxsize=4096)(self._find_page)

    def localize(self, markdown: str, row: Row) -> str:
        source = row.path or ""

        @cache
        def link(url: str) -> str | None:
            address, _, fragment = url.partition("#")
            if fragment.startswith(("/", "!")):
                address, fragment = url, fragment.partition("?id=")[2]
            if not self._links_pages or not (page := self._page_at(address)):
                return None
            path, anchors = page
            anchor = anchors.get(unquote(fragment)) if fragment else None
            return (
                f"#{anchor}" if anchor and path == source else relative(path, source) + (f"#{anchor}" if anchor else "")
            )

        return relink(markdown, link, {url: relative(path, source) for url, path in row.reading.images.items()})

    def _find_page(self, address: str) -> tuple[str, dict[str, str]] | None:
        if (url := page_url(address)) is None:
            return None
        other_scheme = url.replace("http:", "https:", 1)
        row = next(filter(None, map(self._ledger.row, dict.fromkeys((url, other_scheme, *index_aliases(url))))), None)
        row = row and current_copy(self._ledger, row)
        return (row.path, row.reading.anchors) if row and row.path else None


def current_copy(ledger: Ledger, row: Row) -> Row | None:
    """The saved page that the row's URL leads to, through redirects and duplicates."""
    found: Row | None = None
    step: Row | None = row
    for _ in range(MAX_REDIRECTS):
        if step is None:
            break
        if step.gone or step.status in GONE_STATUSES:
            return None
        if step.has_files and step.status in _DETOURS:  # as to a maintenance page: the saved copy still stands
            return step
        found = step if step.has_files else found
        step = ledger.row(step.same_as) if step.same_as else None
    return found
