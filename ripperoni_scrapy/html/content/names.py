"""Read what a box's class and id say about it."""

import re
from functools import lru_cache

from turbohtml import Element

from ripperoni_scrapy.html.boilerplate_names import (
    COMMENT_WORDS,
    INSERT_ROLES,
    INSERT_TAGS,
    INSERT_WORDS,
    PUBLISHING_WORDS,
)
from ripperoni_scrapy.html.elements import HEADINGS

_SIGNS_OF_POSTS = "time, form textarea"
_BOXES = ("div", "section", "aside", "article", "ul", "ol", "details")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# State and taxonomy classes, such as "has-ads" or "tag-social", describe a box without naming it.
_DESCRIBING_CLASS = re.compile(r"(?<!\S)(?:has|no|with|without|is|tag|category|language|lang|highlight)[-_]\S*")
_LONGEST_NAME = 300


def as_words(name: str) -> str:
    """Return a class or an id as words in lower case: "ShareBar" is "share bar"."""
    return " ".join(_WORD.findall(name)).lower()


def is_named_insert(element: Element) -> bool:
    if element.tag in INSERT_TAGS or element.attr("role") in INSERT_ROLES:
        return True
    return _has_word(INSERT_WORDS, _name_of(element))


def is_named_comments(element: Element) -> bool:
    return _has_word(COMMENT_WORDS, _name_of(element))


def holds_publishing_boxes(element: Element) -> bool:
    """Return whether the element holds the boxes of a blog, shop or forum, where content and promotion are mixed."""
    names = (box.attr("class") for box in element.iter_elements(_BOXES))
    if any(_has_word(PUBLISHING_WORDS, name[:_LONGEST_NAME]) for name in names if name):
        return True
    return element.select_one(_SIGNS_OF_POSTS) is not None


def _name_of(element: Element) -> str:
    identifier = element.attr("id") or ""
    if identifier and _is_made_from_title(identifier, element):
        identifier = ""
    return f"{element.attr('class') or ''} {identifier}"[:_LONGEST_NAME]


def _is_made_from_title(identifier: str, element: Element) -> bool:
    """Return whether the id only repeats a title. A text may well have a section on cookies."""
    if identifier.count("-") > 2 or element.tag in HEADINGS or element.tag == "dt":
        return True
    return element.matches(".section, section:not([class])") and element.select_one(_SIGNS_OF_POSTS) is None


@lru_cache(maxsize=8192)
def _has_word(vocabulary: re.Pattern[str], name: str) -> bool:
    return bool(vocabulary.search(as_words(_DESCRIBING_CLASS.sub("", name))))
