"""Finds headings: those that the bookmarks name, and then those that stand out by their type."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from ripperoni_scrapy.formats.pdf.file import Bookmark
from ripperoni_scrapy.formats.pdf.layout import Heading, Line, Page
from ripperoni_scrapy.formats.pdf.typography import Typography

MAX_LINES = 4
MAX_LENGTH = 200
LARGER = 1.12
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
    overdue: list[Bookmark] = []  # a bookmark may point to the foot of the page before its heading
    for page in pages:
        own = by_page[page.number]
        titles = _possible_titles(page, typography) if own or overdue else {}
        unmatched = []
        for bookmark in own + overdue:
            lines = _best_match(bookmark.title, titles, page)
            if lines:
                headings.append(Heading(lines, bookmark.level))
                page.claim(lines, headings[-1])
            elif bookmark.page == page.number:
                unmatched.append(bookmark)
        overdue = unmatched
    return headings


def _possible_titles(page: Page, typography: Typography) -> dict[str, list[list[Line]]]:
    """Each line, and each few lines that could be one heading, by their letters with and without a number."""
    titles = defaultdict(list)
    for start, first in enumerate(page.lines):
        stands_out = first.size > typography.body_size * 1.04 or first.is_bold
        if not stands_out and start and typography.are_adjacent(page.lines[start - 1], first):
            continue
        lines: list[Line] = []
        for line in page.lines[start : start + (MAX_LINES if stands_out else 1)]:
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
    """Bookmarks often stop at some depth, and leave out the title and the preface."""
    levels_seen: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for heading in bookmarked:
        levels_seen[_type_size(heading.lines[-1])][heading.level] += 1
    levels = {size: seen.most_common(1)[0][0] for size, seen in levels_seen.items()}

    found = []
    first_page = next((page for page in pages if page.lines), None)
    for page in pages:
        groups = list(_prominent_groups(page, typography, has_outline=len(bookmarked) > 2))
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
    return round(line.size * 2) / 2


def _is_cover(page: Page, groups: list[list[Line]], page_count: int) -> bool:
    """On a cover, the author and the date are in large type too."""
    prominent = sum(len(line.text) for lines in groups for line in lines)
    return page_count > 3 and prominent > 0.3 * sum(len(line.text) for line in page.lines)


def _prominent_groups(page: Page, typography: Typography, *, has_outline: bool) -> Iterator[list[Line]]:
    groups: list[tuple[int, list[Line]]] = []
    for index, line in enumerate(page.lines):
        if line in page.claimed or line.size < typography.body_size * 0.95:
            continue
        if line.size < typography.body_size * LARGER and not line.is_bold:
            continue
        above = page.lines[index - 1]
        if groups and groups[-1][1][-1] is above and _wraps(above, line):
            groups[-1][1].append(line)
        else:
            groups.append((index, [line]))

    for start, lines in groups:
        end = start + len(lines)
        above_it = page.lines[start - 1] if start else None
        below_it = page.lines[end] if end < len(page.lines) else None
        text = " ".join(line.text for line in lines)
        if len(lines) > MAX_LINES or not _reads_as_heading(text) or len(lines[0].cells()) > 2:
            continue
        if has_outline and _is_label(text, below_it, page):
            continue
        if lines[0].size >= typography.body_size * LARGER:
            yield lines
        elif above_it is None or not typography.are_adjacent(above_it, lines[0]):
            is_run_in = text.endswith((".", ":", ",")) or (below_it is not None and below_it.text[0].islower())
            is_plain = not is_run_in and len(lines) == len(lines[0].cells()) == 1 and not lines[0].is_monospaced
            if SUBSECTION_NUMBER.match(text) or (is_plain and not has_outline and text[0].isalnum()):
                yield lines


def _wraps(above: Line, line: Line) -> bool:
    is_close = 0 < line.baseline - above.baseline < line.size * 1.5
    return is_close and above.size == line.size and not SUBSECTION_NUMBER.match(line.text)


def _reads_as_heading(text: str) -> bool:
    is_sentence = text.endswith(".") and len(text) > 80
    has_words = sum(character.isalpha() for character in text) > 1
    return has_words and len(text) <= MAX_LENGTH and not is_sentence and not CAPTION.match(text)


def _is_label(text: str, below: Line | None, page: Page) -> bool:
    """Whether it is "Chapter 2" or the like, over the chapter's title."""
    is_short = CHAPTER_LABEL.fullmatch(text) is not None or (text.isupper() and len(text.split()) <= 2)
    return is_short and below is not None and isinstance(page.claimed.get(below), Heading)
