"""Markdown counts 1, 2, 3 and nothing else. A list that counts otherwise keeps its markers as text."""

import re
from string import ascii_lowercase

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADINGS, child_elements

_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_TYPES |= {"lower-roman": "i", "upper-roman": "I", "decimal": "1"}
_PROPERTY = r"list-style(?:-type)?\s*:"
# The search gives up at the next such property, where it starts anew, so that no text is read twice.
_STYLE = re.compile(rf"{_PROPERTY}(?:(?!{_PROPERTY})[^;])*?({'|'.join(_TYPES)})")
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_NUMERAL = 3999


def keep_markers(ordered: Element) -> None:
    items = child_elements(ordered)
    styled = _STYLE.search(ordered.attr("style") or "") or _STYLE.search(items[0].attr("style") or "")
    kind = _TYPES[styled[1]] if styled else ordered.attr("type")
    numbers = _numbers_of(ordered, items)
    counts_up = numbers[0] >= 0 and numbers == list(range(numbers[0], numbers[0] + len(items)))
    if counts_up and kind not in ("a", "A", "i", "I"):
        ordered.attrs["start"] = str(numbers[0])
        return
    ordered.tag = "ul"
    for item, number in zip(items, numbers, strict=True):
        if item.text.strip():
            _first_line_of(item).insert(0, Text(f"{_spell(number, kind)}. "))


def _numbers_of(ordered: Element, items: list[Element]) -> list[int]:
    step = -1 if "reversed" in ordered.attrs else 1
    number = _integer(ordered.attr("start"), 1 if step == 1 else len(items))
    numbers = []
    for item in items:
        numbers.append(_integer(item.attr("value"), number))
        number = numbers[-1] + step
    return numbers


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,8}", text) else default


def _first_line_of(item: Element) -> Element:
    while True:
        first = next((child for child in item.children if child.text.strip()), None)
        if type(first) is not Element or first.tag not in ("p", "div", *HEADINGS):
            return item
        item = first


def _spell(number: int, kind: str | None) -> str:
    if kind not in ("a", "A", "i", "I") or not 0 < number <= _LARGEST_NUMERAL:
        return str(number)
    marker = ""
    if kind in "aA":
        while number:
            number, letter = divmod(number - 1, len(ascii_lowercase))
            marker = ascii_lowercase[letter] + marker
    else:
        for value, numeral in _NUMERALS:
            count, number = divmod(number, value)
            marker += numeral * count
    return marker.upper() if kind.isupper() else marker
