"""Lay a discussion out: each post once, under a heading that says who wrote it and when."""

import re
from itertools import islice
from typing import Any, NamedTuple

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import HEADINGS, parent_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.posts import Post
from ripperoni_scrapy.html.records.ratings import rating_in
from ripperoni_scrapy.html.records.shapes import is_named, lineage_of
from ripperoni_scrapy.html.records.stamps import date_of
from ripperoni_scrapy.html.records.threads import Discussion, Role
from ripperoni_scrapy.urls import resolve

_ACCEPTED = re.compile(r"\b(?<!not )(?:accepted|solution|solved|best answer)\b")
_LOWEST_LEVEL = 6


class HeadedPost(NamedTuple):
    post: Post
    heading: Element
    fields: dict[str, Any]
    """These are its fields in the page's JSON."""


def describe(discussion: Discussion, tree: Tree) -> list[HeadedPost]:
    """Read each post's fields while its byline is still in the tree, and make its heading."""
    posts = discussion.all_posts
    accepted = [post for post in posts if _is_accepted(post)]
    level = 2 if discussion.role is Role.THREAD else 3
    headed = []
    for post in posts:
        fields = {
            "author": post.author.name if post.author else None,
            "published": date_of(post.stamp, tree.language),
            "url": _url_of(post, tree),
            "accepted": True if post in accepted and len(accepted) < len(posts) else None,
            "rating": rating_in(post.element) if discussion.role is Role.REVIEWS else None,
        }
        stated = {name: value for name, value in fields.items() if value is not None}
        headed.append(HeadedPost(post, Element(f"h{level}", {}, [Text(_label_of(post, stated))]), stated))
    return headed


def _is_accepted(post: Post) -> bool:
    holders = lineage_of(post.body[0], parent_of(post.element)) if post.body else ()
    return any(is_named(holder, _ACCEPTED) for holder in holders)


def _url_of(post: Post, tree: Tree) -> str | None:
    """Return the post's own address: that of its stamp's link, or else its anchor."""
    link = post.stamp.element.closest("a[href]")
    reference = link.attr("href") if link else None
    if reference and ("#" in reference or "?" not in reference):
        return resolve(tree.base, reference)
    for holder in (post.element, *islice(post.element.select("[id]"), 1)):
        if anchor := holder.attr("id"):
            return resolve(tree.url, f"#{anchor}")
    return None


def _label_of(post: Post, fields: dict[str, Any]) -> str:
    """A date that could mean two days stands as it was written."""
    words = [fields.get("author"), fields.get("published", post.stamp.written)]
    if "rating" in fields:
        words.append(f"{fields['rating']}/5")
    if "accepted" in fields:
        words.append("Accepted answer")
    return " · ".join(filter(None, words))


def place(headed: list[HeadedPost], opener: Post | None, tree: Tree) -> list[HeadedPost]:
    """Put the headings into the tree, which has been cut down to its content, and return the posts that are in it."""
    placed: list[HeadedPost] = []
    for entry in headed:
        post = entry.post
        nodes = [node for node in post.body + post.extras if tree.root in node.ancestors and _shows_something(node)]
        if not nodes:
            continue
        # A first post's title and fields stay above its heading.
        has_title = not placed and any(map(_holds_title, post.extras))
        own = [node for node in nodes if node in post.body] if post is opener or has_title else nodes
        leading = set(own)
        first = next((node for node in _in_order(post) if node in leading), nodes[0])
        first.insert_before(entry.heading)
        _demote_headings(own, int(entry.heading.tag[1]))
        for node in nodes:
            _flatten_around(node, tree)
        placed.append(entry)
    return placed


def _holds_title(node: Node) -> bool:
    return type(node) is Element and (node.tag == "h1" or node.select_one("h1") is not None)


def _shows_something(node: Node) -> bool:
    if node.text.strip():
        return True
    return type(node) is Element and (node.tag == "img" or node.select_one("img, video, audio, iframe") is not None)


def _in_order(post: Post) -> list[Node]:
    return [node for part in (post.element, *post.record.rows) for node in (part, *part.descendants)]


def _demote_headings(nodes: list[Node], level: int) -> None:
    elements = [node for node in nodes if type(node) is Element]
    headings = [element for element in elements if element.tag in HEADINGS]
    headings += [heading for element in elements for heading in element.iter_elements(HEADINGS) if heading != element]
    steps = level + 1 - min((int(heading.tag[1]) for heading in headings), default=level + 1)
    for heading in headings:
        heading.tag = f"h{min(_LOWEST_LEVEL, int(heading.tag[1]) + steps)}"


def _flatten_around(node: Node, tree: Tree) -> None:
    """Make plain boxes of the lists, tables and panels that a post stands in, so that no rule takes it for a part."""
    parent = parent_of(node)
    for holder in lineage_of(parent, tree.root) if parent else ():
        if holder.tag == "div" and not holder.attrs:
            continue
        holder.tag = "div"
        holder.attrs.clear()
