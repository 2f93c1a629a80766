"""Spell emphasis marks as delimiters that CommonMark will read back as emphasis.

Whether `*` or `_` opens or closes depends on the characters on both sides. Where no spelling works, punctuation
moves out of the emphasis, and as a last resort the emphasis goes. The text itself never changes.
"""

import re
import unicodedata
from dataclasses import dataclass

from ripperoni_scrapy.html.markdown.marks import CELL_BREAK, EMPHASIS, SYMBOL

_DELIMITERS = {"strong": "**", "em": "_", "del": "~~"}
_MARKS = "".join(opener + closer for opener, closer in EMPHASIS.values())
_CLOSERS = _MARKS[1::2]
_STYLE_OF = {mark: style for style, marks in EMPHASIS.items() for mark in marks}
# A mark between a space and a word needs no thought. One pattern for each, as a search for one character is quick.
_AWKWARD = [
    re.compile(pattern)
    for opener, closer in EMPHASIS.values()
    for pattern in (
        rf"{opener}(?:(?<=[^\s(\[{SYMBOL}].)|[\s{_MARKS}{CELL_BREAK}])",
        rf"{closer}(?:(?<=[\s{CELL_BREAK}].)|[^\s.,;:?)\]])",
    )
]
_ATOM = re.compile(r"\\.|!\[|.")
_LINE_PREFIX = re.compile(r"[ >\d.)*-]*")
_SYNTAX = frozenset(("`", "[", "]", "![", ")"))  # unescaped, these belong to code, links and images


@dataclass
class _Span:
    style: str
    start: int
    end: int
    delimiter: str = ""


def spell_emphasis(markdown: str) -> str:
    starts = {
        markdown.rfind("\n", 0, match.start()) + 1 for pattern in _AWKWARD for match in pattern.finditer(markdown)
    }
    pieces, end = [], 0
    for start in sorted(starts):
        pieces.append(markdown[end:start])
        end = markdown.find("\n", start) % (len(markdown) + 1)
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
    closing, opening = [""] * (len(atoms) + 1), [""] * (len(atoms) + 1)
    for span in spans:
        opening[span.start] += span.delimiter
        closing[span.end] = span.delimiter + closing[span.end]
    delimiters = [closers + openers for closers, openers in zip(closing, opening, strict=True)]
    _escape_exposed(atoms, delimiters, first_mark)
    return "".join(delimiter + atom for delimiter, atom in zip(delimiters, [*atoms, ""], strict=True))


def _escape_exposed(atoms: list[str], delimiters: list[str], first_mark: int) -> None:
    """The serializer saw marks beside these characters. Without them, the characters would be syntax."""
    exposed = [
        index - 1
        for index, atom in enumerate(atoms)
        if atom == "[" and not delimiters[index] and _at(atoms, index - 1) == "!"
    ]
    if _LINE_PREFIX.fullmatch("".join(atoms[:first_mark])):
        index = next((index for index in range(first_mark, len(atoms)) if not atoms[index].isdigit()), first_mark)
        if not any(delimiters[: index + 1]) and _at(atoms, index) in tuple("#>+-=|:.)"):
            exposed.append(index)
    if atoms[-1:] == ["#"] and not delimiters[-1]:
        exposed.append(len(atoms) - 1)
    for index in set(exposed):
        atoms[index] = "\\" + atoms[index]


def _parse(line: str) -> tuple[list[str], list[_Span]]:
    """The line's characters, an escape counting as one, and its spans, with touching spans of one style joined."""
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
    if inside.isspace() or inside == CELL_BREAK:
        return True
    return _is_word(outside) and (_is_movable(inside) or (inside == ")" and not closes_link))


def _ends_link(atoms: list[str], span: _Span) -> bool:
    opening = next((index for index in range(span.end - 1, span.start, -1) if atoms[index] == "("), span.start)
    return opening > span.start and atoms[opening - 1] == "]"


def _spellable(spans: list[_Span], atoms: list[str]) -> list[_Span]:
    """The spans that can be written, outermost first, each with its delimiter."""
    spans.sort(key=lambda span: (span.start, -span.end, ("del", "strong", "em").index(span.style)))
    kept: list[_Span] = []
    around: list[_Span] = []
    edges: dict[int, list[_Span]] = {}
    for span in spans:
        around = [outer for outer in around if outer.end > span.start]
        if any(outer.end < span.end for outer in around):
            continue
        sides = ((atoms[span.start], _at(atoms, span.start - 1)), (atoms[span.end - 1], _at(atoms, span.end)))
        if any(_is_word(outside) and _is_punctuation(inside) for inside, outside in sides):
            continue
        in_word = any(_is_word(outside) for _, outside in sides)
        span.delimiter = "*" if span.style == "em" and in_word else _DELIMITERS[span.style]
        touching = [(other, edge) for edge in (span.end, span.start) for other in edges.get(edge, ())]
        touching.sort(key=lambda found: found[0].end == span.start)  # the last check may respell the neighbour
        if all(_may_touch(other, span, atoms, edge) for other, edge in touching):
            kept.append(span)
            around.append(span)
            for edge in (span.start, span.end):
                edges.setdefault(edge, []).append(span)
    return kept


def _may_touch(first: _Span, second: _Span, atoms: list[str], edge: int) -> bool:
    """Whether two spans can have their delimiters side by side at `edge`."""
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
    return not _is_word(_at(atoms, edge - 1 if edge == second.start else edge))


def _at(atoms: list[str], index: int) -> str:
    return atoms[index] if 0 <= index < len(atoms) else " "


def _is_punctuation(atom: str) -> bool:
    """Symbols count, as in CommonMark 0.31, and so do marks, which all stand for punctuation."""
    category = unicodedata.category(atom[0])
    return category[0] in "PS" or category == "Cn"


def _is_movable(atom: str) -> bool:
    return atom not in _SYNTAX and unicodedata.category(atom[0])[0] in "PS"


def _is_word(atom: str) -> bool:
    """Symbols outside ASCII count, as in CommonMark before 0.31."""
    return not atom.isspace() and (
        not _is_punctuation(atom) or (unicodedata.category(atom[0])[0] == "S" and atom > "\x7f")
    )
