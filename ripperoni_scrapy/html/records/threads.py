"""Decide what a page's run of posts is, by its place: the page itself, reviews of a product, or comments."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from turbohtml import Element

from ripperoni_scrapy.html.content.comments import MOST_COMMENTS, SHORTEST_ARTICLE
from ripperoni_scrapy.html.elements import parent_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.bodies import is_paragraph
from ripperoni_scrapy.html.records.page_kinds import PageKind, has_blog_form, kind_of_page, place_of_posts
from ripperoni_scrapy.html.records.posts import BODY, Post, read_posts
from ripperoni_scrapy.html.records.ratings import rating_in
from ripperoni_scrapy.html.records.runs import Record, runs_of, timelines_of
from ripperoni_scrapy.html.records.shapes import Chosen, common_holder, holds, is_named, kind_of, lineage_of
from ripperoni_scrapy.html.records.stamps import Stamp, date_of, has_clock, stamps_in

_COMMENTS = re.compile(r"\b(?:comments?(?:list|area)?|kommentare?|replies|responses?|reviews?)\b")
_POST = re.compile(r"\b(?:comment|post|message|answer|reply|change|question|ticket|topic|thread|review)\b")
_REVIEW = re.compile(r"\breviews?\b")
_SHARE_WITH_AUTHOR = 0.6
_SHARE_OF_PAGE = 0.5
_SHORTEST_BODY = 15
_LONGEST_HEADER = 300
_MOST_STAMPS = 3000
_MOST_RUNS = 8
_MOST_LONE_STAMPS = 12
_MOST_LEVELS = 9


class Role(Enum):
    THREAD = auto()
    REVIEWS = auto()
    COMMENTS = auto()


class Discussion(NamedTuple):
    role: Role
    posts: list[Post]
    opener: Post | None = None
    """A thread's first post may have markup of its own."""

    @property
    def all_posts(self) -> list[Post]:
        return [self.opener, *self.posts] if self.opener else self.posts


def find_discussion(tree: Tree, chosen: Chosen, *, is_product: bool, wants_comments: bool) -> Discussion | None:
    kind = PageKind.PRODUCT if is_product else kind_of_page(tree)
    place = place_of_posts(tree, kind, chosen, wants_comments=wants_comments)
    stamps = stamps_in(place)[:_MOST_STAMPS] if place else []
    posts = _best_reading(stamps, kind, chosen)
    if not posts:
        return _without_a_run(tree, kind, stamps, chosen)
    if kind is PageKind.PRODUCT or _are_reviews(posts):
        return Discussion(Role.REVIEWS, posts)

    is_blog = has_blog_form(tree)
    lead = _chosen_before(posts[0].element, tree, chosen)
    is_named_comments = _are_named(posts, _COMMENTS)
    if is_blog and lead and is_named_comments:
        return Discussion(Role.COMMENTS, posts)
    shortest_article = max(SHORTEST_ARTICLE, sum(post.size for post in posts) / MOST_COMMENTS)
    follows_article = is_named_comments and lead >= shortest_article
    if kind is not PageKind.ARTICLE:
        thread = Discussion(Role.THREAD, posts, _opener_of(posts, stamps, chosen))
        if kind is PageKind.DISCUSSION or _is_the_page(thread, tree, chosen, follows_article=follows_article):
            return thread
    return Discussion(Role.COMMENTS, posts) if follows_article else None


def _best_reading(stamps: list[Stamp], kind: PageKind, chosen: Chosen) -> list[Post]:
    """Return the posts of the run that explains most of the page's text."""
    runs = sorted(runs_of(stamps), key=_size_of, reverse=True)[:_MOST_RUNS]
    if kind is PageKind.DISCUSSION:
        runs += sorted(timelines_of(stamps), key=_size_of, reverse=True)[:_MOST_RUNS]
    readings = [posts for run in runs if _are_posts(posts := read_posts(run, stamps, chosen))]
    readings = [posts for posts in readings if len(posts) > 1 or (_are_named(posts, _POST) and _has_prose(posts[0]))]
    bylines = {post.author.element for posts in readings for post in posts if post.author and post.author.is_marked}
    around_bylines = {holder for byline in bylines for holder in lineage_of(byline)}

    def weight(posts: list[Post]) -> float:
        # A body that holds somebody's byline is a part of the page with several posts in it.
        return _weight_of([post for post in posts if around_bylines.isdisjoint(post.body)], chosen)

    posts = max(readings, key=weight, default=[])
    return posts[1:] if len(posts) > 1 and _is_header(*posts[:2]) else posts


def _is_the_page(thread: Discussion, tree: Tree, chosen: Chosen, *, follows_article: bool) -> bool:
    if not _is_conversation(thread.all_posts, tree.language) or not _fill_the_page(thread.all_posts, tree, chosen):
        return False
    has_like_opener = thread.opener is not None and _have_one_named_kind(thread.opener, thread.posts[0])
    return has_like_opener or not follows_article


def _is_conversation(posts: list[Post], language: str) -> bool:
    """Return whether several people speak. A calendar of events or a list of commits has dates too, and no people."""
    # Replies are timed to the minute, as news is. But news starts with the latest.
    first, last = date_of(posts[0].stamp, language), date_of(posts[-1].stamp, language)
    is_in_order = first is not None and last is not None and first <= last
    speakers = [
        post.author.name
        for post in posts
        if post.author and (post.author.is_marked or (is_in_order and has_clock(post.stamp)))
    ]
    return len(set(speakers)) > 1 and len(speakers) >= _SHARE_WITH_AUTHOR * len(posts)


def _fill_the_page(posts: list[Post], tree: Tree, chosen: Chosen) -> bool:
    size = sum(chosen.size_in(node) for post in posts for node in (post.element, *post.record.rows))
    return size >= _SHARE_OF_PAGE * chosen.size_in(tree.root)


def _have_one_named_kind(one: Post, other: Post) -> bool:
    _, class_name = kind = _body_kind(one)
    return bool(class_name) and kind == _body_kind(other)


def _size_of(run: list[Record]) -> int:
    return sum(len(node.text) for record in run for node in (record.element, *record.rows))


def _are_posts(posts: list[Post]) -> bool:
    """Return whether people wrote these. Teasers have authors and dates too, but each has a title that leads away."""
    if sum(post.author is not None for post in posts) < _SHARE_WITH_AUTHOR * len(posts):
        return False
    with_text = sum(bool(post.size or post.extras) for post in posts)
    if with_text <= len(posts) / 2 or not any(post.size >= _SHORTEST_BODY for post in posts):
        return False
    bodies = [post.body[0] for post in posts if post.body]
    if len(set(bodies)) <= len(bodies) / 2:  # the records lie within each other
        return False
    targets = {post.title_link.partition("#")[0].partition("?")[0] for post in posts if post.title_link}
    return len(targets) < max(2, _SHARE_WITH_AUTHOR * len(posts)) or _are_reviews(posts)


def _are_reviews(posts: list[Post]) -> bool:
    return 2 * sum(rating_in(post.element) is not None for post in posts) > len(posts) and _are_named(posts, _REVIEW)


def _weight_of(posts: list[Post], chosen: Chosen) -> float:
    bodies = [node for post in posts for node in post.body]
    return sum(map(chosen.size_in, bodies)) + 0.15 * sum(post.size for post in posts) + len(posts)


def _are_named(posts: list[Post], vocabulary: re.Pattern[str]) -> bool:
    return _lies_in(posts[0].stamp, vocabulary)


def _lies_in(stamp: Stamp, vocabulary: re.Pattern[str]) -> bool:
    return any(is_named(holder, vocabulary) for holder in islice(lineage_of(stamp.element), 12))


def _chosen_before(element: Element, tree: Tree, chosen: Chosen) -> int:
    return sum(chosen.size_in(node) for holder in lineage_of(element, tree.root) for node in holder.previous_siblings)


def _body_kind(post: Post) -> tuple[str, str]:
    holder = parent_of(post.body[0]) if post.body else None
    return kind_of(holder) if holder else ("", "")


def _opener_of(posts: list[Post], stamps: list[Stamp], chosen: Chosen) -> Post | None:
    """Return the post before the run, if the extractor has chosen its text or its body is like the others'."""
    first = next(place for place, stamp in enumerate(stamps) if holds(posts[0].element, stamp.element))
    taken = {holder for post in posts for holder in lineage_of(post.element)}
    kind = _body_kind(posts[0])

    def weight(post: Post) -> float:
        size = sum(map(chosen.size_in, post.body))
        return size + (post.size if kind[1] and _body_kind(post) == kind else 0)

    # Remarks under a question may be many, and stand after its own stamp.
    before = stamps[:first]
    nearest = dict.fromkeys(before[:_MOST_LONE_STAMPS] + before[-_MOST_LONE_STAMPS:])
    candidates = [post for post in _lone_posts(list(nearest), stamps, taken, chosen) if _can_open(post, posts[0])]
    best = max(candidates, key=weight, default=None)
    return best if best and weight(best) >= _SHORTEST_BODY else None


def _can_open(post: Post, following: Post) -> bool:
    return post.author is not None and post.author.is_marked and not _is_header(post, following)


def _is_header(post: Post, following: Post) -> bool:
    """Return whether this is the box above a thread, which has its title with the first post's author and date."""
    if post.author is None or following.author is None or kind_of(post.element) == kind_of(following.element):
        return False
    return post.author.name == following.author.name and post.size < _LONGEST_HEADER and _has_heading(post)


def _has_heading(post: Post) -> bool:
    return post.element.select_one("h1, h2") is not None


def _without_a_run(tree: Tree, kind: PageKind, stamps: list[Stamp], chosen: Chosen) -> Discussion | None:
    """Find a question with one reply or none, or a single review. With no run, the page must say what it is."""
    if kind is PageKind.DISCUSSION:
        posts = [post for post in _single_posts(tree, stamps, chosen) if not post.title_link]
        return Discussion(Role.THREAD, posts[1:], posts[0]) if posts else None
    in_reviews = [stamp for stamp in stamps if _lies_in(stamp, _REVIEW)] if kind is not PageKind.ARTICLE else []
    reviews = [post for post in _single_posts(tree, in_reviews, chosen) if _are_reviews([post])]
    return Discussion(Role.REVIEWS, reviews) if reviews else None


def _single_posts(tree: Tree, stamps: list[Stamp], chosen: Chosen) -> list[Post]:
    posts: list[Post] = []
    taken: set[Element] = {tree.root}
    for stamp in stamps[:_MOST_LONE_STAMPS]:
        for post in _lone_posts([stamp], stamps, taken, chosen):
            is_inside = any(holds(other.element, post.element) for other in posts)
            if _are_named([post], _POST) and not is_inside:
                posts.append(post)
                taken.update(lineage_of(post.element))
    return posts


def _lone_posts(own: list[Stamp], stamps: list[Stamp], taken: set[Element], chosen: Chosen) -> Iterator[Post]:
    """Yield for each stamp the smallest box around it that has an author and a text."""
    for stamp in own:
        for holder in islice(lineage_of(stamp.element), 1, _MOST_LEVELS):
            if holder in taken:
                break
            [post] = read_posts([Record(holder, [stamp])], stamps, chosen)
            if post.author and _has_prose(post):
                yield post
                break


def _has_prose(post: Post) -> bool:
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
