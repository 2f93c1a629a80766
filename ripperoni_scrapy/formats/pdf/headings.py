"""Find headings: those that the bookmarks name, and then those that stand out by their type."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from ripperoni_scrapy.formats.pdf.file import Bookmark
from ripperoni_scrapy.formats.pdf.layout import Heading, Line, Page
from ripperoni_scrapy.formats.pdf.typography import Typography

MAX_LINES = 4
MAX_LENGTH = 200
MAX_LENGTH_WITH_FULL_STOP = 80
# These sizes are multiples of that of the body text.
LARGER = 1.12
SLIGHTLY_LARGER = 1.04
SMALLER = 0.95
# A first page is a cover if the document is this long, and more than this share of the page's text is prominent.
MIN_PAGES_WITH_COVER = 4
COVER_SHARE = 0.3
MIN_HEADINGS_IN_OUTLINE = 3
SECTION_NUMBER = re.compile(r"(\w+ (\d+|[A-Z]|[IVX]+)[.:]?|(\d+|[A-Z]|[IVX]+)(\.\d+)*[.)]?)\s+")
SUBSECTION_NUMBER = re.compile(r"(\d+|[A-Z])(\.\d+)+\.?\s+\S")
CHAPTER_LABEL = re.compile(r"[^\W\d]+ (\d+|[A-Z]|[IVX]+)")
CAPTION = re.compile(r"(table|figure|fig\.|example|listing) \w*\d", re.IGNORECASE)
NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def claim_bookmarked(pages: list[Page], bookmarks: list[Bookmark], typography: Typography) -> list[Heading]:
    by_page = defaultdict(list)
    for bookmark in bookmarks:
        by_page[bookmark.page].append(bookmark)
    headings = []
    carried_over: list[Bookmark] = []  # a bookmark may point to the foot of the page before its heading
    for page in pages:
        own = by_page[page.number]
        titles = _possible_titles(page, typography) if own or carried_over else {}
        unmatched = []
        for bookmark in own + carried_over:
            lines = _best_match(bookmark.title, titles, page)
            if lines:
                headings.append(Heading(lines, bookmark.level))
                page.claim(lines, headings[-1])
            elif bookmark.page == page.number:
                unmatched.append(bookmark)
        carried_over = unmatched
    return headings


def _possible_titles(page: Page, typography: Typography) -> dict[str, list[list[Line]]]:
    """Index each line, and each few lines that could be one heading, by their letters with and without a number."""
    titles = defaultdict(list)
    for start, first in enumerate(page.lines):
        stands_out = first.size > typography.body_size * SLIGHTLY_LARGER or first.is_bold
        if not stands_out and start > 0 and typography.are_adjacent(page.lines[start - 1], first):
            continue
        lines: list[Line] = []
        max_lines = MAX_LINES if stands_out else 1
        for line in page.lines[start : start + max_lines]:
            lines = [*lines, line]
            for key in _keys(" ".join(line.text for line in lines)):
                titles[key].append(lines)
    return titles


def _keys(title: str) -> list[str]:
    number = SECTION_NUMBER.match(title)
    forms = [title, title[number.end() :]] if number else [title]
    return [NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", form).casefold()) or form for form in forms]


def _best_match(title: str, titles: dict[str, list[list[Line]]], page: Page) -> list[Line] | None:
    matches = [lines for key in _keys(title.strip()) for lines in titles.get(key, ())]
    free = [lines for lines in matches if not any(line in page.claimed for line in lines)]
    return max(free, key=lambda lines: (lines[-1].size, lines[-1].is_bold, _is_one_size(lines)), default=None)


def _is_one_size(lines: list[Line]) -> bool:
    return lines[0].size == lines[-1].size


def claim_prominent(pages: list[Page], bookmarked: list[Heading], typography: Typography) -> None:
    """Claim the headings that stand out by their type.

    Bookmarks often stop at some depth, and leave out the title and the preface.
    """
    levels_seen: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for heading in bookmarked:
        levels_seen[_type_size(heading.lines[-1])][heading.level] += 1
    levels = {size: max(seen, key=seen.__getitem__) for size, seen in levels_seen.items()}

    found = []
    has_outline = len(bookmarked) >= MIN_HEADINGS_IN_OUTLINE
    first_page = next((page for page in pages if page.lines), None)
    for page in pages:
        groups = list(_prominent_groups(page, typography, has_outline=has_outline))
        if page is first_page and groups and _is_cover(page, groups, len(pages)):
            title = max(groups, key=lambda lines: _type_size(lines[0]))
            groups = [title]
            if bookmarked:
                page.claim(title, Heading(title, 1))
                continue
        found += [(page, lines) for lines in groups]

    for size in sorted({_type_size(lines[0]) for _, lines in found} - levels.keys(), reverse=True):
        next_larger = min((known for known in levels if known > size), default=None)
        levels[size] = 1 if next_larger is None else levels[next_larger] + 1
    for page, lines in found:
        page.claim(lines, Heading(lines, levels[_type_size(lines[0])]))


def _type_size(line: Line) -> float:
    """Return a line's size to the nearest half point."""
    return round(line.size * 2) / 2


def _is_cover(page: Page, groups: list[list[Line]], page_count: int) -> bool:
    """Return whether the first page is a cover, on which the author and the date are in large type too."""
    prominent = sum(len(line.text) for lines in groups for line in lines)
    return page_count >= MIN_PAGES_WITH_COVER and prominent > COVER_SHARE * sum(len(line.text) for line in page.lines)


def _prominent_groups(page: Page, typography: Typography, *, has_outline: bool) -> Iterator[list[Line]]:
    """Yield the lines of each heading that stands out by its type."""
    for start, lines in _large_or_bold_groups(page, typography):
        end = start + len(lines)
        above = page.lines[start - 1] if start > 0 else None
        below = page.lines[end] if end < len(page.lines) else None
        text = " ".join(line.text for line in lines)
        if len(lines) > MAX_LINES or not _reads_as_heading(text) or len(lines[0].cells()) > 2:
            continue
        if has_outline and _is_label(text, below, page):
            continue
        if lines[0].size >= typography.body_size * LARGER:
            yield lines
            continue
        # Text that is only bold needs space above it, and a number or the shape of a heading.
        if above is not None and typography.are_adjacent(above, lines[0]):
            continue
        is_unnumbered_heading = not has_outline and _is_bold_heading(lines, below)
        if is_unnumbered_heading or SUBSECTION_NUMBER.match(text):
            yield lines


def _large_or_bold_groups(page: Page, typography: Typography) -> list[tuple[int, list[Line]]]:
    """Group the unclaimed large or bold lines that wrap into each other. Each group comes with its first index."""
    groups: list[tuple[int, list[Line]]] = []
    group: list[Line] = []
    for index, line in enumerate(page.lines):
        if line in page.claimed or line.size < typography.body_size * SMALLER:
            continue
        if line.size < typography.body_size * LARGER and not line.is_bold:
            continue
        above = page.lines[index - 1]
        if group and group[-1] is above and _wraps(above, line):
            group.append(line)
        else:
            group = [line]
            groups.append((index, group))
    return groups


def _is_bold_heading(lines: list[Line], below: Line | None) -> bool:
    """Return whether bold text is one plain line that does not run into the text below it."""
    line = lines[0]
    if len(lines) > 1 or len(line.cells()) > 1 or line.is_monospaced:
        return False
    if below is not None and below.text[0].islower():
        return False
    return line.text[0].isalnum() and not line.text.endswith((".", ":", ","))


def _wraps(above: Line, line: Line) -> bool:
    is_close = 0 < line.baseline - above.baseline < line.size * 1.5
    return is_close and above.size == line.size and not SUBSECTION_NUMBER.match(line.text)


def _reads_as_heading(text: str) -> bool:
    is_sentence = text.endswith(".") and len(text) > MAX_LENGTH_WITH_FULL_STOP
    has_words = sum(character.isalpha() for character in text) > 1
    return has_words and len(text) <= MAX_LENGTH and not is_sentence and not CAPTION.match(text)


def _is_label(text: str, below: Line | None, page: Page) -> bool:
    """Return whether the text is "Chapter 2" or the like, over the chapter's title."""
    if below is None or not isinstance(page.claimed.get(below), Heading):
        return False
    is_short_capitals = text.isupper() and len(text.split()) <= 2
    return is_short_capitals or CHAPTER_LABEL.fullmatch(text) is not None
