"""Links get absolute targets. Those that lead nowhere become their text."""

from __future__ import annotations

from turbohtml import Element, Text

from ripperoni_scrapy.document.markdown.rules.noise import printable
from ripperoni_scrapy.document.markdown.tree import Tree
from ripperoni_scrapy.document.urls import link_target

_INVISIBLE = " \t\r\n\f\xa0\u200b"


def normalize(tree: Tree) -> None:
    base = tree.base
    targets: dict[str | None, str | None] = dict.fromkeys((None, "", "#"))
    for link in tree.select("a"):
        href = link.attr("href")
        if href and href not in targets:
            targets[href] = link_target(base, href)
        target = targets[href]
        if target is None or (not link.text.strip(_INVISIBLE) and not _give_content(link)):
            link.tag = "span"
        elif target != href:
            link.attrs["href"] = target
    for link in tree.select("a[title]"):
        del link.attrs["title"]
    for outer in tree.select("a:has(a)"):
        outer.tag = "span"


def _give_content(link: Element) -> bool:
    """Whether a link without text has something to show: an image, or a name in a table, where icons are data."""
    if link.select_one("img"):
        return True
    name = printable(link.attr("aria-label") or link.attr("title") or "").strip()
    if name and link.closest("td"):
        link.append(Text(name))
        return True
    return False
