"""Read what kind of page this says it is, and so where posts need looking for. Most articles need no search."""

import re
from collections import Counter
from enum import Enum, auto

from turbohtml import Element

from ripperoni_scrapy.html.content.comments import is_address_of_discussion
from ripperoni_scrapy.html.content.names import is_named_comments
from ripperoni_scrapy.html.elements import parent_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.shapes import Chosen

_DISCUSSION_TYPES = ("DiscussionForumPosting", "QAPage")
_ARTICLE_TYPES = ('Article"', '"BlogPosting"')
# A search for a pattern that starts with one fixed character is several times as quick as any other.
_PARTS_OF_DATES = [re.compile(part) for part in (r"20[0-3]\d\b", r":(?<=\d:)\d\d", r"/(?<=\d/)\d\d?/\d", " ago")]
_SHORTEST_COMMENT = 40
_SHARE_OF_ONE_TEXT = 0.6
_FEWEST_PARAGRAPHS = 8


class PageKind(Enum):
    DISCUSSION = auto()
    ARTICLE = auto()
    PRODUCT = auto()
    UNSTATED = auto()


def kind_of_page(tree: Tree) -> PageKind:
    """Return any kind but that of a product, which `find_product` decides."""
    if is_address_of_discussion(tree.url) or _declares(tree, _DISCUSSION_TYPES):
        return PageKind.DISCUSSION
    if is_declared_article(tree) or has_blog_form(tree):
        return PageKind.ARTICLE
    if tree.root.select_one("[itemtype$=DiscussionForumPosting], [itemtype$=QAPage]"):
        return PageKind.DISCUSSION
    return PageKind.UNSTATED


def is_declared_article(tree: Tree) -> bool:
    return _declares(tree, _ARTICLE_TYPES)


def is_declared_product(tree: Tree) -> bool:
    return tree.head.select_one("meta[property='og:type'][content*=product]:not([content*=group])") is not None


def has_blog_form(tree: Tree) -> bool:
    return bool(tree.select_by_tag("div#respond") or tree.select_by_tag("form#commentform"))


def _declares(tree: Tree, types: tuple[str, ...]) -> bool:
    return any(name in text for text in tree.json_ld_texts for name in types)


def place_of_posts(tree: Tree, kind: PageKind, chosen: Chosen, *, wants_comments: bool) -> Element | None:
    """Return the part of the page in which a run of posts would change what is content."""
    if kind in (PageKind.DISCUSSION, PageKind.PRODUCT):
        return tree.root
    boxes = _comment_boxes(tree)
    if kind is PageKind.UNSTATED:
        if boxes:
            return tree.root
        content = chosen.holder_in(tree.root)
        return content if not _is_one_text(content) and _may_have_dates(content) else None
    # Comments that the extractor has dropped whole are as they should be.
    return tree.root if any(wants_comments or not chosen.is_dropped(box) for box in boxes) else None


def _is_one_text(content: Element) -> bool:
    """Return whether most of the paragraphs stand side by side, as those of two posts never do."""
    paragraphs = Counter(map(parent_of, content.iter_elements("p")))
    most = max(paragraphs.values(), default=0)
    return most >= _FEWEST_PARAGRAPHS and most > _SHARE_OF_ONE_TEXT * paragraphs.total()


def _may_have_dates(content: Element) -> bool:
    """Most pages of a manual have none, which one search of their text shows."""
    text = content.text
    return any(part.search(text) for part in _PARTS_OF_DATES) or content.select_one("time") is not None


def _comment_boxes(tree: Tree) -> list[Element]:
    names = tree.classes_with("omment")
    boxes = filter(is_named_comments, tree.with_class(names, template="{}:not(a, span)"))
    return [box for box in boxes if not box.select_one("h1") and len(box.text.strip()) >= _SHORTEST_COMMENT]
