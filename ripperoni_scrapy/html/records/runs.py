"""Find runs of like records by their stamps. Stamps that have the same place in their surroundings mark one run."""

from collections import Counter, defaultdict
from collections.abc import Set
from itertools import islice, takewhile
from typing import NamedTuple

from turbohtml import Element, Node

from ripperoni_scrapy.html.content.outline import size_of_text
from ripperoni_scrapy.html.elements import BLOCKS, classes_of, parent_of
from ripperoni_scrapy.html.records.shapes import kind_of, lineage_of, most_common
from ripperoni_scrapy.html.records.stamps import Stamp

_PLACE_DEPTH = 4
_MOST_LEVELS = 14
_SHARE_OF_TEXT = 0.6
"""A record holds at least this much of the text that lies around its stamp and around no other record's."""
_SHARE_OF_ONE_TAG = 0.75
_MOST_GROWTH = 1.6
_LONGEST_HEADER = 150
_LONGEST_PROFILE = 400
_MOST_ROWS = 40


class Record(NamedTuple):
    element: Element
    stamps: list[Stamp]
    rows: tuple[Node, ...] = ()
    """These siblings belong to it too, where a header and its text have no box in common."""


def runs_of(stamps: list[Stamp]) -> list[list[Record]]:
    """Return each run of two records or more. A record may hold later ones, as replies."""
    by_place: defaultdict[object, list[Stamp]] = defaultdict(list)
    for stamp in stamps:
        lineage = list(islice(lineage_of(stamp.element), _PLACE_DEPTH))
        by_place[kind_of(lineage[0]), *(holder.tag for holder in lineage[1:])].append(stamp)
    runs = (_records_around(group) for group in by_place.values() if len(group) > 1)
    return [run for run in runs if len(run) > 1]


def timelines_of(stamps: list[Stamp]) -> list[list[Record]]:
    """Return each set of like siblings that hold one stamp apiece, less those that are only a line, as an event is.

    This finds the posts among a tracker's events, where the stamps' places tell little. There may be only one.
    """
    stamps_held = Counter(holder for stamp in stamps for holder in lineage_of(stamp.element))
    timelines: defaultdict[object, list[Record]] = defaultdict(list)
    for stamp in stamps:
        own = [holder for holder in islice(lineage_of(stamp.element), _MOST_LEVELS) if stamps_held[holder] == 1]
        if own and _is_more_than_a_line(own):
            timelines[parent_of(own[-1]), kind_of(own[-1])].append(Record(own[-1], [stamp]))
    return list(timelines.values()) if len(stamps) > 1 else []


def _is_more_than_a_line(lineage: list[Element]) -> bool:
    line = next((holder for holder in lineage if holder.tag in BLOCKS), lineage[-1])
    return size_of_text(lineage[-1].text) > size_of_text(line.text)


def _records_around(stamps: list[Stamp]) -> list[Record]:
    levels = _levels_above(stamps)
    while len(levels) > 1 and not _are_alike(levels[-1].keys()):  # these are sections of the page
        levels.pop()
    sizes = [_size_of(level.keys()) for level in levels]
    number = next(number for number, size in enumerate(sizes) if size >= _SHARE_OF_TEXT * sizes[-1])
    records = _widened([Record(element, own) for element, own in levels[number].items()])
    if _size_of({record.element for record in records}) < _LONGEST_HEADER * len(records):
        return _with_rows(records)
    return records


def _widened(records: list[Record]) -> list[Record]:
    """Take in the author's column, which lies further out and adds little."""
    for _ in range(_MOST_LEVELS):
        parents = Counter(parent_of(record.element) for record in records)
        tag, _ = most_common(parent.tag if parent else "" for parent in parents)
        wider = []
        for record in records:
            parent = parent_of(record.element)
            if parent and parent.tag == tag and parents[parent] == 1 and _adds_little(parent, record.element):
                wider.append(record._replace(element=parent))
        if len(wider) < max(2, _SHARE_OF_ONE_TAG * len(records)):
            break
        by_stamp = {record.stamps[0]: record for record in wider}
        records = [by_stamp.get(record.stamps[0], record) for record in records]
    return records


def _adds_little(parent: Element, element: Element) -> bool:
    return size_of_text(parent.text) < _MOST_GROWTH * size_of_text(element.text) + _LONGEST_PROFILE


def _levels_above(stamps: list[Stamp]) -> list[dict[Element, list[Stamp]]]:
    """Return the stamps' holders, level by level, for as long as they stay apart. A post may have two stamps."""
    levels = [{stamp.element: [stamp] for stamp in stamps}]
    while len(levels) < _MOST_LEVELS:
        level: defaultdict[Element, list[Stamp]] = defaultdict(list)
        for element, own in levels[-1].items():
            parent = parent_of(element)
            if parent is None or parent.tag == "body":
                return levels
            level[parent] += own
        _, alike = most_common(element.tag for element in level)
        if len(level) < 2 or 2 * len(level) < len(stamps) or alike < _SHARE_OF_ONE_TAG * len(level):
            break
        levels.append(level)
    return levels


def _are_alike(elements: Set[Element]) -> bool:
    """Return whether most of the elements share a class, or have none and stand side by side."""
    names = Counter(name for element in elements for name in set(classes_of(element)) or {""})
    name, count = names.most_common(1)[0]
    if count < max(2, len(elements) / 2):
        return False
    return bool(name) or all(elements.isdisjoint(element.ancestors) for element in elements) or len(elements) > 3


def _size_of(level: Set[Element]) -> int:
    outermost = (element for element in level if level.isdisjoint(element.ancestors))
    return sum(size_of_text(element.text) for element in outermost)


def _with_rows(records: list[Record]) -> list[Record]:
    """Give each record the siblings between it and the next, if those have more text than the records themselves."""
    holders = {holder for record in records for holder in lineage_of(record.element)}
    rows = []
    for record in records:
        following = takewhile(lambda node: node not in holders, record.element.next_siblings)
        rows.append([node for node in islice(following, _MOST_ROWS) if node.text.strip()])
    rows[-1] = rows[-1][: max(map(len, rows[:-1]))]  # the rest of the page follows the last
    with_rows = sum(map(bool, rows))
    if 2 * with_rows <= len(records):
        return records
    return [record._replace(rows=tuple(own)) for record, own in zip(records, rows, strict=True)]
