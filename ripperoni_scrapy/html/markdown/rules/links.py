"""Links get absolute targets. Those that lead nowhere become their text."""

import re
from typing import cast

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import parent_of
from ripperoni_scrapy.html.markdown.marks import verbatim
from ripperoni_scrapy.html.markdown.rules.obfuscation import true_address
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.urls import link_target
from ripperoni_scrapy.printable import printable

_INVISIBLE = " \t\r\n\f\xa0\u200b"
_BARE_URL = re.compile(r"""https?://[^\s<>|\\`"\ufdd0-\ufdef]*[^\s<>|\\`"\ufdd0-\ufdef.,;:!?')\]]""")
_GETS_ESCAPED = re.compile(r"[*~\[]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&#?\w+;")


def normalize(tree: Tree) -> None:
    base = tree.base
    targets: dict[str | None, str | None] = dict.fromkeys((None, "", "#"))
    for link in tree.select_by_tag("a"):
        href = link.attr("href")
        if href and href not in targets:
            targets[href] = link_target(base, true_address(href))
        target = targets[href]
        if target is None:
            link.tag = "span"
            continue
        if not link.text.strip(_INVISIBLE) and not _give_content(link):
            link.tag = "span"
            continue
        if target != href:
            link.attrs["href"] = target
        if link.attr("title") is not None:
            del link.attrs["title"]
    for inner in tree.select_by_tag("a:is(a *)"):
        parent = parent_of(inner) or inner
        if outer := parent.closest("a"):
            outer.tag = "span"


def _give_content(link: Element) -> bool:
    """Return whether a link without text has something to show.

    That is an image or, in a table, where icons are data, the link's name, which this makes its text.
    """
    if link.select_one("img"):
        return True
    name = printable(link.attr("aria-label") or link.attr("title") or "").strip()
    if name and link.closest("td"):
        link.append(Text(name))
        return True
    return False


def protect_bare_urls(tree: Tree) -> None:
    """Turn a bare URL that would be escaped into an autolink, as a backslash breaks it for whoever copies it."""
    if not any(map(_GETS_ESCAPED.search, _BARE_URL.findall(tree.root.text))):
        return
    for holder in cast("list[Element]", tree.root.xpath(".//text()[contains(., '://')]/..")):
        if holder.closest("a, code, pre"):
            continue
        holder.normalize()
        for node in [child for child in holder.children if type(child) is Text]:
            pieces: list[Node] = []
            text = node.data
            end = 0
            for url in _BARE_URL.finditer(text):
                if _GETS_ESCAPED.search(url[0]) and not _ENTITY.search(url[0]):
                    pieces += Text(text[end : url.start()]), verbatim(f"<{url[0]}>")
                    end = url.end()
            if pieces:
                node.replace_with(*pieces, Text(text[end:]))


def drop_addresses(tree: Tree) -> None:
    """Reduce images and links to their text, if `tree.only_labels_of` asks for that."""
    if "img" in tree.only_labels_of:
        for image in tree.select("img"):
            image.replace_with(Text(image.attr("alt") or ""))
    if "a" in tree.only_labels_of:
        for link in tree.select_by_tag("a"):
            link.tag = "span"
