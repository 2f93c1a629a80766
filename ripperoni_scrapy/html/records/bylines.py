"""Find who wrote each post of a run, among the short texts beside what they wrote."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import parent_of
from ripperoni_scrapy.html.metadata.names import BY
from ripperoni_scrapy.html.records.bodies import Parts, is_signature
from ripperoni_scrapy.html.records.shapes import Kind, is_hidden, is_named, kind_of, lineage_of
from ripperoni_scrapy.html.records.stamps import Stamp, written_time
from ripperoni_scrapy.printable import printable

_PROFILE = re.compile(r"user|member|profil|people|author|/u/|/~|/@|[?&;]uid=", re.IGNORECASE)
_NAME = re.compile(r"\b(?:author|user ?name|bigusername|user|name|poster|nick\w*|creator|fn|reviewer|hnuser|from)\b")
_NO_NAME = re.compile(
    r"\b(?:title|rank|badge|flair|role|count|location|avatar|group|status|reactions?|likes?|thanks?)\b"
)
_LABEL = re.compile(rf"(?:\b(?:{BY}|from ?:))\W{{0,3}}$", re.IGNORECASE)
_OTHER_LABEL = re.compile(r"edit|modif|owned|liked|reply|assign", re.IGNORECASE)
_LABEL_FIRST = re.compile(rf"^\W{{0,3}}(?:reviewed )?(?:{BY}|from ?:):? ", re.IGNORECASE)
_AFTER_THE_NAME = re.compile(r"(?: (?:on|wrote|writes|says|said|commented|schrieb)\b| [-–—·•|»<] ?| [·•|]$|[,:]$).*")
_NOT_A_NAME = re.compile(
    r"^[\d\W]*$|^re\b|:\s*\d|^\d[\d,.]*\w? \w|^#|\d:\d\d|\bago$|^(?:answered|asked|edited|posted|commented|wrote)$",
    re.IGNORECASE,
)
_EMPHATIC = ("b", "strong", "dt", "h3", "h4", "h5")
_LONGEST_NAME = 45
_MOST_WORDS = 5
_MOST_TEXTS = 80
_LEAST_SCORE = 3
_LEAST_MARKED_SCORE = 1.5


class Byline(NamedTuple):
    name: str
    element: Element
    is_marked: bool
    """The markup or a label says that this is a person's name. Otherwise only its place suggests so."""


class _Candidate(NamedTuple):
    byline: Byline
    place: tuple[Kind, ...]
    score: float


def authors_of(run: list[Parts], stamps: list[Stamp]) -> list[Byline | None]:
    """Return each post's author. A name stands in the same place in every post, and differs between them."""
    candidates = [list(_candidates_in(parts, stamp)) for parts, stamp in zip(run, stamps, strict=True)]
    names: defaultdict[tuple[Kind, ...], set[str]] = defaultdict(set)
    posts: defaultdict[tuple[Kind, ...], set[int]] = defaultdict(set)
    for number, own in enumerate(candidates):
        for candidate in own:
            names[candidate.place].add(candidate.byline.name)
            posts[candidate.place].add(number)

    def score(candidate: _Candidate) -> float:
        share = len(posts[candidate.place]) / len(run)
        varies = len(names[candidate.place]) > 1
        return candidate.score + share + (1.5 * share if varies else 0)

    best = (max(own, key=score, default=None) for own in candidates)
    return [found.byline if found and score(found) >= _LEAST_SCORE else None for found in best]


def _candidates_in(parts: Parts, stamp: Stamp) -> Iterator[_Candidate]:
    texts = list(islice(_texts_beside(parts), _MOST_TEXTS))
    near_stamp = list(islice(lineage_of(stamp.element), 8))
    label = ""
    for node, text in texts:
        holder = parent_of(node)
        name = _name_in(text.partition(stamp.written)[0] if holder == stamp.element else text)
        if holder and name:
            lineage = list(islice(lineage_of(holder), 8))
            is_labelled = bool(_LABEL_FIRST.match(text) or _LABEL.search(label))
            score = _score_of_markup(lineage)
            if is_labelled:
                score += -3 if _OTHER_LABEL.search(label[-_LONGEST_NAME // 2 :]) else 2.5
            byline = Byline(name, holder, is_marked=score >= _LEAST_MARKED_SCORE)
            yield _Candidate(byline, tuple(map(kind_of, lineage[:2])), score + _nearness(lineage, near_stamp))
        label = text


def _texts_beside(parts: Parts) -> Iterator[tuple[Node, str]]:
    for part in parts.beside:
        if type(part) is Element and is_signature(part) and part not in parts.header:
            continue
        for node in (part, *part.descendants):
            if type(node) is Text and not node.data.isspace():
                yield node, " ".join(node.data.split())


@lru_cache(maxsize=1024)
def _name_in(text: str) -> str | None:
    if len(text) > 2 * _LONGEST_NAME:
        return None
    name = printable(_AFTER_THE_NAME.sub("", _LABEL_FIRST.sub("", text).rstrip())).strip().removeprefix("@")
    is_short = 1 < len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_WORDS
    if not is_short or _NOT_A_NAME.search(name) or _LABEL.search(name) or written_time(name):
        return None
    return name


def _score_of_markup(lineage: list[Element]) -> float:
    score = 0.0
    link = next((element for element in lineage[:4] if element.tag == "a"), None)
    if link and _PROFILE.search(link.attr("href") or ""):
        score += 2.5
    for distance, element in enumerate(lineage[:4]):
        if is_named(element, _NO_NAME) and distance < 2 and element.tag not in ("dt", "div"):
            score -= 2
            break
        if is_named(element, _NAME) or element.tag == "cite":
            score += 3 - 0.5 * distance
            break
    if any(element.tag in _EMPHATIC for element in lineage[:2]):
        score += 0.7
    if any(element.tag == "button" or is_hidden(element) for element in lineage[:4]):
        score -= 1.5
    return score


def _nearness(lineage: list[Element], near_stamp: list[Element]) -> float:
    """Favour the name beside the stamp over that of somebody who edited the post."""
    distance = next((distance for distance, element in enumerate(near_stamp) if element in lineage), None)
    return 0 if distance is None else 1 / (1 + distance / 2)
