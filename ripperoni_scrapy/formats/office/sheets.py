"""Respell what anydoc would lose in a workbook as plain cells: links, comments, text boxes and bare formulas."""

import re
from functools import cache, partial

from ripperoni_scrapy.formats.office.marks import Marks
from ripperoni_scrapy.formats.office.parts import Element, Parts, attribute, like, text_of

SHEETS = r"xl/worksheets/\w+\.xml"
_SIGNS = (b"hyperlink ", b"filterColumn", b"HYPERLINK(")
_BARE_FORMULA = re.compile(rb"f>\s*+(?:</(?:\w+:)?c>|<(?:\w+:)?v\s*+(?:/>|></))")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"')


def mend(parts: Parts, marks: Marks) -> None:
    shared = cache(partial(_shared_strings, parts))
    for name in parts.named(SHEETS):
        boxes = [line for part in parts.related(name, "drawing") for line in _lines_of_text_boxes(parts.parse(part))]
        comments = [parts.parse(part) for part in parts.related(name, "comments")]
        has_filter = any(b"filterColumn" in parts.read(part) for part in parts.related(name, "table"))
        if not (boxes or comments or has_filter or _may_need_mending(parts.read(name))):
            continue
        sheet = _Sheet(parts.parse(name), shared())
        if has_filter or sheet.root.find("{*}autoFilter/{*}filterColumn") is not None:
            sheet.show_rows()
        sheet.show_formulas(marks)
        relations = parts.relations(name)
        for link in sheet.root.iter("{*}hyperlink"):
            if relation := relations.get(attribute(link, "id")):
                fragment = f"#{attribute(link, 'location')}".rstrip("#")
                sheet.link(attribute(link, "ref").partition(":")[0], relation.target + fragment, marks)
        for root in comments:
            sheet.cite(root, marks)
        sheet.add_lines(boxes)
        parts.write(name, sheet.root)


def _may_need_mending(sheet: bytes) -> bool:
    return any(sign in sheet for sign in _SIGNS) or _BARE_FORMULA.search(sheet) is not None


def _shared_strings(parts: Parts) -> list[Element]:
    return parts.parse("xl/sharedStrings.xml").findall("{*}si")


def _lines_of_text_boxes(drawing: Element) -> list[str]:
    lines = (text_of(paragraph) for paragraph in drawing.iter("{*}p"))
    return list(dict.fromkeys(filter(None, lines)))


class _Sheet:
    def __init__(self, root: Element, shared: list[Element]) -> None:
        self.root = root
        self._shared = shared
        self._cells = {cell.get("r"): cell for cell in root.iter("{*}c")}

    def show_rows(self) -> None:
        """A filter only narrows somebody's view, and the file does not say which rows it has hidden."""
        for row in self.root.iter("{*}row"):
            row.set("hidden", "0")

    def show_formulas(self, marks: Marks) -> None:
        """A program that cannot calculate saves a formula with no result."""
        for formula in list(self.root.iter("{*}f")):
            cell = formula.getparent()
            if cell is None or not formula.text:
                continue
            result = cell.findtext("{*}v")
            if link := _LINK_FORMULA.match(formula.text):
                _set_text(cell, marks.link(link[1], result or link[1]))
            elif not result and cell.get("t") != "str":
                _set_text(cell, f"={formula.text}")

    def link(self, place: str, url: str, marks: Marks) -> None:
        cell = self._cells.get(place)
        if cell is not None:
            _set_text(cell, marks.link(url, self._text_of(cell) or cell.findtext("{*}v") or url))

    def cite(self, comments: Element, marks: Marks) -> None:
        """A number would lose its format beside a mark, so the nearest text before it takes that."""
        authors = {str(place): author.text or "" for place, author in enumerate(comments.iter("{*}author"))}
        for comment in comments.iter("{*}comment"):
            place = attribute(comment, "ref")
            mark = marks.comment(authors.get(attribute(comment, "authorId"), ""), f"{text_of(comment)} (cell {place})")
            cell = self._cells.get(place)
            candidates = [] if cell is None else [cell, *cell.itersiblings(preceding=True)]
            holder = next((candidate for candidate in candidates if self._text_of(candidate)), None)
            if holder is not None:
                _set_text(holder, self._text_of(holder) + mark)

    def add_lines(self, lines: list[str]) -> None:
        rows = self.root.find("{*}sheetData")
        if rows is None:
            return
        number = max((int(row.get("r") or 0) for row in rows), default=0) or len(rows)
        for line in lines:
            number += 2
            row, cell = like(rows, "row"), like(rows, "c")
            row.set("r", str(number))
            cell.set("r", f"A{number}")
            _set_text(cell, line)
            row.append(cell)
            rows.append(row)

    def _text_of(self, cell: Element) -> str:
        value = cell.findtext("{*}v") or ""
        holder: Element | None
        if cell.get("t") == "s" and value.isdecimal() and int(value) < len(self._shared):
            holder = self._shared[int(value)]
        elif cell.get("t") == "str":
            return value
        else:
            holder = cell.find("{*}is")
        texts = [] if holder is None else holder.findall("{*}t") + holder.findall("{*}r/{*}t")
        return "".join(text.text or "" for text in texts)


def _set_text(cell: Element, text: str) -> None:
    string, run = like(cell, "is"), like(cell, "t")
    run.text = text
    string.append(run)
    del cell[:]
    cell.append(string)
    cell.set("t", "inlineStr")
