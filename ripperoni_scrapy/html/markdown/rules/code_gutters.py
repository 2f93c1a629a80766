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
    """Return whether `numbers` is 1, 2, 3… for as many lines as the code has."""
    if not numbers.lstrip().startswith("1"):
        return False
    count = code.strip("\n").count("\n") + 1
    return count > 1 and "".join(numbers.split()) == "".join(map(str, range(1, count + 1)))


def remove_inner_numbers(block: Element) -> None:
    """Remove line numbers that have no known class: those that cannot be selected, or that count the lines."""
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
    """Remove the elements that count up at the start of every line, with only a margin before the code."""
    numbers: list[Element] = []
    for span in block.select("span:first-child:not(:only-child, :has(*)), span:is(pre > *, code > *):not(:has(*))"):
        if span.text.strip() == str(len(numbers) + 1) and not _follows_text(span):
            numbers.append(span)
    lines = block.text.strip("\n").count("\n") + 1
    # Where there are no newlines, each line is an element.
    is_one_per_element = lines == 1 and len(set(map(parent_of, numbers))) == len(numbers)
    is_one_per_line = len(numbers) == lines or is_one_per_element
    touches_code = any(span.next_sibling and span.next_sibling.text[:1].isalpha() for span in numbers)
    if len(numbers) > 1 and is_one_per_line and touches_code:
        for span in numbers:
            span.extract()


def _follows_text(span: Element) -> bool:
    before = span.previous_sibling
    return before is not None and not before.text.endswith("\n")


def _are_side_by_side(left: Element, right: Element) -> bool:
    return any(next_element(side) in (right, right.parent) for side in (left, left.parent) if side)


def _is_beside_code(gutter: Element) -> bool:
    if gutter.closest("pre"):
        return True
    parent = parent_of(gutter)
    return parent is not None and parent.select_one("pre") is not None


def _unwrap_numbered(table: Element) -> None:
    """Replace a table that only sets line numbers beside a code block with that block."""
    caption = table.select_one("th.filename")
    cells = table.select("td, th:not(.filename)")
    if len(cells) not in (1, 2):
        return
    first_cell = cells[0]
    code_cell = cells[-1]
    block = code_cell.select_one("pre")
    if not block:
        return
    numbers = first_cell.text.split() if len(cells) == 2 else []
    line_count = block.text.strip("\n").count("\n") + 1
    is_gutter = len(numbers) in (0, line_count) and all(map(str.isdigit, numbers))
    if is_gutter and first_cell.tag == "td" and not first_cell.select_one("img"):
        if caption:
            table.insert_before(bold_line(words_of(caption)))
        table.replace_with(Element("div", {"class": table.attr("class") or ""}, list(code_cell.children)))
