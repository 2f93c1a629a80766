"""A time such as "3 minutes ago" is false by the time a mirror is read, so it becomes the date that its markup has."""

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.markup_dates import date_in_markup
from ripperoni_scrapy.html.relative_times import RELATIVE_TIME

_STAMPED = "[datetime], [data-time], [data-timestamp], [data-date]"
_AGO = " ago"
_LONGEST_PHRASE = 40


def normalize(tree: Tree) -> None:
    for element in _candidates(tree):
        phrase = words_of(element)
        if len(phrase) > _LONGEST_PHRASE or element.closest("pre, code"):
            continue
        # Some sites mark up only the "3 minutes".
        following = element.next_sibling
        rest = None
        if type(following) is Text and following.data.startswith(_AGO):
            rest = following
            phrase += _AGO
        if not RELATIVE_TIME.fullmatch(phrase):
            continue
        if date := date_in_markup(element):
            _innermost(element).text = date
            if rest:
                rest.data = rest.data.removeprefix(_AGO)


def _candidates(tree: Tree) -> list[Element]:
    """Return the elements that may carry a date. Titles are too common to look at, unless the page says "ago"."""
    has_phrase = _AGO in tree.root.text
    return tree.select(f"{_STAMPED}, [title], [class*=time], [class*=date]" if has_phrase else _STAMPED)


def _innermost(element: Element) -> Element:
    """Return the element that holds the words themselves, so that a link around them stays."""
    link = element.select_one("a[href]")
    return link if link and words_of(link) == words_of(element) else element
