"""Read the records of a run as posts: who wrote what, and when."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, HEADINGS, inline_neighbour, parent_of, words_of
from ripperoni_scrapy.html.records.bodies import Parts, is_signature, take_apart
from ripperoni_scrapy.html.records.bylines import Byline, authors_of
from ripperoni_scrapy.html.records.runs import Record
from ripperoni_scrapy.html.records.shapes import Chosen, holds, is_hidden, is_named, lineage_of, prose_size
from ripperoni_scrapy.html.records.stamps import Stamp, likelihood, written_time

BODY = re.compile(r"\b(?:body|content|text|markup|markdown|md|prose|description|comment|cooked)\b")
_ATTACHMENTS = re.compile(r"\battach\w*")
_REMARKS = re.compile(r"\bcomments\b")
_CONTROLS = re.compile(r"\b(?:reactions?|likes?|thanks|votes?|voting|actions?|buttons|controls|toolbar|share|menu)\b")
_WORD = re.compile(r"[^\W\d]+")
_REPLY_SUBJECT = re.compile(r"(?:re|aw|sv|antw)\b", re.IGNORECASE)
_LINK_WITHIN_SITE = "a[href]:not([href*='//'], [href*='#'], blockquote *)"
_SHORTEST_EXTRA = 40
_LONGEST_BYLINE = 200
_SHORTEST_TITLE = 12
_FEWEST_TITLE_WORDS = 4
_NODES_WITH_A_TITLE = 4
_MOST_LINKS = 12


@dataclass(eq=False)
class Post:
    record: Record
    author: Byline | None
    stamp: Stamp
    body: list[Node]
    extras: list[Node]
    """These belong to it too, though they stand beside its body: a subject, a poll, attachments, remarks."""
    boilerplate: list[Node]
    title_link: str | None
    """A title beside its body leads here, as that of a teaser does."""

    @property
    def element(self) -> Element:
        return self.record.element

    @property
    def size(self) -> int:
        return sum(map(prose_size, self.body))


def read_posts(records: list[Record], stamps: list[Stamp], chosen: Chosen) -> list[Post]:
    """`stamps` are all of the page's. Those that marked the run may be the days when its authors joined."""
    run = take_apart(records, chosen)
    posted = _times_of_posting(run, stamps)
    authors = authors_of(run, posted)
    repeats = Counter(text for parts in run for text in {words_of(node) for node in parts.beside + parts.nodes})
    repeated = {text for text, count in repeats.items() if text and count > max(1, len(run) / 2)}
    posts = [_post_of(*found, chosen, repeated) for found in zip(run, authors, posted, strict=True)]
    openings = [_opening_link(parts, author) for parts, author in zip(run, authors, strict=True)]
    labels = Counter(words_of(link) for link in openings if link)
    for post, link in zip(posts, openings, strict=True):
        if link and labels[words_of(link)] == 1:  # a button has the same label on every post
            post.title_link = post.title_link or link.attr("href")
    return posts


def _times_of_posting(run: list[Parts], stamps: list[Stamp]) -> list[Stamp]:
    owners = {node: parts for parts in run for node in parts.beside}
    candidates = {parts: list(parts.record.stamps) for parts in run}
    for stamp in stamps:
        owner = next((owners[holder] for holder in lineage_of(stamp.element) if holder in owners), None)
        if owner and stamp not in candidates[owner] and not _is_in_remarks(stamp, owner):
            candidates[owner].append(stamp)
    return [max(own, key=lambda stamp: likelihood(stamp, parts.record.element)) for parts, own in candidates.items()]


def _is_in_remarks(stamp: Stamp, parts: Parts) -> bool:
    return any(is_named(holder, _REMARKS) for holder in lineage_of(stamp.element, parts.record.element))


def _post_of(parts: Parts, author: Byline | None, stamp: Stamp, chosen: Chosen, repeated: set[str]) -> Post:
    body, boilerplate = [], list(parts.beside)
    for node in parts.nodes:
        # Without a box for the text, the software's own lines stand among its paragraphs.
        is_stock_line = not parts.has_own_box and len(parts.nodes) > 1 and words_of(node) in repeated
        if is_stock_line or _is_never_content(node, parts.nodes):
            boilerplate.append(node)
        else:
            body.append(node)
    byline: set[Node] = {*parts.header, *lineage_of(stamp.element)}
    if author:
        byline.update(lineage_of(author.element))
    extras = [extra for node in _around(parts.beside, byline) for extra in _extras_in(node, chosen, repeated)]
    if not extras and not any(map(prose_size, body)):
        # A signature stands under a text. With none above it, the box is the text, and is named for what follows.
        signatures = [node for node in boilerplate if type(node) is Element and is_signature(node)]
        if signatures and signatures[0] not in byline:
            body.append(signatures[0])
    return Post(parts.record, author, stamp, body, extras, boilerplate, _title_link(parts, author))


def _around(nodes: Iterable[Node], byline: set[Node]) -> Iterator[Node]:
    """Yield the largest parts of the nodes that hold none of the byline. A short line with it is all byline."""
    for node in nodes:
        if node not in byline:
            yield node
        elif type(node) is Element and prose_size(node) > _LONGEST_BYLINE and not is_signature(node):
            yield from _around(node.children, byline)


def _is_never_content(node: Node, siblings: list[Node]) -> bool:
    """Return whether a node among those of the body is a signature, a row of buttons, or a hidden copy of the text."""
    if type(node) is not Element or node.tag in ("p", "pre", "blockquote", "table", "a", "img", "span"):
        return False
    if is_signature(node) or (is_named(node, _CONTROLS) and prose_size(node) < _SHORTEST_EXTRA):
        return True
    return is_hidden(node) and prose_size(node) > 0.5 * sum(prose_size(other) for other in siblings if other != node)


def _extras_in(node: Node, chosen: Chosen, repeated: set[str]) -> list[Node]:
    if type(node) is not Element:
        return [node] if prose_size(node) >= _SHORTEST_EXTRA and not chosen.is_dropped(node) else []
    if is_signature(node) or is_hidden(node):
        return []
    text = words_of(node)
    if text in repeated:
        return []
    if node.tag in HEADINGS:
        return [] if _REPLY_SUBJECT.match(text) else [node]
    for element in (node, *islice(node.iter_elements(("div", "section", "ul", "dl", "fieldset")), 12)):
        if is_named(element, _ATTACHMENTS) and element.select_one("a[href], img"):
            return [element]
        if is_named(element, _REMARKS) and prose_size(element) >= _SHORTEST_EXTRA:
            return [element]
    if node.tag in ("pre", "blockquote", "table", "figure"):
        return [node]
    is_named_prose = is_named(node, BODY) and node.select_one(":scope > p") is not None
    is_prose = is_named_prose or min(prose_size(node), chosen.size_in(node)) >= _SHORTEST_EXTRA
    return [node] if is_prose and not is_named(node, _CONTROLS) else []


def _title_link(parts: Parts, author: Byline | None) -> str | None:
    """Return where a link leads that is a heading, or that stands beside the body and is as long as a title."""
    for node in parts.beside + parts.nodes[:_NODES_WITH_A_TITLE]:
        if type(node) is not Element:
            continue
        for link in [node] if node.tag == "a" else node.select("a[href]")[:_MOST_LINKS]:
            text = words_of(link)
            is_heading = link.closest(HEADING_SELECTOR) or link.select_one(HEADING_SELECTOR)
            is_short = len(text) < _SHORTEST_TITLE and not (is_heading and _WORD.search(text))
            if is_short or _REPLY_SUBJECT.match(text) or written_time(text):
                continue
            if author and (author.name in text or holds(link, author.element)):
                continue
            is_long = (
                node in parts.beside
                and len(_WORD.findall(text)) >= _FEWEST_TITLE_WORDS
                and not _is_control(link, parts)
            )
            if is_heading or is_long:
                return link.attr("href")
    return None


def _opening_link(parts: Parts, author: Byline | None) -> Element | None:
    """Return the link within the site that has the first line of the body's column to itself, as a title does."""
    column = parts.nodes
    if parts.has_own_box and parts.nodes:
        boxes = [box for box in lineage_of(parts.nodes[0], parts.record.element) if box not in parts.header]
        if boxes:
            column = [boxes[-1]]
    descendants = (inner for node in column for inner in (node, *node.descendants))
    first = next((node for node in descendants if type(node) is Text and node.data.strip()), None)
    holder = parent_of(first) if first else None
    link = holder.closest(_LINK_WITHIN_SITE) if holder else None
    if link is None or inline_neighbour(link, after=True, skip_space=True):
        return None
    text = words_of(link)
    is_byline = bool(written_time(text)) or (author is not None and author.name in text)
    if is_byline or not _WORD.search(text) or _REPLY_SUBJECT.match(text):
        return None
    return link


def _is_control(link: Element, parts: Parts) -> bool:
    if link in parts.header or link.select_one("time"):
        return True
    holders = lineage_of(link, parts.record.element)
    return any(is_named(holder, _CONTROLS) or is_named(holder, _REMARKS) or is_signature(holder) for holder in holders)
