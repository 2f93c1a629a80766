"""Choose the run of a page that reads best as posts."""

import re
from itertools import islice

from ripperoni_scrapy.html.records.bodies import is_paragraph
from ripperoni_scrapy.html.records.page_kinds import PageKind
from ripperoni_scrapy.html.records.posts import BODY, Post, read_posts
from ripperoni_scrapy.html.records.ratings import is_rated
from ripperoni_scrapy.html.records.runs import Record, runs_of, timelines_of
from ripperoni_scrapy.html.records.shapes import Chosen, common_holder, is_named, kind_of, lineage_of
from ripperoni_scrapy.html.records.stamps import Stamp

POST = re.compile(r"\b(?:comment|post|message|answer|reply|change|question|ticket|topic|thread|review)\b")
REVIEW = re.compile(r"\breviews?\b")
SHARE_WITH_AUTHOR = 0.6
SHORTEST_BODY = 15
_LONGEST_HEADER = 300
_MOST_RUNS = 8


def best_reading(stamps: list[Stamp], kind: PageKind, chosen: Chosen) -> list[Post]:
    """Return the posts of the run that explains most of the page's text."""
    runs = sorted(runs_of(stamps), key=_size_of, reverse=True)[:_MOST_RUNS]
    if kind is PageKind.DISCUSSION:
        runs += sorted(timelines_of(stamps), key=_size_of, reverse=True)[:_MOST_RUNS]
    readings = [posts for run in runs if _are_posts(posts := read_posts(run, stamps, chosen))]
    readings = [posts for posts in readings if len(posts) > 1 or (are_named(posts, POST) and has_prose(posts[0]))]
    bylines = {post.author.element for posts in readings for post in posts if post.author and post.author.is_marked}
    around_bylines = {holder for byline in bylines for holder in lineage_of(byline)}

    def weight(posts: list[Post]) -> float:
        # A body that holds somebody's byline is a part of the page with several posts in it.
        return _weight_of([post for post in posts if around_bylines.isdisjoint(post.body)], chosen)

    posts = max(readings, key=weight, default=[])
    return posts[1:] if len(posts) > 1 and is_header(*posts[:2]) else posts


def _size_of(run: list[Record]) -> int:
    return sum(len(node.text) for record in run for node in (record.element, *record.rows))


def _are_posts(posts: list[Post]) -> bool:
    """Return whether people wrote these. Teasers have authors and dates too, but each has a title that leads away."""
    if sum(post.author is not None for post in posts) < SHARE_WITH_AUTHOR * len(posts):
        return False
    with_text = sum(bool(post.size or post.extras) for post in posts)
    if with_text <= len(posts) / 2 or not any(post.size >= SHORTEST_BODY for post in posts):
        return False
    bodies = [post.body[0] for post in posts if post.body]
    if len(set(bodies)) <= len(bodies) / 2:  # the records lie within each other
        return False
    targets = {post.title_link.partition("#")[0].partition("?")[0] for post in posts if post.title_link}
    return len(targets) < max(2, SHARE_WITH_AUTHOR * len(posts)) or are_reviews(posts)


def are_reviews(posts: list[Post]) -> bool:
    return 2 * sum(is_rated(post.element) for post in posts) > len(posts) and are_named(posts, REVIEW)


def _weight_of(posts: list[Post], chosen: Chosen) -> float:
    bodies = [node for post in posts for node in post.body]
    return sum(map(chosen.size_in, bodies)) + 0.15 * sum(post.size for post in posts) + len(posts)


def are_named(posts: list[Post], vocabulary: re.Pattern[str]) -> bool:
    return lies_in(posts[0].stamp, vocabulary)


def lies_in(stamp: Stamp, vocabulary: re.Pattern[str]) -> bool:
    return any(is_named(holder, vocabulary) for holder in islice(lineage_of(stamp.element), 12))


def is_header(post: Post, following: Post) -> bool:
    """Return whether this is the box above a thread, which has its title with the first post's author and date."""
    if post.author is None or following.author is None or kind_of(post.element) == kind_of(following.element):
        return False
    return post.author.name == following.author.name and post.size < _LONGEST_HEADER and _has_heading(post)


def _has_heading(post: Post) -> bool:
    return post.element.select_one("h1, h2") is not None


def has_prose(post: Post) -> bool:
    """Return whether the body is more than the rest of a byline."""
    if not post.size:
        return False
    holder = common_holder(post.body)
    is_named_body = any(is_named(element, BODY) for element in lineage_of(holder, post.element))
    return (
        is_named_body
        or any(map(is_paragraph, post.body))
        or any(len(text.split()) >= 8 for node in post.body for text in (node.text.splitlines()))
    )
