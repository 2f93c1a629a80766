"""Tell what somebody wrote in each record from what the software puts around it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import HEADINGS, words_of
from ripperoni_scrapy.html.records.runs import Record
from ripperoni_scrapy.html.records.shapes import Chosen, Kind, is_hidden, is_named, kind_of, lineage_of, prose_size

_WRAPPERS = frozenset(
    ("div", "section", "article", "main", "form", "td", "tr", "tbody", "table", "dd", "li", "details")
)
_SIGNATURE = re.compile(r"\b(?:sig|signature|signatur|postsignature)\b")
_ABOUT_THE_AUTHOR = re.compile(
    r"\b(?:profile|postprofile|avatar|poster|userinfo|user (?:info|details|extras)|author)\b"
)
_PART_OF_A_TEXT = re.compile(r"\b(?:quote\w*|\w*quote|code\w*|spoiler|highlight|onebox)\b")
_WEIGHT_OF_UNCHOSEN = 0.15
_WEIGHT_OF_PROFILE = 0.1
_SHARE_OF_RECORDS = 0.6
_SHARE_OF_TEXT = 0.6
_LEAST_SHARE = 0.15
_SHORTEST_OWN_TEXT = 20
_MOST_STEPS = 25


@dataclass(eq=False)
class Parts:
    """A record is taken apart from the outside in."""

    record: Record
    nodes: list[Node]
    """The search has come down to these. In the end they are what somebody wrote."""
    header: set[Node]
    """These hold the record's stamps."""
    beside: list[Node] = field(default_factory=list)
    """These were passed on the way down: the byline, the signature, attachments and the like."""
    has_own_box: bool = True
    """What somebody wrote does not share its parent with the stamp."""

    def has_header(self) -> bool:
        return not self.header.isdisjoint(self.nodes)


def take_apart(records: list[Record], chosen: Chosen) -> list[Parts]:
    """Go down into all the records at once, by the kind of box that holds most of their text."""
    holders = {holder for record in records for holder in lineage_of(record.element)}
    all_parts = []
    for record in records:
        header: set[Node] = {holder for stamp in record.stamps for holder in lineage_of(stamp.element)}
        all_parts.append(Parts(record, [record.element, *record.rows], header))
    search = _Search(chosen, holders)
    search.descend(all_parts)
    for parts in all_parts:
        _set_header_aside(parts)
    return all_parts


def is_signature(element: Element) -> bool:
    return is_named(element, _SIGNATURE) or "signature" in (element.attr("data-role") or "").lower()


class _Search:
    def __init__(self, chosen: Chosen, record_holders: set[Element]) -> None:
        self._chosen = chosen
        self._record_holders = record_holders

    def descend(self, all_parts: list[Parts]) -> None:
        for _ in range(_MOST_STEPS):
            kind = self._heaviest_wrapper(all_parts)
            if kind is None:
                break
            entering, others = [], []
            for parts in all_parts:
                wrappers = [node for node in parts.nodes if type(node) is Element and self._key(node, parts) == kind]
                if wrappers:
                    self._enter(parts, max(wrappers, key=self._weight))
                    entering.append(parts)
                else:
                    others.append(parts)
            for parts in others:
                if parts.has_header():  # its markup differs, as that of a moderator's post may
                    self.descend([parts])
            all_parts = entering
        for parts in all_parts if len(all_parts) > 1 else ():
            if parts.has_header():
                self.descend([parts])

    def _key(self, element: Element, parts: Parts) -> tuple[Kind, bool]:
        if element == parts.record.element:  # odd and even records have classes of their own
            return ("", ""), True
        return kind_of(element), element in parts.header

    def _heaviest_wrapper(self, all_parts: list[Parts]) -> tuple[Kind, bool] | None:
        """Return the kind of box to enter, or None if the text lies at this level."""
        weights: defaultdict[tuple[Kind, bool] | None, float] = defaultdict(float)
        counts: Counter[tuple[Kind, bool] | None] = Counter()
        for parts in all_parts:
            heaviest: dict[tuple[Kind, bool] | None, float] = {}
            for node in parts.nodes:
                weight = self._weight(node)
                if type(node) is Element and (node == parts.record.element or _is_wrapper(node, parts)):
                    key = self._key(node, parts)
                    weights[None] += min(weight, heaviest.get(key, 0))
                    heaviest[key] = max(weight, heaviest.get(key, 0))
                else:
                    weights[None] += weight
            counts.update(heaviest.keys())
            for wrapper, weight in heaviest.items():
                weights[wrapper] += weight
        usual = [key for key in weights if key is None or counts[key] >= _SHARE_OF_RECORDS * len(all_parts)]
        best = max(usual, key=weights.__getitem__, default=None)
        if best is None or weights[best] < _LEAST_SHARE * max(weights.values()):
            return None
        if any(parts.has_header() for parts in all_parts):
            return best
        has_own_text = weights[None] > _SHORTEST_OWN_TEXT * _WEIGHT_OF_UNCHOSEN * len(all_parts)
        is_most = weights[best] >= _SHARE_OF_TEXT * sum(weights.values())
        return best if is_most and not (has_own_text and weights[None] > weights[best] / 4) else None

    def _enter(self, parts: Parts, wrapper: Element) -> None:
        parts.beside += [node for node in parts.nodes if node != wrapper]
        children = (child for child in wrapper.children if type(child) in (Element, Text))
        # What holds another record and not this one's stamp is a list of replies.
        parts.nodes = [child for child in children if child in parts.header or child not in self._record_holders]

    def _weight(self, node: Node) -> float:
        size = self._chosen.prose_size(node)
        if not size:
            return 0
        weight = min(size, self._chosen.size_in(node)) + _WEIGHT_OF_UNCHOSEN * size
        if type(node) is not Element:
            return weight
        if is_hidden(node) or is_signature(node):
            return 0.001 * weight
        return _WEIGHT_OF_PROFILE * weight if is_named(node, _ABOUT_THE_AUTHOR) else weight


def _is_wrapper(element: Element, parts: Parts) -> bool:
    if element.tag == "table" and element not in parts.header:
        return False
    is_box = element.tag in _WRAPPERS or "-" in element.tag or (element in parts.header and element.tag != "p")
    return is_box and not (element not in parts.header and is_named(element, _PART_OF_A_TEXT))


def _set_header_aside(parts: Parts) -> None:
    """Where the text has no box of its own, take out the stamp's line, and the short lines on its outer side."""
    places = [place for place, node in enumerate(parts.nodes) if node in parts.header]
    if not places:
        return
    parts.has_own_box = False
    before, after = parts.nodes[: places[0]], parts.nodes[places[-1] + 1 :]
    is_above = _claim_to_be_the_text(before) < _claim_to_be_the_text(after)
    body = []
    for place, node in enumerate(parts.nodes):
        is_heading = type(node) is Element and (node.tag in HEADINGS or node.select_one(",".join(HEADINGS)))
        is_outside = place < places[0] if is_above else place > places[-1] and type(node) is Element
        is_byline = (
            is_outside and not is_heading and not is_paragraph(node) and len(words_of(node)) < 4 * _SHORTEST_OWN_TEXT
        )
        if place in places or is_byline:
            parts.beside.append(node)
        else:
            body.append(node)
    parts.nodes = body


def _claim_to_be_the_text(nodes: list[Node]) -> tuple[bool, int]:
    return any(map(is_paragraph, nodes)), sum(map(prose_size, nodes))


def is_paragraph(node: Node) -> bool:
    """Return whether this is a paragraph with plain text in it, and not just small print or links."""
    return (
        type(node) is Element and node.tag == "p" and any(type(child) is Text and child.data.strip() for child in node)
    )
