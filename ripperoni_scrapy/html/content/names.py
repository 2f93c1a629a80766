"""What the names that sites give to their boxes say about them."""

import re
from functools import lru_cache

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADINGS

_PROMOTION = (
    r"ads?|adv|advert\w*|ad(?:slot|unit|box|sense|thrive|container|wrap\w*)|dfp|sponsor\w*|promo\w*|cta|werbung"
    r"|related\w*|recommend\w*|recirc\w*|read (?:more|also|next)|readmore|trending|popular|outbrain|taboola"
    r"|shar(?:e|ing)\w*|social\w*|newsletter\w*|subscri(?:be|ption)\w*|sign ?up|opt ?in|paywall|donat\w+"
)
_COMMENTS = r"comments?(?:list|area|box)?|disqus|kommentare?"
_CONTROLS = r"toc|table ?of ?contents?|breadcrumbs?|pagination|pager|nav|navigation|menu|toolbar|sidebar|modal|popup"
_SMALL_PRINT = r"byline|meta|author|avatar|tags|taglist|credits?|copyright|disclaimer|cookies?|consent"
_REACTIONS = r"respond|reply|follow|votes?|reactions?|ratings?|actions"
_PUBLICATIONS = (
    r"teasers?|posts?|entry content|widget|products?|price|cart|news|blog|forum|thread|byline|avatar|tags|respond"
)

_INSERT = re.compile(rf"\b(?:{_PROMOTION}|{_COMMENTS}|{_CONTROLS}|{_SMALL_PRINT}|{_REACTIONS})\b")
_PUBLISHING = re.compile(rf"\b(?:{_PROMOTION}|{_COMMENTS}|{_PUBLICATIONS})\b")
_COMMENT = re.compile(rf"\b(?:{_COMMENTS})\b")
_INSERT_TAGS = frozenset(("nav", "form", "footer", "button", "label", "dialog", "search"))
_INSERT_ROLES = frozenset(("navigation", "banner", "contentinfo", "search", "dialog", "toolbar", "menu"))
_SIGNS_OF_POSTS = "time, form textarea"
_BOXES = ("div", "section", "aside", "article", "ul", "ol")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# State and taxonomy classes, such as "has-ads" or "tag-social", describe a box without naming it.
_DESCRIBING_CLASS = re.compile(r"(?<!\S)(?:has|no|with|without|is|tag|category|language|lang|highlight)[-_]\S*")
_LONGEST_NAME = 300


def is_named_insert(element: Element) -> bool:
    if element.tag in _INSERT_TAGS or element.attr("role") in _INSERT_ROLES:
        return True
    return _says(_INSERT, _name_of(element))


def is_named_comments(element: Element) -> bool:
    return _says(_COMMENT, _name_of(element))


def holds_publishing_boxes(element: Element) -> bool:
    """Whether it holds the boxes of a blog, a shop or a forum, where content and promotion are mixed."""
    names = (box.attr("class") for box in element.iter_elements(_BOXES))
    if any(_says(_PUBLISHING, name[:_LONGEST_NAME]) for name in names if name):
        return True
    return element.select_one(_SIGNS_OF_POSTS) is not None


def _name_of(element: Element) -> str:
    identifier = element.attr("id") or ""
    if identifier and (identifier.count("-") > 2 or _is_titled(element)):
        identifier = ""  # it is made from a title, and a text may well have a section on cookies
    return f"{element.attr('class') or ''} {identifier}"[:_LONGEST_NAME]


def _is_titled(element: Element) -> bool:
    if element.tag in HEADINGS or element.tag == "dt":
        return True
    return element.matches(".section, section:not([class])") and element.select_one(_SIGNS_OF_POSTS) is None


@lru_cache(maxsize=8192)
def _says(vocabulary: re.Pattern[str], name: str) -> bool:
    words = _WORD.findall(_DESCRIBING_CLASS.sub("", name))
    return bool(vocabulary.search(" ".join(words).lower()))
