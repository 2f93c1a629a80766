"""Find the posts that are in no run: a thread's opener with markup of its own, or a single review."""

from collections.abc import Iterator
from itertools import islice

from turbohtml import Element

from ripperoni_scrapy.html.elements import parent_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.posts import Post, read_posts
from ripperoni_scrapy.html.records.readings import POST, SHORTEST_BODY, are_named, has_prose, is_header
from ripperoni_scrapy.html.records.runs import Record
from ripperoni_scrapy.html.records.shapes import Chosen, holds, kind_of, lineage_of
from ripperoni_scrapy.html.records.stamps import Stamp

_MOST_LONE_STAMPS = 12
_MOST_LEVELS = 9


def body_kind(post: Post) -> tuple[str, str]:
    holder = parent_of(post.body[0]) if post.body else None
    return kind_of(holder) if holder else ("", "")


def opener_of(posts: list[Post], stamps: list[Stamp], chosen: Chosen) -> Post | None:
    """Return the post before the run, if the extractor has chosen its text or its body is like the others'."""
    first = next(place for place, stamp in enumerate(stamps) if holds(posts[0].element, stamp.element))
    taken = {holder for post in posts for holder in lineage_of(post.element)}
    kind = body_kind(posts[0])

    def weight(post: Post) -> float:
        size = sum(map(chosen.size_in, post.body))
        return size + (post.size if kind[1] and body_kind(post) == kind else 0)

    # Remarks under a question may be many, and stand after its own stamp.
    before = stamps[:first]
    nearest = dict.fromkeys(before[:_MOST_LONE_STAMPS] + before[-_MOST_LONE_STAMPS:])
    candidates = [post for post in _lone_posts(list(nearest), stamps, taken, chosen) if _can_open(post, posts[0])]
    best = max(candidates, key=weight, default=None)
    return best if best and weight(best) >= SHORTEST_BODY else None


def _can_open(post: Post, following: Post) -> bool:
    return is_signed(post) and not is_header(post, following)


def is_signed(post: Post) -> bool:
    """Return whether markup or a label names the post's author."""
    return post.author is not None and post.author.is_marked


def single_posts(tree: Tree, stamps: list[Stamp], chosen: Chosen) -> list[Post]:
    posts: list[Post] = []
    taken: set[Element] = {tree.root}
    for stamp in stamps[:_MOST_LONE_STAMPS]:
        for post in _lone_posts([stamp], stamps, taken, chosen):
            is_inside = any(holds(other.element, post.element) for other in posts)
            if are_named([post], POST) and not is_inside:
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
            if post.author and has_prose(post):
                yield post
                break
