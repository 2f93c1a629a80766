"""Find the places where a page's own byline can stand: around its headline and at the foot of its article.

Bylines often lie just outside the chosen content, so the content serves as a landmark and not as a boundary.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

import msgspec
from turbohtml import Document, Element, Node, Text

from ripperoni_scrapy.html.boilerplate_names import CARD_NAME, OFF_TOPIC_NAME, OFF_TOPIC_ROLES, OFF_TOPIC_TAGS
from ripperoni_scrapy.html.class_index import ClassIndex
from ripperoni_scrapy.html.elements import BLOCKS, parent_of, part_of
from ripperoni_scrapy.sentences import ends_sentence

PROSE_LENGTH = 160
"""A line longer than this is running text."""

_UNREAD_TAGS = frozenset(
    ("script", "style", "svg", "noscript", "template", "select", "button", "pre", "code", "figcaption", "blockquote")
)
_LINK_ELSEWHERE = "a[href]:not([href*='#'], [href*=author], [rel=author])"
_MOST_NODES = 600
_MOST_MARKED = 12
_MOST_LINES_AT_EDGE = 4
_MOST_LINES_IN_ELEMENT = 6
_MOST_LEVELS_UP = 4
_FEWEST_PARAGRAPHS_IN_TEXT = 3
_LONGEST_PIECE = 1000


class Piece(msgspec.Struct, frozen=True):
    text: str
    holder: Element


class Line(msgspec.Struct, frozen=True):
    """A line is the text between two block boundaries."""

    text: str
    pieces: list[Piece]

    @property
    def is_sentence(self) -> bool:
        return (ends_sentence(self.text) or self.text.endswith(":")) and not self.text.endswith(".m.")


class Layout:
    def __init__(self, dom: Document, headline: Element | None, kept: list[Element], classes: ClassIndex) -> None:
        self.classes = classes
        self.body = part_of(dom, "body")
        paragraphs = [element for element in kept if element.tag == "p"]
        lead = next((paragraph for paragraph in paragraphs if len(paragraph.text) > PROSE_LENGTH / 2), None)
        self._headline = headline
        self._start = headline
        if headline is None and kept:
            self._start = kept[0]
        self._around_start = _lineage(self._start)
        self._around_lead = _lineage(lead)
        self._around_text = {*self._around_start, *self._around_lead}
        self._is_own = dict.fromkeys([*self._around_start, self.body], True)
        shared = [holder for holder in self._around_start[1:] if lead is None or holder in self._around_lead]
        article = shared[0].closest("article, main, [role=main]") if shared else None
        self.article = article or self.body
        """This element holds the headline, the text and whatever is written under it."""

    @cached_property
    def near_headline(self) -> list[Line]:
        """Return the lines from the headline down into the text, then the few above it."""
        if self._start is None:
            return list(islice(self._lines(self.body.children), _MOST_LINES_AT_EDGE))
        first = [] if self._headline else [self._start]
        below = _until_prose(self._lines(_beside(self._around_start, first)), most_lines=20, most_prose=3)
        holders = self._around_start[:_MOST_LEVELS_UP]
        if self.article in self._around_start and self.article.tag == "article":
            holders = self._around_start[: self._around_start.index(self.article)]
        holders = [holder for holder in holders if holder.parent != self.body and holder != self.article]
        above = self._lines(_beside(holders, [], backwards=True), backwards=True)
        return below + _until_prose(above, most_lines=5, most_prose=1)

    def at_foot(self) -> list[Line]:
        """Return the last lines of the article, and those of the page with its footer."""
        lines: list[Line] = []
        for holder in dict.fromkeys((self.article, self.body)):
            lines += islice(self._lines(reversed(holder.children), backwards=True, footer=True), _MOST_LINES_AT_EDGE)
        return lines

    def lines_in(self, element: Element) -> list[Line]:
        return list(islice(self._lines(element.children), _MOST_LINES_IN_ELEMENT))

    def marked(self, rough: str, exact: str) -> Iterator[Element]:
        """Yield the article's own elements that match both selectors. A short `rough` one makes the search quick."""
        matching = (element for element in self.classes.select(self.article, rough) if element.matches(exact))
        return islice(filter(self.owns, matching), _MOST_MARKED)

    def owns(self, element: Element) -> bool:
        """Return whether the element speaks of this page, rather than of a comment, another page or the site."""
        unjudged = []
        holder: Element | None = element
        while holder is not None and holder not in self._is_own:
            unjudged.append(holder)
            holder = parent_of(holder)
        is_own = holder is None or self._is_own[holder]
        for holder in reversed(unjudged):
            is_own = is_own and not self._is_off_topic(holder)
            self._is_own[holder] = is_own
        return is_own

    def _is_off_topic(self, element: Element, *, footer: bool = False) -> bool:
        tag = element.tag
        is_card, is_named_off_topic = _judge_names(element.attr("class"), element.attr("id"))
        may_be_teaser = is_card or tag in ("article", "li")
        if may_be_teaser and self._is_teaser(element):
            return True
        if element in self._around_text:
            return False
        if tag == "footer" and not footer:
            return element.closest("article, main, [role=main]") is None
        return is_named_off_topic or tag in OFF_TOPIC_TAGS or element.attr("role") in OFF_TOPIC_ROLES

    def _is_teaser(self, box: Element) -> bool:
        """Return whether the box has a heading that leads to another page, and does not hold this page's text."""
        heading = next(box.iter_elements(("h2", "h3", "h4")), None)
        if heading is None or box in self._around_start:
            return False
        if not (heading.select_one(_LINK_ELSEWHERE) or heading.closest(_LINK_ELSEWHERE)):
            return False
        if box not in self._around_lead:
            return True
        return len(box.find_all("p", limit=_FEWEST_PARAGRAPHS_IN_TEXT)) < _FEWEST_PARAGRAPHS_IN_TEXT

    def _lines(self, nodes: Iterable[Node], *, backwards: bool = False, footer: bool = False) -> Iterator[Line]:
        pieces: list[Piece] = []
        for piece in self._pieces(nodes, backwards, footer):
            if piece:
                pieces.append(piece)
            elif pieces:
                ordered = pieces[::-1] if backwards else pieces
                yield Line(" ".join([piece.text for piece in ordered]), ordered)
                pieces = []

    def _pieces(self, nodes: Iterable[Node], backwards: bool, footer: bool) -> Iterator[Piece | None]:
        """Yield each run of text, and None where a line ends. A `<time>` is one piece, even if empty."""
        stack = [(iter(nodes), True)]
        for _ in range(_MOST_NODES):
            siblings, ends_line = stack[-1]
            node = next(siblings, None)
            if type(node) is Text:
                text = node.data.strip()
                if text:
                    yield Piece(" ".join(text[:_LONGEST_PIECE].split()), parent_of(node) or self.body)
            elif type(node) is Element:
                tag = node.tag
                if tag in _UNREAD_TAGS:
                    continue
                is_block = tag in BLOCKS or tag == "br"
                if is_block:
                    yield None
                if self._is_off_topic(node, footer=footer):
                    continue
                if tag == "time":
                    yield Piece(" ".join(node.text[:_LONGEST_PIECE].split()), node)
                else:
                    stack.append((reversed(node.children) if backwards else iter(node), is_block))
            elif node is None:
                stack.pop()
                if not stack:
                    break
                if ends_line:
                    yield None
        yield None


@lru_cache(maxsize=2048)
def _judge_names(classes: str | None, identifier: str | None) -> tuple[bool, bool]:
    """Return whether the names are those of a card, and whether they are those of an off-topic part."""
    names = f"{classes or ''} {identifier or ''}".lower()
    return bool(CARD_NAME.search(names)), bool(OFF_TOPIC_NAME.search(names))


def names_of(element: Element) -> str:
    """Return the element's class, id and itemprop, in lower case."""
    return f"{element.attr('class') or ''} {element.attr('id') or ''} {element.attr('itemprop') or ''}".lower()


def _lineage(element: Element | None) -> list[Element]:
    """Return the element and its ancestors below the body."""
    lineage = []
    while element is not None and element.tag != "body":
        lineage.append(element)
        element = parent_of(element)
    return lineage


def _beside(lineage: list[Element], first: list[Element], *, backwards: bool = False) -> Iterator[Node]:
    """Yield `first`, then the siblings after (or before) each element of the lineage."""
    yield from first
    for holder in lineage:
        yield from holder.previous_siblings if backwards else holder.next_siblings


def _until_prose(lines: Iterator[Line], *, most_lines: int, most_prose: int) -> list[Line]:
    """Return the short lines among the first `most_lines`, stopping once `most_prose` long ones have been seen."""
    short = []
    for line in islice(lines, most_lines):
        if len(line.text) <= PROSE_LENGTH:
            short.append(line)
            continue
        most_prose -= 1
        if not most_prose:
            break
    return short
