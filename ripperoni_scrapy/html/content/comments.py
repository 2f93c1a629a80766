"""Readers' comments under an article are left out whole. In a forum, where they are the content, they stay."""

import re
from collections.abc import Sequence
from itertools import accumulate

from ripperoni_scrapy.html.boilerplate_names import COMMENT_HINT
from ripperoni_scrapy.html.content.names import is_named_comments
from ripperoni_scrapy.html.content.outline import Outline

_BOXES = frozenset(("div", "section", "aside", "ol", "ul", "li", "article", "details"))
_DISCUSSION = re.compile(
    r"forum|topic|thread|discuss|communit|boards?\b|questions?/\d|/comments/|/[tds]/"
    r"|/(?:issues?|tickets?|pulls?|bugs?|post)/\d|show_bug|item\?id=",
    re.IGNORECASE,
)
_SHORTEST_POST = 200
SHORTEST_ARTICLE = 500
MOST_COMMENTS = 8
"""Comments that are more than this many times as long as what they answer are what the page is for."""
_THREAD_SCORE = 0.2
"""From this mean score up, the replies to a short post, or in a forum, are content."""


def drop_comments(outline: Outline, keep: list[bool], scores: Sequence[float], url: str | None) -> None:
    boxes = _comment_boxes(outline)
    if not boxes:
        return
    kept_before = [0, *accumulate(outline.kept_sizes(keep))]
    is_blog = "respond" in outline.ids or "commentform" in outline.ids  # the form under a blog's comments
    shortest = 1 if is_blog else _SHORTEST_POST
    spans: list[slice] = []
    for span in map(outline.blocks_in, boxes):
        is_nested = bool(spans) and span.start < spans[-1].stop
        if kept_before[span.start] >= shortest and not is_nested:
            spans.append(span)
    if not spans:
        return
    comments = [block for span in spans for block in range(span.start, span.stop)]
    size = sum(outline.sizes[block] for block in comments)
    content = sum(outline.sizes[block] * scores[block] for block in comments)
    above = kept_before[spans[0].start]
    outweighs_them = above > size or above > max(SHORTEST_ARTICLE, size / MOST_COMMENTS)
    is_under_article = outweighs_them and not is_address_of_discussion(url)
    if is_blog or is_under_article or content < size * _THREAD_SCORE:
        for block in comments:
            keep[block] = False


def is_address_of_discussion(url: str | None) -> bool:
    # The words of a title in the address say nothing about the kind of page.
    address = "/".join(part for part in (url or "").split("/")[2:] if part.count("-") < 2 or "?" in part)
    return _DISCUSSION.search(f"{address}/") is not None


def _comment_boxes(outline: Outline) -> list[int]:
    names = (classes + identifier for classes, identifier in zip(outline.classes, outline.ids, strict=True))
    likely = [box for box, name in enumerate(names) if COMMENT_HINT.search(name)]
    return [box for box in likely if outline.tags[box] in _BOXES and is_named_comments(outline.elements[box])]
