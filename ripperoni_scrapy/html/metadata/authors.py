"""Find who wrote the page."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADINGS, parent_of
from ripperoni_scrapy.html.metadata.declarations import Declarations
from ripperoni_scrapy.html.metadata.layout import Layout, Line, names_of
from ripperoni_scrapy.html.metadata.names import BY, JOB, names_in
from ripperoni_scrapy.html.written_dates import read_date

_BY = re.compile(rf"(?:^|[|•·/–—-] |\d,? |[ap]m )(?:{BY})", re.IGNORECASE)
_AUTHOR_NAME = re.compile(r"author(?!i[tz])|byline|user-?name|creator")
_OTHER_NAME = re.compile(r"date|time|bio\b|desc|role|job|position|label|avatar|social|follow|categor")
_PROFILE_PATH = re.compile(r"/(?:authors?|autor(?:en)?|auteur|contributors?|writers?)/[^/?#]|[?&]author=\d")
_MAYBE_MARKED = "[itemprop~=author], a[rel~=author], [class*=author], .byline"
_MARKED = (
    "[itemprop~=author], a[rel~=author], .byline, .author, .author-name, .post-author, .entry-author, .p-author,"
    " .wp-block-post-author__name, .wp-block-post-author-name, [class*=author][class*=name]"
)
_PORTRAIT = re.compile(r"avatar|author|profile|headshot|rounded-full")
_PARTICLES = frozenset(("de", "da", "del", "di", "van", "von", "der", "den", "la", "le", "bin", "al", "the", "of"))
_LONGEST_JOB_TITLE = 6
"""A job title has at most this many words."""
_MOST_MARKED_PIECES = 3
_LEVELS_UP = 3
"""A text may be marked as a name by its own element, or by an ancestor within this many levels."""


def find_author(declared: Declarations, layout: Layout) -> str:
    """Return the authors, joined by commas, or by semicolons if a name has a comma in it.

    The site's own name counts only for an article that names nobody else.
    """
    site_names = {name.casefold() for name in declared.site_names}
    site_as_author = ""
    for names in chain(_declared(declared), _near_headline(layout.near_headline), _marked(layout)):
        separator = "; " if any("," in name for name in names) else ", "
        joined = separator.join(dict.fromkeys(names))
        if joined and joined.casefold() not in site_names:
            return joined
        if not site_as_author:
            site_as_author = joined
    return site_as_author if declared.is_article else ""


def _declared(declared: Declarations) -> Iterator[list[str]]:
    for values in chain(declared.in_json_ld("author"), declared.in_meta_tags("author")):
        names_by_value = (names_in(value, is_declared=True) for value in values)
        yield [", ".join(names) for names in names_by_value if names]


def _near_headline(lines: list[Line]) -> Iterator[list[str]]:
    for number, line in enumerate(lines):
        if _is_prose(line):
            continue
        marked = [piece.text for piece in line.pieces if _marks_author(piece.holder)]
        linked = [piece.text for piece in line.pieces if _links_author(piece.holder)]
        if linked:
            yield [name for text in linked for name in names_in(text)]
        if by := _BY.search(line.text):
            rest = line.text[by.end() :].strip(" :")
            if rest:
                yield _capitalized(names_in(_up_to_next_item(line, rest)))
            elif number + 1 < len(lines):
                yield _capitalized(names_in(lines[number + 1].pieces[0].text))
        yield _names_in_first(marked)
        if _is_signature(line, lines[number + 1 : number + 2]):
            yield _capitalized(names_in(line.text))


def _is_prose(line: Line) -> bool:
    """Return whether the line is a sentence or a section's heading, either of which may start with "By"."""
    words = line.text.split()
    if line.is_sentence:
        return sum(word.islower() for word in words) > 2 and read_date(line.text) is None
    return len(words) == 2 and line.pieces[-1].holder.tag in HEADINGS and _BY.match(line.text) is not None


def _is_signature(line: Line, below: list[Line]) -> bool:
    """Return whether the line is an unlabelled name, known by the portrait beside it or the job title under it."""
    holder = line.pieces[0].holder
    if not 2 <= len(line.text.split()) <= 3 or holder.closest("h1, h2, h3, li, td") or JOB.search(line.text):
        return False
    if below and len(below[0].text.split()) <= _LONGEST_JOB_TITLE and JOB.search(below[0].text):
        return True
    parent = parent_of(holder) or holder
    box = parent_of(parent) or holder
    portrait = box.find("img")
    if portrait is None or line.text not in (portrait.attr("alt") or ""):
        return False
    return _PORTRAIT.search(names_of(portrait) + (portrait.attr("src") or "")) is not None


def _up_to_next_item(line: Line, rest: str) -> str:
    """Return `rest` as far as the name goes.

    A name that has an element to itself ends with it, unless another name is joined on.
    """
    start = len(line.text) - len(rest)
    offset = 0
    for piece in line.pieces:
        offset += len(piece.text) + 1
        if offset > start + 1:
            is_joined = line.text[offset:].startswith((",", "and ", "& ", "und ", "et "))
            if not is_joined and not piece.text.endswith((",", "and", "&", "und")):
                return line.text[start:offset].strip()
    return rest


def _marked(layout: Layout) -> Iterator[list[str]]:
    for element in layout.marked(_MAYBE_MARKED, _MARKED):
        if element.closest("[itemprop~=review], [itemtype$=Review], [itemtype$=Comment], blockquote"):
            continue
        named = element.select_one("[itemprop=name], .fn, [class*=name]") or element
        texts = [piece.text for line in layout.lines_in(named) for piece in line.pieces]
        yield _names_in_first([named.attr("content") or "", *texts[:_MOST_MARKED_PIECES]])


def _names_in_first(texts: Iterable[str]) -> list[str]:
    """Return the names in the first text that holds any. A lone word may be a user name, in any case."""
    for text in texts:
        if len(text) <= 2 or read_date(text) is not None:
            continue
        names = names_in(text)
        if not names:
            continue
        if " " not in names[0] or _capitalized(names):
            return names
    return []


def _capitalized(names: list[str]) -> list[str]:
    """Return those that are capitalized as names are, unlike what follows "By" in a sentence."""
    return [name for name in names if all(not word[0].islower() or word in _PARTICLES for word in name.split())]


def _links_author(holder: Element) -> bool:
    link = holder.closest("a[href]")
    if link is None:
        return False
    return link.attr("rel") == "author" or bool(_PROFILE_PATH.search(link.attr("href") or ""))


def _marks_author(holder: Element) -> bool:
    element: Element | None = holder
    for _ in range(_LEVELS_UP):
        if element is None or element.tag in ("time", "article", "body"):
            break
        is_author = _says_author(names_of(element))
        if is_author is not None:
            return is_author
        element = parent_of(element)
    return False


@lru_cache(maxsize=2048)
def _says_author(names: str) -> bool | None:
    """Return True for an author's class names, False for those of another part of a byline, and otherwise None."""
    if _OTHER_NAME.search(names):
        return False
    return True if _AUTHOR_NAME.search(names) else None
