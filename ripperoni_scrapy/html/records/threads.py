"""Decide what a page's run of posts is, by its place: the page itself, reviews of a product, or comments."""

import re
from enum import Enum, auto
from typing import NamedTuple

from turbohtml import Element

from ripperoni_scrapy.html.content.comments import MOST_COMMENTS, SHORTEST_ARTICLE
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.lone_posts import body_kind, is_signed, opener_of, single_posts
from ripperoni_scrapy.html.records.page_kinds import PageKind, has_blog_form, kind_of_page, place_of_posts
from ripperoni_scrapy.html.records.posts import Post
from ripperoni_scrapy.html.records.readings import (
    REVIEW,
    SHARE_WITH_AUTHOR,
    are_named,
    are_reviews,
    best_reading,
    lies_in,
)
from ripperoni_scrapy.html.records.shapes import Chosen, lineage_of
from ripperoni_scrapy.html.records.stamps import Stamp, date_of, has_clock, stamps_in

_COMMENTS = re.compile(r"\b(?:comments?(?:list|area)?|kommentare?|replies|responses?|reviews?)\b")
_SHARE_OF_PAGE = 0.5
_MOST_STAMPS = 3000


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
    posts = best_reading(stamps, kind, chosen)
    if not posts:
        return _without_a_run(tree, kind, stamps, chosen)
    if kind is PageKind.PRODUCT or are_reviews(posts):
        return Discussion(Role.REVIEWS, posts)

    is_blog = has_blog_form(tree)
    lead = _chosen_before(posts[0].element, tree, chosen)
    is_named_comments = are_named(posts, _COMMENTS)
    if is_blog and lead and is_named_comments:
        return Discussion(Role.COMMENTS, posts)
    shortest_article = max(SHORTEST_ARTICLE, sum(post.size for post in posts) / MOST_COMMENTS)
    follows_article = is_named_comments and lead >= shortest_article
    if kind is not PageKind.ARTICLE:
        thread = Discussion(Role.THREAD, posts, opener_of(posts, stamps, chosen))
        if kind is PageKind.DISCUSSION or _is_the_page(thread, tree, chosen, follows_article=follows_article):
            return thread
    return Discussion(Role.COMMENTS, posts) if follows_article else None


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
    return len(set(speakers)) > 1 and len(speakers) >= SHARE_WITH_AUTHOR * len(posts)


def _fill_the_page(posts: list[Post], tree: Tree, chosen: Chosen) -> bool:
    size = sum(chosen.size_in(node) for post in posts for node in (post.element, *post.record.rows))
    return size >= _SHARE_OF_PAGE * chosen.size_in(tree.root)


def _have_one_named_kind(one: Post, other: Post) -> bool:
    _, class_name = kind = body_kind(one)
    return bool(class_name) and kind == body_kind(other)


def _chosen_before(element: Element, tree: Tree, chosen: Chosen) -> int:
    return sum(chosen.size_in(node) for holder in lineage_of(element, tree.root) for node in holder.previous_siblings)


def _without_a_run(tree: Tree, kind: PageKind, stamps: list[Stamp], chosen: Chosen) -> Discussion | None:
    """Find a question with one reply or none, or a single review. With no run, the page must say what it is."""
    if kind is PageKind.DISCUSSION:
        # The address may only mention threads, and a comment in a program has a date too.
        posts = [post for post in single_posts(tree, stamps, chosen) if is_signed(post) and not post.title_link]
        return Discussion(Role.THREAD, posts[1:], posts[0]) if posts else None
    in_reviews = [stamp for stamp in stamps if lies_in(stamp, REVIEW)] if kind is not PageKind.ARTICLE else []
    reviews = [post for post in single_posts(tree, in_reviews, chosen) if are_reviews([post])]
    return Discussion(Role.REVIEWS, reviews) if reviews else None
