"""Find the page's title without the site's name, and the heading that shows it."""

import re
from typing import NamedTuple

from turbohtml import Document, Element

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.metadata.declarations import Declarations
from ripperoni_scrapy.html.symbols import heading_name

_SEPARATOR = re.compile(r"( (?:[-–—·•»«>/~]{1,2}|::) | ?[|｜] ?)")
_WORD = re.compile(r"\w+")
_HOST = re.compile(r"https?://(?:www\.)?([^/:?#]+)")
_HOME = re.compile(r"(?:https?://[^/]+/?|/|(?:\.\./)+)(?:index\.\w+)?|index\.\w+")
_MOST_HEADINGS = 40
_MOST_KEPT_SUBHEADINGS = 3
_MOST_OTHER_SUBHEADINGS = 5
_MOST_EXTRAS_IN_HEADING = 3
_REWORDED_SHARE = 0.3
"""A headline that shares this much of its words with the title is a rewording of it."""
_LONGEST_TITLE = 500


class _Heading(NamedTuple):
    element: Element
    text: str
    is_kept: bool

    @property
    def is_top_level(self) -> bool:
        return self.element.tag not in ("h2", "h3")


def find_title(
    dom: Document, declared: Declarations, kept: list[Element], url: str | None
) -> tuple[str, Element | None]:
    """Return the title, and the headline if the page has one."""
    stated = list(declared.values("title"))
    has_only_title_tag = not stated
    if element := dom.select_one("title:not(svg *)"):
        stated.append(words_of(element))
    stated = [title[:_LONGEST_TITLE] for title in dict.fromkeys(stated) if title]
    site_keys = _site_keys(declared, url)
    titles = [_without_site_name(title, site_keys) for title in stated]
    if titles and _words(titles[0]).isdisjoint(_words(titles[-1])) and len(_words(titles[0])) == 1:
        titles.reverse()  # one word that <title> lacks is a label for the whole site
    titles.sort(key=lambda title: _key(title) in site_keys)
    headings = [heading for heading in _headings(dom, kept) if not _names_site(heading, site_keys)]

    if echoed := _echoed_heading(headings, titles):
        return echoed.text, echoed.element
    top_level = [heading for heading in headings if heading.is_top_level]
    if not top_level:
        title = _before_bar(titles[0]) if titles else ""
        return title, None
    headline = next((heading for heading in top_level if heading.is_kept), top_level[0])
    opens_content = has_only_title_tag and kept[:1] == [headline.element] and not _HOME.fullmatch(url or "")
    if opens_content or not titles or _key(titles[0]) in site_keys or _is_reworded(headline.text, titles):
        return headline.text, headline.element
    return _before_bar(titles[0]), headline.element


def _key(text: str) -> str:
    """Return a key that is the same for spellings that differ in case, spacing or punctuation."""
    return "".join(_WORD.findall(text.casefold()))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _site_keys(declared: Declarations, url: str | None) -> set[str]:
    names = declared.site_names
    names += [_SEPARATOR.split(name)[0] for name in names]  # without its tagline
    if host := _HOST.match(url or ""):
        *labels, _top_level_domain = host[1].split(".")
        names += [host[1], *labels[-2:]]  # two labels, for a host such as example.co.uk
    return {_key(name) for name in names} - {""}


def _without_site_name(title: str, site_keys: set[str]) -> str:
    pieces = _SEPARATOR.split(title)  # parts at the even places, separators between them
    for place in range(2, len(pieces), 2):
        if _key(pieces[place]) in site_keys:
            return "".join(pieces[: place - 1])
    if len(pieces) > 2 and _key(pieces[0]) in site_keys:
        return "".join(pieces[2:])
    return title


def _before_bar(title: str) -> str:
    """Return the title up to its first bar, unless that part is so short that it may be the site's name.

    Unlike a dash, a bar is hardly ever part of a title.
    """
    first, *others = title.split(" | ")
    return first if all(len(first) >= len(other) / 3 for other in others) else title


def _headings(dom: Document, kept: list[Element]) -> list[_Heading]:
    """Return every h1, and the lesser headings that could head the content."""
    lesser = [element for element in kept if element.tag in ("h2", "h3")][:_MOST_KEPT_SUBHEADINGS]
    # Doxygen puts the title in a <div>, and its h1s head sections.
    doxygen_titles = [title for box in dom.select("div.headertitle") for title in box.select(":scope > .title")]
    top_level = doxygen_titles[:1] + dom.find_all("h1", limit=_MOST_HEADINGS)
    if len(top_level) != 1 or top_level[0] not in kept:
        lesser += dom.find_all("h2", limit=_MOST_OTHER_SUBHEADINGS)
    elements = dict.fromkeys(top_level + lesser)
    chosen = set(kept)
    headings = (_Heading(element, _text_of(element), element in chosen or element.tag == "div") for element in elements)
    return [heading for heading in headings if 0 < len(heading.text) <= _LONGEST_TITLE]


def _text_of(heading: Element) -> str:
    text = heading_name(heading).replace("\xad", "")
    for extra in heading.select("button, time, .ingroups")[:_MOST_EXTRAS_IN_HEADING]:
        text = text.replace(words_of(extra), "", 1).strip() or text
    return text


def _names_site(heading: _Heading, site_keys: set[str]) -> bool:
    link = heading.element.select_one("a[href]") or heading.element.closest("a[href]")
    if link and _HOME.fullmatch(link.attr("href") or "") and _key(heading.text) in _key(link.text):
        return True
    return not heading.is_kept and _key(heading.text) in site_keys


def _echoed_heading(headings: list[_Heading], titles: list[str]) -> _Heading | None:
    """Return the heading that a declared title repeats, whole or on one side of a separator."""
    leading: set[str] = set()
    trailing: set[str] = set()
    for title in titles:
        keys = [_key(part) for part in _SEPARATOR.split(title.replace(": ", " - "))[::2]]
        leading.update("".join(keys[:count]) for count in range(1, len(keys) + 1))
        trailing.update("".join(keys[count:]) for count in range(1, len(keys)))
    has_own_h1 = any(heading.is_kept and heading.is_top_level for heading in headings)
    either_side = leading | trailing
    echoed = []
    for heading in headings:
        if has_own_h1 and not heading.is_top_level:
            continue
        accepted = either_side if heading.is_kept else leading
        if _key(heading.text) in accepted:
            echoed.append(heading)
    return max(echoed, key=lambda heading: (heading.is_kept, _key(heading.text) in leading), default=None)


def _is_reworded(headline: str, titles: list[str]) -> bool:
    """Return whether the headline is the title in other words, rather than a slogan or the name of a section."""
    words = _words(headline)
    shared = max(len(words & _words(title)) for title in titles)
    return shared >= len(words) * _REWORDED_SHARE and len(words) > 1
