"""Links between saved pages, and to saved images, as relative paths."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from urllib.parse import unquote

from ripperoni_scrapy.classify.addresses import index_aliases
from ripperoni_scrapy.exports.outline import Term
from ripperoni_scrapy.gfm.anchors import term_anchor
from ripperoni_scrapy.gfm.blocks import CODE, PREFIX
from ripperoni_scrapy.store.ledger import Records
from ripperoni_scrapy.store.record import Copy
from ripperoni_scrapy.urls import page_url, shared_folders

# Each alternative starts with a fixed character, which lets the search skip the text between quickly.
_TARGET = re.compile(
    rf"\\.|{CODE}|!\[(?P<alt>(?:\\.|\[[^\[\]\n]*+\]|(?!!\[)[^\]\n])*+)\]\((?P<image>[^()\s]*+)\)"
    r"|\]\((?P<target>http[^()\s]*+)\)"
)
_LINE_START = re.compile(rf"^{PREFIX}(?=[^|#\n])(?!```)")


def relink(markdown: str, link: Callable[[str], str | None], images: Mapping[str, str]) -> str:
    """Replace the targets that `link` or `images` has a replacement for, outside code."""

    def replace(match: re.Match[str]) -> str:
        if match.lastgroup == "target" and (found := link(match["target"].replace("\\", ""))):
            return f"]({found})"
        if match.lastgroup == "image" and (found := images.get(match["image"].replace("\\", ""))):
            return f"![{match['alt']}]({found})"
        return match[0]

    return _TARGET.sub(replace, markdown)


def with_term_anchors(markdown: str, terms: list[Term]) -> str:
    """Markdown has anchors only for headings, so a term's is the one piece of HTML that local links need."""
    lines = markdown.split("\n")
    for term in terms:
        if term.markdown_line <= len(lines):
            anchor = f'<a id="{term_anchor(term.anchor)}"></a>'
            lines[term.markdown_line - 1] = _LINE_START.sub(rf"\g<0>{anchor}", lines[term.markdown_line - 1], count=1)
    return "\n".join(lines)


def image_urls(markdown: str) -> list[str]:
    matches = _TARGET.finditer(markdown) if "![" in markdown else ()
    return list(
        dict.fromkeys(url.replace("\\", "") for match in matches if (url := match["image"] or "")[:4] == "http")
    )


def relative(target: str, source: str) -> str:
    """The way from the file at `source` to the one at `target`, as a link target."""
    down, up = target.split("/"), source.split("/")[:-1]
    shared = len(shared_folders([down[:-1], up]))
    return ("../" * (len(up) - shared) + "/".join(down[shared:])).replace("(", "%28").replace(")", "%29")


class Localizer:
    def __init__(self, pages: Records, *, links_pages: bool) -> None:
        self._pages = pages
        self._links_pages = links_pages
        self._page_at = lru_cache(maxsize=4096)(self._find_page)

    def localize(self, markdown: str, source: str, copy: Copy) -> str:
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

        return relink(markdown, link, {url: relative(path, source) for url, path in copy.saved_images.items()})

    def _find_page(self, address: str) -> tuple[str, dict[str, str]] | None:
        if (url := page_url(address)) is None:
            return None
        other_scheme = url.replace("http:", "https:", 1)
        for spelling in dict.fromkeys((url, other_scheme, *index_aliases(url))):
            first = self._pages.record(spelling)
            for record in self._pages.aliases_from(first):
                if record.path and record.copy and record.is_listed:
                    return record.path, record.copy.anchors
            if first.run or first.copy:  # the URL is known, so no other spelling stands for it
                break
        return None
