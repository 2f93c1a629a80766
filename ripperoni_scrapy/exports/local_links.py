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
        if match.lastgroup == "target":
            found = link(match["target"].replace("\\", ""))
            if found:
                return f"]({found})"
        elif match.lastgroup == "image":
            found = images.get(match["image"].replace("\\", ""))
            if found:
                return f"![{match['alt']}]({found})"
        return match[0]

    return _TARGET.sub(replace, markdown)


def with_term_anchors(markdown: str, terms: list[Term]) -> str:
    """Give each term an HTML anchor, the only HTML that local links need. Markdown has anchors only for headings."""
    lines = markdown.split("\n")
    for term in terms:
        if term.markdown_line <= len(lines):
            anchor = f'<a id="{term_anchor(term.anchor)}"></a>'
            lines[term.markdown_line - 1] = _LINE_START.sub(rf"\g<0>{anchor}", lines[term.markdown_line - 1], count=1)
    return "\n".join(lines)


def image_urls(markdown: str) -> list[str]:
    if "![" not in markdown:
        return []
    targets = (match["image"] for match in _TARGET.finditer(markdown))
    urls = (target.replace("\\", "") for target in targets if target and target.startswith("http"))
    return list(dict.fromkeys(urls))


def relative(target: str, source: str) -> str:
    """Return the way from the file at `source` to the one at `target`, as a link target."""
    down = target.split("/")
    up = source.split("/")[:-1]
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
            if not self._links_pages:
                return None
            address, _, fragment = url.partition("#")
            if fragment.startswith(("/", "!")):  # a route is part of the page's address
                address = url
                fragment = fragment.partition("?id=")[2]
            page = self._page_at(address)
            if page is None:
                return None
            path, anchors = page
            anchor = anchors.get(unquote(fragment)) if fragment else None
            if not anchor:
                return relative(path, source)
            if path == source:
                return f"#{anchor}"
            return f"{relative(path, source)}#{anchor}"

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
