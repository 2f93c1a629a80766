"""Line numbers and a notebook's prompts are not part of the code."""

import re
from itertools import pairwise

from turbohtml import Element

from ripperoni_scrapy.html.elements import child_elements, next_element, parent_of, words_of
from ripperoni_scrapy.html.markdown.rules.panels import bold_line
from ripperoni_scrapy.html.markdown.tree import Tree

_GUTTERS = (
    *("linenos", "lineno", "linenodiv", "lnt", "ln", "gutter", "rouge-gutter", "line-number", "linenumber"),
    *("line-numbers-rows", "line-numbers-wrapper", "blob-num", "hljs-ln-numbers", "crayon-nums", "code-line-number"),
    *("react-syntax-highlighter-line-number", "cm-gutters", "CodeMirror-linenumber", "line-num", "lineNumber"),
    *("pre-numbering", "line-no", "linenum", "linenr", "line-numbers", "ltx_tag_listingline", "ace_gutter"),
)
_PROMPTS = ("prompt", "input_prompt", "output_prompt", "jp-InputPrompt", "jp-OutputPrompt")
_CELL_COUNT = re.compile(r"\s*+(?:In|Out)?\s*+\[[\d\s*]*\]:?\s*")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_UNSELECTABLE = ":is(span, div, a):is([style*=user-select], [aria-hidden=true], [unselectable], [data-line-number])"


def normalize(tree: Tree) -> None:
    for prompt in tree.with_class(_PROMPTS, template="div{}"):
        if _CELL_COUNT.fullmatch(prompt.text):
            prompt.extract()
    for gutter in tree.with_class(_GUTTERS):
        if gutter.tag not in ("pre", "code") and _NUMBERS.fullmatch(gutter.text) and _is_beside_code(gutter):
            gutter.extract()
    for table in tree.select_by_tag("table:has(pre):not(pre *)"):
        _unwrap_numbered(table)
    for block, following in pairwise(tree.select_by_tag("pre")):
        is_gutter = _are_side_by_side(block, following) and counts_lines(block.text, following.text)
        if is_gutter and not block.select_one("[id]"):  # numbers with ids are the targets of links to lines
            block.extract()


def counts_lines(numbers: str, code: str) -> bool:
    """Whether `numbers` is 1, 2, 3… for as many lines as the code has."""
    if not numbers.lstrip().startswith("1"):
        return False
    count = code.strip("\n").count("\n") + 1
    return count > 1 and "".join(numbers.split()) == "".join(map(str, range(1, count + 1)))


def remove_inner_numbers(block: Element) -> None:
    """Numbers with no telling class: they cannot be selected, or they count the lines."""
    text = block.text
    if not (text.lstrip()[:1].isdigit() or text.rstrip()[-1:].isdigit()):
        return
    for part in block.select(_UNSELECTABLE):
        is_line = part.attr("data-line-number") not in (None, part.text.strip())
        if not is_line and part.text.strip() and _NUMBERS.fullmatch(part.text):
            part.extract()
    parts = child_elements(block)
    if len(parts) == 2:
        for numbers, code in (parts, parts[::-1]):
            if counts_lines(numbers.text, code.text):
                numbers.extract()
                return
    if text.lstrip().startswith("1"):
        _remove_leading_numbers(block)


def _remove_leading_numbers(block: Element) -> None:
    """An element that counts up at the start of every line, and that only a margin parts from the code."""
    numbers: list[Element] = []
    for span in block.select("span:first-child:not(:only-child, :has(*)), span:is(pre > *, code > *):not(:has(*))"):
        if span.text.strip() == str(len(numbers) + 1) and not _follows_text(span):
            numbers.append(span)
    lines = block.text.strip("\n").count("\n") + 1
    is_one_to_a_line = len(numbers) == lines or (lines == 1 and len(set(map(parent_of, numbers))) == len(numbers))
    touches_code = any(span.next_sibling and span.next_sibling.text[:1].isalpha() for span in numbers)
    if len(numbers) > 1 and is_one_to_a_line and touches_code:
        for span in numbers:
            span.extract()


def _follows_text(span: Element) -> bool:
    before = span.previous_sibling
    return before is not None and not before.text.endswith("\n")


def _are_side_by_side(left: Element, right: Element) -> bool:
    return any(next_element(side) in (right, right.parent) for side in (left, left.parent) if side)


def _is_beside_code(gutter: Element) -> bool:
    holder = parent_of(gutter)
    return bool(gutter.closest("pre") or (holder and holder.select_one("pre")))


def _unwrap_numbered(table: Element) -> None:
    """A table that only sets line numbers beside a block."""
    caption = table.select_one("th.filename")
    cells = table.select("td, th:not(.filename)")
    if not 0 < len(cells) <= 2 or not (block := cells[-1].select_one("pre")):
        return
    numbers = cells[0].text.split() if len(cells) == 2 else []
    is_gutter = len(numbers) in (0, len(block.text.strip("\n").split("\n"))) and all(map(str.isdigit, numbers))
    if is_gutter and cells[0].tag == "td" and not cells[0].select_one("img"):
        if caption:
            table.insert_before(bold_line(words_of(caption)))
        table.replace_with(Element("div", {"class": table.attr("class") or ""}, list(cells[-1].children)))
