"""Find the page's own categories and tags."""

import re

from turbohtml import Document

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.metadata.declarations import Declarations
from ripperoni_scrapy.html.metadata.layout import Layout
from ripperoni_scrapy.printable import printable

_TAG_LINKS = (
    "a:is([rel~=tag], [rel~=category], .p-category, [href*='/tag/']:is(.tag, [class$=tags] *),"
    " [href*='/tags/']:is(.tag, [class$=tags] *)), #mw-normal-catlinks > ul > li > a"
)
_BETWEEN_TAGS = re.compile(r"[,;，、]")
_PLACEHOLDERS = frozenset(("", "uncategorized", "uncategorised"))
_LONGEST_TAG = 100


def find_tags(dom: Document, declared: Declarations, layout: Layout) -> list[str]:
    shown = [printable(words_of(link)) for link in dom.select(_TAG_LINKS) if layout.owns(link)]
    whole = set(shown)
    stated = []
    for value in declared.values("tags"):
        if value in whole:  # a link shows it as one tag, so a comma in it separates nothing
            stated.append(value)
        else:
            stated += _BETWEEN_TAGS.split(value)
    tags: dict[str, str] = {}
    for written in stated + shown:
        tag = written.strip().removeprefix("#").strip()
        if tag.casefold() not in _PLACEHOLDERS and len(tag) <= _LONGEST_TAG:
            tags.setdefault(tag.casefold(), tag)
    return list(tags.values())
