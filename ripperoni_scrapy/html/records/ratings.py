"""Read the stars that a review gives."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.elements import words_of

_RATED = "[itemprop=ratingValue], [class*=rating i], [class*=star i], [data-rating], [aria-label*=star i]"
_ONE_STAR_OF_A_ROW = "[data-rating]:has(+ [data-rating]), [data-rating] + [data-rating]"
"""Its number is its place in the row."""
_IN_WORDS = re.compile(
    r"(?<![\d.])([0-5](?:[.,]\d{1,2})?) ?(?:(?:out of|of|von|sur|/) ?5(?!\d)|stars?\b)", re.IGNORECASE
)
_IN_CLASS = re.compile(r"(?:rating|stars?)[ _-]{1,2}([1-5]|one|two|three|four|five)(?![\w.])", re.IGNORECASE)
_NUMBER = re.compile(r"[0-5](?:\.\d{1,2})?")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_MOST_ELEMENTS = 12
_LONGEST_LABEL = 80


def rating_in(element: Element) -> float | None:
    """Return the first rating out of five that is stated in the element."""
    for rated in element.select(_RATED)[:_MOST_ELEMENTS]:
        if rated.matches(_ONE_STAR_OF_A_ROW):
            continue
        value = rated.attr("data-rating") or rated.attr("data-score") or ""
        if rated.attr("itemprop") == "ratingValue":
            value = rated.attr("content") or words_of(rated)
        if _NUMBER.fullmatch(value):
            return _number(value)
        for label in (rated.attr("aria-label"), rated.attr("title"), rated.attr("alt"), words_of(rated)):
            if match := _IN_WORDS.search((label or "")[:_LONGEST_LABEL]):
                return _number(match[1])
        if match := _IN_CLASS.search(rated.attr("class") or ""):
            return _NUMBER_WORDS.get(match[1].lower()) or int(match[1])
    return None


def is_rated(element: Element) -> bool:
    """Return whether the element shows a rating, even if only by the colour of its stars."""
    return rating_in(element) is not None or element.select_one(_ONE_STAR_OF_A_ROW) is not None


def _number(written: str) -> float:
    number = float(written.replace(",", "."))
    return int(number) if number.is_integer() else number
