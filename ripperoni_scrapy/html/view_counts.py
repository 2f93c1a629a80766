"""A forum's list is often a grid of boxes. Its header is not content, so a bare count of views gets its label."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.elements import child_elements, parent_of, words_of

_VIEWS = "Views"
_COUNT = re.compile(r"\d[\d.,]*+[kKM]?")
_FEWEST_COLUMNS = 3
_MOST_HEADERS = 10
_LEVELS_UP = 3


def label_view_counts(body: Element) -> None:
    if _VIEWS not in body.text:
        return
    headers = [box for box in body.iter_elements(("div", "span", "li")) if _is_header(box)]
    for header in headers[:_MOST_HEADERS]:
        header_row = parent_of(header)
        columns = child_elements(header_row) if header_row else []
        if header_row is None or len(columns) < _FEWEST_COLUMNS:
            continue
        grid = header_row
        for _ in range(_LEVELS_UP):
            grid = parent_of(grid) or grid
        place = columns.index(header)
        for cell in grid.select(f"{header.tag}:nth-child({place + 1}):nth-last-child({len(columns) - place})"):
            count = words_of(cell)
            if _COUNT.fullmatch(count):
                cell.text = f"{_VIEWS}: {count}"


def _is_header(box: Element) -> bool:
    return box.select_one("*") is None and box.text.strip() == _VIEWS
