"""An API's signature becomes one line of code, and an index of members one line for each."""

import re

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, child_elements, words_of
from ripperoni_scrapy.html.markdown.tree import Tree

_SIGNATURES = (
    *("memproto", "member-signature", "type-signature", "memberSignature", "module-signature", "package-signature"),
    *("tsd-signature", "funcprototype-table", "api-signature", "method-signature", "function-signature"),
)
_INLINE_CODE = ("code", "inline-code", "inlinecode", "code-inline")
_PADDING = re.compile(r"(?<=\() | (?=[,)])|(?<=\w) (?=\()")


def normalize(tree: Tree) -> None:
    for holder in tree.with_class(_SIGNATURES, template=":is(div, p, li, table){}:not(pre *)"):
        if not holder.select_one(f"pre, {HEADING_SELECTOR}"):
            is_laid_out = holder.select_one("td") is not None
            signature = text_of_signature(holder)
            if is_laid_out:
                signature = _PADDING.sub("", signature)
            if holder.tag != "li":
                holder.tag = "p"
            holder.clear()
            holder.append(Element("code", None, [Text(signature)]))
    for table in tree.with_class(("memberdecls",), template="table{}"):
        _list_members(table)
    for span in tree.with_class(_INLINE_CODE, template="span{}:not(pre *, :has(div, p, br))"):
        span.tag = "code"


def text_of_signature(holder: Element) -> str:
    """Return a signature as one line. This adds spaces around the blocks and labels in `holder`."""
    for part in holder.select("br, div, td, .mlabel"):
        part.insert_before(Text(" "))
        part.insert_after(Text(" "))
    return words_of(holder)


def _list_members(table: Element) -> None:
    """Turn each row into a line, as Doxygen sets a member's type, name and summary in separate cells and rows."""
    for row in table.select(":scope > tbody > tr"):
        for cell in child_elements(row):
            cell.tag = "span"
            cell.append(Text(" "))
        for node in row.descendants:
            if type(node) is Text and "\xa0" in node.data:
                node.data = node.data.replace("\xa0", " ")
        row.tag = "div"
    table.strip_tags(":scope > tbody").tag = "div"
