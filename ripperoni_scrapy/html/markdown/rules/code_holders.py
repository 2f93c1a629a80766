"""Code that a page holds in divs, tables or a bare <code> gets a <pre>."""

import re
from itertools import takewhile
from textwrap import dedent

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, child_elements, inline_neighbour, parent_of
from ripperoni_scrapy.html.markdown.rules.styles import KEEPS_LINES, MONOSPACE
from ripperoni_scrapy.html.markdown.tree import Tree

EDITOR_LINES = (
    *("code-line", "codeline", "token-line", "cm-line", "ec-line", "view-line", "ace_line", "ql-code-block"),
    "ltx_listingline",
)
_CODE_CELLS = ("blob-code", "hljs-ln-code", "crayon-code")
_DIAGRAMS = ("mermaid", "plantuml")
_ALWAYS_CODE = ("hljs", "w3-code", "programlisting", "ltx_listing", "notion-code-block", "codecolorer")
# These classes mean code only if the element has several lines.
_NAMED_CODE = (
    *("code", "codeblock", "code-block", "code_block", "codeBlock", "codebox", "code-snippet", "sourceCode"),
    *("source-code", "terminal", "console"),
)
# The vaguer names also need a highlighter's line elements, or a monospace font.
_OFTEN_CODE = (*_NAMED_CODE, "fragment", "highlight")
_DECLARED = (
    "div:is([data-slate-type=pre], [data-slate-type=code-block], [data-code-language], [data-language],"
    " [class^=language-], [style*=font-family i])"
)
_LINES = "div.line, [class*=code-line], [data-line], [data-slate-type=code-line]"
_PROSE = f"pre, {HEADING_SELECTOR}, table, img, blockquote, ul, p, form"
_NO_BLOCK_HERE = f"pre, td, th, dt, a, summary, {HEADING_SELECTOR}"
_SOURCE_INDENT = re.compile(r"\n[ \t\n]*")


def normalize(tree: Tree) -> None:
    for element in list(tree.root.iter_elements(("xmp", "listing", "plaintext"))):
        element.tag = "pre"
    _convert_tables(tree)
    for diagram in tree.with_class(_DIAGRAMS, template=":is(div, pre, code){}"):
        _convert_diagram(diagram)
    _convert_divs(tree)
    for code in list(tree.root.iter_elements("code")):
        has_break = len(code) > 1 and code.select_one("br") is not None
        has_lines = has_break or "\n" in code.text
        if len(code) > 1 and code.select_one("li") and not code.closest(_NO_BLOCK_HERE):
            _indent_nested_lists(code)
        elif has_lines and _is_block(code):
            _make_block(code)


def _indent_nested_lists(code: Element) -> None:
    """Make a block of data that a viewer shows as lists, so that its parts can be folded."""
    for nested in code.select("ul, ol"):
        holders = takewhile(lambda holder: holder != code, nested.ancestors)
        depth = sum(type(holder) is Element and holder.tag == "li" for holder in holders)
        for item in child_elements(nested):
            item.insert(0, Text("\n" + "  " * (depth + 1)))
        nested.append(Text("\n" + "  " * depth))
    code.text = code.text
    if code.text.startswith(("{", "[")):
        code.attrs["class"] = "language-json"
    code.wrap(Element("pre"))


def _convert_tables(tree: Tree) -> None:
    cells = tree.with_class(_CODE_CELLS, template="td{}")
    cells += tree.with_class(("syntaxhighlighter",), template="{} td.code")
    for cell in cells:
        table = cell.closest("table")
        if table and not table.closest("pre"):
            table.wrap(Element("pre"))


def _convert_diagram(diagram: Element) -> None:
    """Make a diagram's source a code block in the diagram's language."""
    if diagram.select_one(_PROSE) or not diagram.text.strip():
        return
    diagram.attrs["data-language"] = next(name for name in _DIAGRAMS if diagram.has_class(name))
    if diagram.closest("pre"):
        return
    diagram.tag = "pre"
    # Where newlines make the lines, a <br> is part of a label's syntax.
    spelling = "<br>" if "\n" in diagram.text.strip() else "\n"
    for line_break in diagram.select("br"):
        line_break.replace_with(Text(spelling))
    diagram.text = dedent(diagram.text).strip()


def _convert_divs(tree: Tree) -> None:
    for editor in tree.with_class(("CodeMirror-code",)):
        editor.tag = "pre"
    parents = dict.fromkeys(map(parent_of, tree.with_class(EDITOR_LINES, template="div{}:not(pre *)")))
    for holder in (*parents, *tree.with_class(_ALWAYS_CODE, template="div{}")):
        if holder and holder.tag in ("div", "code") and _can_become_block(holder):
            _make_block(holder)
    # The innermost goes first, which leaves a wrapper's toolbar outside the block.
    for holder in reversed(tree.select(_DECLARED) + tree.with_class(_OFTEN_CODE, template="div{}")):
        if _holds_code(holder):
            _make_block(holder)


def _can_become_block(holder: Element) -> bool:
    return not holder.closest("pre") and not holder.select_one(_PROSE)


def _holds_code(holder: Element) -> bool:
    style = holder.attr("style") or ""
    is_monospace = bool(MONOSPACE.search(style))
    is_named = holder.matches("[data-slate-type], [data-code-language]") or any(map(holder.has_class, _NAMED_CODE))
    if holder.select_one(_LINES):
        return _can_become_block(holder)
    if not is_monospace and not is_named:
        return False
    if not _can_become_block(holder):
        return False
    is_bare = holder.select_one("div, a, code") is None
    shows_newlines = is_named or KEEPS_LINES.search(style)
    if is_bare and shows_newlines and "\n" in holder.text.strip():
        return True
    if is_monospace or is_bare:
        return holder.select_one("br, div + div") is not None
    return False


def _make_block(holder: Element) -> None:
    _drop_source_layout(holder)
    if holder.tag == "code":
        holder.wrap(Element("pre"))
    else:
        holder.tag = "pre"


def _drop_source_layout(holder: Element) -> None:
    """Remove the newlines that only lay out the HTML, where elements make the lines."""
    has_breaks = holder.select_one("br") is not None and not KEEPS_LINES.search(holder.attr("style") or "")
    for node in [node for node in holder.descendants if type(node) is Text and "\n" in node.data]:
        beside = (node.previous_sibling, node.next_sibling)
        if node.data.isspace() and any(type(other) is Element and other.tag == "div" for other in beside):
            node.data = ""
        elif has_breaks:
            lines = _SOURCE_INDENT.split(node.data)
            node.data = " ".join(filter(None, lines))


def _is_block(code: Element) -> bool:
    """Return whether a <code> outside any <pre> is a block rather than inline code."""
    if code.closest(_NO_BLOCK_HERE) or code.select_one("pre, table"):
        return False
    text = code.text
    has_breaks = code.select_one("br") is not None
    if not has_breaks and "\n" not in text.strip():
        return False
    if code.matches(":is([class*=language-], .hljs, [style*=pre]):not(p *)"):
        return True
    if inline_neighbour(code, skip_space=True) or inline_neighbour(code, after=True, skip_space=True):
        return text.startswith("\n") and text.rstrip(" \t").endswith("\n") and not code.closest("p, li")
    if code.select_one("a"):
        return False
    # One newline in a paragraph is more likely an editor's wrapping.
    return has_breaks or text.count("\n") > 1 or not code.closest("p, li")
