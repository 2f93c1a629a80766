"""Spell emphasis marks as delimiters that CommonMark will read back as emphasis.

Whether `*` or `_` opens or closes depends on the characters on both sides. Where no spelling works, punctuation
moves out of the emphasis, and as a last resort the emphasis goes. The text itself never changes.
"""

import re
import unicodedata
from dataclasses import dataclass

from ripperoni_scrapy.html.markdown.marks import CELL_BREAK, EMPHASIS, SYMBOL

_DELIMITERS = {"strong": "**", "em": "_", "del": "~~"}
_NESTING_ORDER = ("del", "strong", "em")  # outermost first
_MARKS = "".join(opener + closer for opener, closer in EMPHASIS.values())
_CLOSERS = "".join(closer for _, closer in EMPHASIS.values())
_STYLE_OF = {mark: style for style, marks in EMPHASIS.items() for mark in marks}
# A mark between a space and a word can always be spelled as it is. These patterns find the other marks.
# Each mark has a pattern of its own, because a search for one character is quick.
_AMBIGUOUS_MARKS = [
    re.compile(pattern)
    for opener, closer in EMPHASIS.values()
    for pattern in (
        rf"{opener}(?:(?<=[^\s(\[{SYMBOL}].)|[\s{_MARKS}{CELL_BREAK}])",
        rf"{closer}(?:(?<=[\s{CELL_BREAK}].)|[^\s.,;:?)\]])",
    )
]
# An atom is one character, except that an escape and the "![" of an image each count as one.
_ATOM = re.compile(r"\\.|!\[|.")
_LINE_PREFIX = re.compile(r"[ >\d.)*-]*")
_SYNTAX = frozenset(("`", "[", "]", "![", ")"))  # unescaped, these belong to code, links and images
_BLOCK_SYNTAX = frozenset("#>+-=|:.)")  # at the start of a line, or after its number, these may open a block


@dataclass
class _Span:
    """A span is the range of a line's atoms that has one style. `end` is exclusive."""

    style: str
    start: int
    end: int
    delimiter: str = ""


def spell_emphasis(markdown: str) -> str:
    """Replace the emphasis marks with delimiters. Only lines with an ambiguous mark are parsed."""
    starts = {
        markdown.rfind("\n", 0, match.start()) + 1
        for pattern in _AMBIGUOUS_MARKS
        for match in pattern.finditer(markdown)
    }
    pieces = []
    end = 0
    for start in sorted(starts):
        pieces.append(markdown[end:start])
        end = markdown.find("\n", start)
        if end == -1:
            end = len(markdown)
        pieces.append(_spell_line(markdown[start:end]))
    markdown = "".join(pieces) + markdown[end:]
    for mark, style in _STYLE_OF.items():
        markdown = markdown.replace(mark, _DELIMITERS[style])
    return markdown


def _spell_line(line: str) -> str:
    atoms, spans = _parse(line)
    first_mark = spans[0].start if spans else 0
    for span in spans:
        _shrink(span, atoms)
    spans = _spellable([span for span in spans if span.start < span.end], atoms)
    # Each list has an entry for the position before each atom, and one for the end of the line.
    closing = [""] * (len(atoms) + 1)
    opening = closing.copy()
    for span in spans:
        opening[span.start] += span.delimiter
        closing[span.end] = span.delimiter + closing[span.end]
    delimiters = [closers + openers for closers, openers in zip(closing, opening, strict=True)]
    _escape_exposed(atoms, delimiters, first_mark)
    return "".join(delimiter + atom for delimiter, atom in zip(delimiters, [*atoms, ""], strict=True))


def _escape_exposed(atoms: list[str], delimiters: list[str], first_mark: int) -> None:
    """Escape the characters that turn into syntax once the marks that the serializer saw beside them are gone."""
    exposed = [
        index - 1
        for index, atom in enumerate(atoms)
        if atom == "[" and not delimiters[index] and _at(atoms, index - 1) == "!"
    ]
    if _LINE_PREFIX.fullmatch("".join(atoms[:first_mark])):
        index = next((index for index in range(first_mark, len(atoms)) if not atoms[index].isdigit()), first_mark)
        if not any(delimiters[: index + 1]) and _at(atoms, index) in _BLOCK_SYNTAX:
            exposed.append(index)
    if atoms[-1:] == ["#"] and not delimiters[-1]:
        exposed.append(len(atoms) - 1)
    for index in set(exposed):
        atoms[index] = "\\" + atoms[index]


def _parse(line: str) -> tuple[list[str], list[_Span]]:
    """Return the line's atoms, without the marks, and its spans. Touching spans of one style are joined."""
    atoms: list[str] = []
    spans: list[_Span] = []
    latest: dict[str, _Span] = {}
    for atom in _ATOM.findall(line):
        if atom not in _STYLE_OF:
            atoms.append(atom)
            continue
        style = _STYLE_OF[atom]
        span = latest.get(style)
        if atom in _CLOSERS:
            if span:
                span.end = len(atoms)
        elif not span or span.end != len(atoms):
            latest[style] = _Span(style, len(atoms), -1)
            spans.append(latest[style])
    return atoms, spans


def _shrink(span: _Span, atoms: list[str]) -> None:
    """Leave out spaces at the edges, and punctuation at an edge that touches a word."""
    while span.start < span.end and _must_move(atoms[span.start], _at(atoms, span.start - 1)):
        span.start += 1
    while span.start < span.end and _must_move(
        atoms[span.end - 1], _at(atoms, span.end), closes_link=_ends_link(atoms, span)
    ):
        span.end -= 1


def _must_move(inside: str, outside: str, *, closes_link: bool = True) -> bool:
    """Return whether the atom just inside a span's edge has to move out, given the atom just outside."""
    if inside.isspace() or inside == CELL_BREAK:
        return True
    if not _is_word(outside):
        return False
    if inside == ")":
        return not closes_link
    return _is_movable(inside)


def _ends_link(atoms: list[str], span: _Span) -> bool:
    opening = next((index for index in range(span.end - 1, span.start, -1) if atoms[index] == "("), span.start)
    return opening > span.start and atoms[opening - 1] == "]"


def _spellable(spans: list[_Span], atoms: list[str]) -> list[_Span]:
    """Return the spans that can be written, outermost first, each with its delimiter."""
    spans.sort(key=lambda span: (span.start, -span.end, _NESTING_ORDER.index(span.style)))
    kept: list[_Span] = []
    enclosing: list[_Span] = []
    by_edge: dict[int, list[_Span]] = {}
    for span in spans:
        enclosing = [outer for outer in enclosing if outer.end > span.start]
        if any(outer.end < span.end for outer in enclosing):
            continue
        follows_word = _is_word(_at(atoms, span.start - 1))
        if follows_word and _is_punctuation(atoms[span.start]):
            continue
        precedes_word = _is_word(_at(atoms, span.end))
        if precedes_word and _is_punctuation(atoms[span.end - 1]):
            continue
        in_word = follows_word or precedes_word
        span.delimiter = "*" if span.style == "em" and in_word else _DELIMITERS[span.style]
        touching = [(other, edge) for edge in (span.end, span.start) for other in by_edge.get(edge, ())]
        # The span that ends where this one starts is checked last, because that check may respell it.
        touching.sort(key=lambda found: found[0].end == span.start)
        if all(_may_touch(other, span, atoms, edge) for other, edge in touching):
            kept.append(span)
            enclosing.append(span)
            for edge in (span.start, span.end):
                by_edge.setdefault(edge, []).append(span)
    return kept


def _may_touch(first: _Span, second: _Span, atoms: list[str], edge: int) -> bool:
    """Return whether two spans can have their delimiters side by side at `edge`.

    Where it helps, this changes the delimiter of one of them from "*" to "_".
    """
    pair = {first.delimiter, second.delimiter}
    if first.end == second.start:
        if pair == {"**", "*"} and second.style == "em" and not _is_word(_at(atoms, second.end)):
            second.delimiter = "_"
            return True
        if pair == {"**", "*"} and first.style == "em" and not _is_word(_at(atoms, first.start - 1)):
            first.delimiter = "_"
            return True
        return pair == {"**", "_"}
    if pair == {"**", "*"}:
        return (first.start, first.end) == (second.start, second.end)
    outside = edge - 1 if edge == second.start else edge
    return not _is_word(_at(atoms, outside))


def _at(atoms: list[str], index: int) -> str:
    """Return the atom at `index`, or a space beyond either end of the line."""
    return atoms[index] if 0 <= index < len(atoms) else " "


def _is_punctuation(atom: str) -> bool:
    """Return whether the atom is punctuation.

    Symbols count, as in CommonMark 0.31, and so do marks (category Cn), which all stand for punctuation.
    """
    category = unicodedata.category(atom[0])
    return category[0] in "PS" or category == "Cn"


def _is_movable(atom: str) -> bool:
    return atom not in _SYNTAX and unicodedata.category(atom[0])[0] in "PS"


def _is_word(atom: str) -> bool:
    """Return whether the atom is part of a word. Symbols outside ASCII count, as in CommonMark before 0.31."""
    if atom.isspace():
        return False
    if not _is_punctuation(atom):
        return True
    return unicodedata.category(atom[0]).startswith("S") and atom > "\x7f"
