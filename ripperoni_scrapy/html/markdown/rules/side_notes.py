"""A note that stands in the middle of its sentence, for a style sheet to move, becomes a linked footnote."""

import re
from itertools import islice

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import inline_neighbour, words_of
from ripperoni_scrapy.html.markdown.rules.footnotes import find_notes
from ripperoni_scrapy.html.markdown.tree import Tree

_NOTES = (
    *("sidenote", "side-note", "marginnote", "margin-note", "footnote", "inline-footnote", "footnote-inline"),
    *("ltx_note", "modern-footnotes-footnote__note", "sidenote-content", "sidenote__content"),
)
_MARKERS = (
    ".ltx_note_mark, .ltx_tag_note, .ltx_note_type, .sidenote-number, .margin-toggle, .modern-footnotes-footnote,"
    " .sidenote-toggle, .sidenote-label, label, input"
)
_NUMBER = re.compile(r"[\s\[(]*+[\d*†‡]{0,3}[\s\]).:]*")
_FEWEST_LETTERS = 4
_SIBLINGS_SEARCHED = 4
_LONGEST_OUTER_MARKER = 4
_LONGEST_INNER_MARKER = len("footnotetext:")


def normalize(tree: Tree) -> None:
    notes = tree.with_class(_NOTES, template=":is(span, small){}:not(pre *, code *)")
    notes += tree.select_by_tag("span[data-type=footnote]")
    if not notes:
        return
    linked = find_notes(tree)
    listed = {_letters_of(note) for _, note in linked}
    handled = {element for pair in linked for element in pair}
    for number, note in enumerate(notes, 1):
        if not handled.isdisjoint((note, *note.ancestors)) or not _interrupts_text(note):
            continue
        handled.add(note)
        if _letters_of(note) in listed:  # a copy for wide screens
            note.extract()
            continue
        _remove_markers(note)
        name = f"side-note:{number}"
        note.replace_with(Element("sup", None, [Element("a", {"href": f"#{name}"}, [Text(str(number))])]))
        tree.root.append(Element("div", {"id": name}, list(note.children)))


def _letters_of(note: Element) -> str:
    return "".join(filter(str.isalpha, note.text))


def _interrupts_text(note: Element) -> bool:
    """Return whether this is a note of some words in the middle of a line.

    Some sites give the same classes to a note's number, and to the entries of a list of notes.
    """
    return len(_letters_of(note)) >= _FEWEST_LETTERS and inline_neighbour(note, skip_space=True) is not None


def _remove_markers(note: Element) -> None:
    """Remove the numbers and toggles just before the note and at its start."""
    for node in list(islice(note.previous_siblings, _SIBLINGS_SEARCHED)):
        if type(node) is Element and _is_outer_marker(node):
            node.extract()
        elif type(node) is Element or node.text.strip():
            break
    for marker in note.select(_MARKERS):
        if len(words_of(marker)) <= _LONGEST_INNER_MARKER:
            marker.extract()
    first = note.select_one("sup")
    if first and _is_number(first) and note.text.lstrip().startswith(first.text.strip()):
        first.extract()


def _is_outer_marker(element: Element) -> bool:
    if len(words_of(element)) > _LONGEST_OUTER_MARKER:
        return False
    return element.matches(_MARKERS) or _is_number(element)


def _is_number(element: Element) -> bool:
    return element.tag == "sup" and not element.select_one("a[href]") and bool(_NUMBER.fullmatch(element.text))
