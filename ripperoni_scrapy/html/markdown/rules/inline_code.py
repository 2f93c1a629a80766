"""Inline code holds only text. A link inside it moves outside."""

import re

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import inline_neighbour, parent_of
from ripperoni_scrapy.html.markdown.marks import verbatim
from ripperoni_scrapy.html.markdown.tree import Tree

# Python's HTML parser, which MkDocs runs over Markdown source, raises on this even in code. As text it gets escaped.
_MARKED_SECTION = re.compile(r"<!\[(?!CDATA|if|endif)")
_WRAPPING = re.compile(r"(?<![ \t])[ \t]*\n[ \t\n]*")

type Runs = dict[Element, list[str]]
"""This maps the last of several code elements that touch to the texts of them all."""


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(("kbd", "samp", "tt"))):
        # Keys pressed together are written <kbd><kbd>Ctrl</kbd>+<kbd>C</kbd></kbd>.
        element.tag = "span" if element.select_one("kbd") else "code"
    runs: Runs = {}
    for code in tree.select("code:not(pre > *, code *)"):
        if len(code) > 1:
            code.normalize()
        if len(code) == 1 and type(code[0]) is Text:
            _trim_and_join(code, runs)
        elif code.select_one("pre, table"):
            code.strip_tags("code:not(pre > *)").unwrap()
        else:
            for piece in _split_at_links(code):
                _trim_and_join(piece, runs)
    for code, texts in runs.items():
        code.text = "".join(texts)


def _split_at_links(code: Element) -> list[Element]:
    """Replace code with a piece for each link and each text between links, and return the pieces."""
    for inner in code.select("br, div, p, li"):
        inner.insert_before(Text(" "))
    code.strip_tags(":not(a)").normalize()
    pieces: list[Element] = []
    replacements: list[Node] = []
    for child in code.children:
        if type(child) is not Text and type(child) is not Element:
            continue
        piece = Element("code", None, [Text(child.text)])
        pieces.append(piece)
        if type(child) is Element:
            replacements.append(Element("a", child.attrs.copy(), [piece]))
        else:
            replacements.append(piece)
    code.replace_with(*replacements, Text(""))
    return pieces


def _trim_and_join(code: Element, runs: Runs) -> None:
    """Move spaces at the edges outside, and join code that touches other code, whose backticks would run together."""
    text = code.text
    if "\n" in text:
        code.text = text = _WRAPPING.sub(" ", text)
    trimmed = text.strip()
    if not trimmed:
        code.replace_with(Text(" " if text else ""))
        return
    if trimmed != text:
        code.insert_before(Text(" " if text[0].isspace() else ""))
        code.insert_after(Text(" " if text[-1].isspace() else ""))
        code.text = text = trimmed
    if "<![" in text and _MARKED_SECTION.search(text):
        code.replace_with(Text(text))
        return
    before = code.previous_sibling
    if type(before) is not Text or not before.data:
        before = inline_neighbour(code)
    if type(before) is Text:
        if before.data[-1] == "`":
            before.data = before.data[:-1] + verbatim("\\`").data
    elif type(before) is Element and before.tag == "code" and before.closest("a") is code.closest("a"):
        runs[code] = runs.pop(before, [before.text])
        runs[code].append(text)
        _remove_with_wrappers(before, keeping=code)


def _remove_with_wrappers(code: Element, keeping: Element) -> None:
    """Remove code and the emphasis that this leaves empty, except for the ancestors of `keeping`."""
    wrapper = parent_of(code)
    code.extract()
    while wrapper and wrapper.tag in ("strong", "em", "del") and wrapper not in keeping.ancestors:
        if wrapper.text or wrapper.select_one("img"):
            break
        emptied = wrapper
        wrapper = parent_of(emptied)
        emptied.extract()
