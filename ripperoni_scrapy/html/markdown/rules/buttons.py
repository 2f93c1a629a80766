"""A button whose text says something keeps it. One that only names an action is noise."""

import re
from collections import Counter

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree

_ENDPOINT = re.compile(r"(get|post|put|patch|del(?:ete)?|head|options) ?(/\S*)", re.IGNORECASE)
_SHORTEST_SENTENCE = 20


def normalize(tree: Tree) -> None:
    buttons = tree.select_by_tag("button:not(pre *)")
    texts = [words_of(button) for button in buttons]
    repeats = Counter(texts)
    for button, text in zip(buttons, texts, strict=True):
        if not text:
            continue
        if endpoint := _ENDPOINT.fullmatch(text):
            button.replace_with(Element("code", None, [Text(f"{endpoint[1].upper()} {endpoint[2]}")]))
        elif button.attr("role") == "tab":  # its panel was not found
            button.tag = "p"
        elif button.select_one("code") or (repeats[text] == 1 and _is_part_of_a_text(button, text)):
            button.tag = "span"


def _is_part_of_a_text(button: Element, text: str) -> bool:
    """Return whether the button is the first cell of a row, or words in the middle of a sentence."""
    cell = button.closest("td:first-child")
    if cell and words_of(cell).startswith(text):
        return True
    parent = parent_of(button)
    if parent is None or parent.tag not in ("p", "li") or len(parent.text) < len(text) + _SHORTEST_SENTENCE:
        return False
    before, after = button.previous_sibling, button.next_sibling
    return all(type(node) is Text and node.data.strip() for node in (before, after))
