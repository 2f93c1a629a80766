"""Find when a page was published and last changed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADINGS, parent_of
from ripperoni_scrapy.html.metadata.declarations import Declarations
from ripperoni_scrapy.html.metadata.layout import PROSE_LENGTH, Layout, Line, Piece, names_of
from ripperoni_scrapy.html.written_dates import dates_in, read_date

type Field = Literal["published", "modified"]

_MODIFIED_LABEL = re.compile(
    r"updated|update:|modifi|edited|revised|last (?:update|change|review)|aktualisiert|geändert|bearbeitet|änderung"
    r"|mise? à jour|actualiza|atualiza|aggiorna|editad|bijgewerkt|bewerkt|gewijzigd|обновл|отредактир|更新",
    re.IGNORECASE,
)
_OF_THE_PAGE = re.compile(r"\b(?:last|page|post|article|zuletzt|dernière|última|ultim[ao]|laatst)\b", re.IGNORECASE)
_PUBLISHED_LABEL = re.compile(
    r"publi[scéq]|posted|written|created|submitted|asked|^date\b|^datum\b|^(?:by|von|par|por|door)\b|veröffentlicht"
    r"|erstellt|pubblicat|geplaatst|опубликов|发布|公開|投稿",
    re.IGNORECASE,
)
_OTHER_LABEL = re.compile(
    r"\b(?:joined|since|registered|today|now|current|generated|built|expires?|until|deadline|starts|ends|retrieved"
    r"|last (?:post|reply|activity)|accessed|copyright|released?|version|heute)\b|©|:\s*$",
    re.IGNORECASE,
)
_MODIFIED_NAME = re.compile(r"updated|modified|lastmod|revision")
_PUBLISHED_NAME = re.compile(r"publish|pubdate|posted|created")
_DATE_NAME = re.compile(r"(?<!up)date|time|byline|meta|author")
_MAYBE_MARKED = "time, [itemprop^=date], [class*=date], .published, .posted-on, .dt-published"
_MARKED = (
    "[itemprop=datePublished], [itemprop=dateCreated], [itemprop=dateModified], time[pubdate], footer time,"
    " .published, .updated, .entry-date, .posted-on, .dt-published, .dt-updated, .dateline, [class*=post-date],"
    " [class*=date][class*=publish], [class*=date][class*=meta]"
)
_REVISION_NOTES = "[id$=lastmod], .docInfo, [class*=last-updated], .lastUpdated, .git-revision-date-localized-plugin"
_DATED_PATH = re.compile(r"/(\d{4}[-/]\d\d[-/]\d\d)[-/](?!page/|index\.)[^/?#]")
_LONGEST_LABEL = 60
_MOST_REVISION_NOTES = 3
_MOST_WORDS_IN_LABEL_LINE = 3
_MOST_WORDS_IN_DATELINE = 12
_MOST_CHILDREN_OF_WRAPPER = 7


def find_dates(declared: Declarations, layout: Layout, language: str, url: str) -> tuple[str | None, str | None]:
    """Return the dates of publication and of the last change."""
    found: dict[Field, str] = {}
    for field, day in chain(_declared(declared, language), _shown(layout, language), _in_address(url)):
        found.setdefault(field, day)
        if len(found) == 2:
            break
    published = found.get("published")
    modified = found.get("modified")
    if published and published == modified:  # some site builders stamp both anew with each save
        shown = (day for field, day in _in_lines(layout.near_headline, language) if field == "published")
        published = min(published, next(shown, published))
    return published, modified


def _declared(declared: Declarations, language: str) -> Iterator[tuple[Field, str]]:
    for field in ("published", "modified"):
        days = (read_date(value, language) for value in declared.values(field))
        if day := next(filter(None, days), None):
            yield field, day


def _shown(layout: Layout, language: str) -> Iterator[tuple[Field, str]]:
    yield from _in_lines(layout.near_headline, language)
    for element in layout.marked(_MAYBE_MARKED, _MARKED):
        if day := _date_of(element, language):
            yield _field_named_by(element) or "published", day
    for note in layout.classes.select(layout.body, _REVISION_NOTES)[:_MOST_REVISION_NOTES]:
        day = _date_of(note, language)
        if not day:
            continue
        if layout.owns(note) or note.closest("footer, aside.md-source-file"):
            yield "modified", day
    for line in layout.at_foot():
        if len(line.text) > PROSE_LENGTH:
            continue
        if _MODIFIED_LABEL.search(line.text) or _PUBLISHED_LABEL.match(line.text):
            yield from _in_lines([line], language)


def _in_address(url: str) -> Iterator[tuple[Field, str]]:
    path = _DATED_PATH.search(url)
    day = read_date(path[1]) if path else None
    if day:
        yield "published", day


def _date_of(element: Element, language: str) -> str | None:
    stamped = element.select_one("time") or element
    if day := _stamp_of(stamped, language):
        return day
    text = " ".join(element.text.split())
    return read_date(text, language) if len(text) <= PROSE_LENGTH else None


def _stamp_of(element: Element, language: str) -> str | None:
    """Return the date in an attribute, which holds still while the text says "two days ago"."""
    stamp = element.attr("datetime") or element.attr("content")
    if not stamp and element.tag != "a":
        stamp = element.attr("title")
    return read_date(stamp[:_LONGEST_LABEL], language) if stamp else None


def _in_lines(lines: Iterable[Line], language: str) -> Iterator[tuple[Field, str]]:
    label_above = ""
    for line in lines:
        if len(line.text) > PROSE_LENGTH:
            continue
        pieces = [Piece(_stamp_of(piece.holder, language) or piece.text, piece.holder) for piece in line.pieces]
        text = " ".join(piece.text for piece in pieces)
        found = dates_in(text, language)
        start = 0
        for written in found:
            label = text[start : written.start].strip()
            if not label and start == 0:
                label = label_above
            holder = _holder_at(written.start, pieces)
            if field := _field_of(label[-_LONGEST_LABEL:], holder, line, is_alone=written.start == 0):
                yield field, written.iso
            start = written.end
        may_label_next_line = not found and len(text.split()) <= _MOST_WORDS_IN_LABEL_LINE
        label_above = text if may_label_next_line else ""


def _holder_at(offset: int, pieces: list[Piece]) -> Element:
    for piece in pieces:
        offset -= len(piece.text) + 1
        if offset < 0:
            break
    return piece.holder


def _field_of(label: str, holder: Element, line: Line, *, is_alone: bool) -> Field | None:
    """Return the field that a date belongs in, going by the words before it and by its markup."""
    if _MODIFIED_LABEL.search(label):
        is_note = not line.is_sentence or _MODIFIED_LABEL.match(label) or _OF_THE_PAGE.search(label)
        return "modified" if is_note else None
    if named := _field_named_by(holder):
        return named
    if _PUBLISHED_LABEL.search(label):
        is_note = not line.is_sentence or _PUBLISHED_LABEL.match(line.text)
        if is_note:
            return "published"
    is_signed = " by " in label and _stamp_of(holder, "") is not None
    is_prose = line.is_sentence and not is_signed
    if is_prose or _OTHER_LABEL.search(label):
        return None
    if holder.tag == "time" or _DATE_NAME.search(_names_around(holder)):
        return "published"
    cell = holder.closest("td, th")
    is_table_data = cell is not None and len(cell.text) < PROSE_LENGTH
    is_part_of_heading = holder.tag in HEADINGS and not is_alone
    if is_table_data or is_part_of_heading or len(line.text.split()) > _MOST_WORDS_IN_DATELINE:
        return None
    return "published"


def _field_named_by(element: Element) -> Field | None:
    for names in (names_of(element), _names_around(element)):
        if _PUBLISHED_NAME.search(names):  # first, since WordPress marks an unedited post as both
            return "published"
        if _MODIFIED_NAME.search(names):
            return "modified"
    return None


def _names_around(element: Element) -> str:
    """Return the element's names, and those of its parent if that is a mere wrapper and not a whole post."""
    names = names_of(element)
    parent = parent_of(element)
    if parent is None or len(parent) > _MOST_CHILDREN_OF_WRAPPER:
        return names
    parent_names = names_of(parent)
    return names if "status-publish" in parent_names else names + parent_names
