"""Generic elements that say what they stand for become that element."""

import re

from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.html.markdown.tree import Tree

_TAG_OF = {
    "paragraph": "p",
    "list": "ul",
    "listitem": "li",
    "blockquote": "blockquote",
    "code": "code",
    "strong": "strong",
    "emphasis": "em",
    "term": "dt",
    "definition": "dd",
}
_BLOCK_STYLE = re.compile(r"display\s*:\s*block")


def normalize(tree: Tree) -> None:
    for heading in tree.with_role(("heading",)):
        level = heading.attr("aria-level") or "2"
        if heading.tag not in HEADINGS and level in tuple("123456"):
            heading.tag = f"h{level}"
    for title in tree.with_class(("headertitle",), template="{} > div.title"):  # Doxygen
        title.tag = "h1"
    for element in tree.with_role(_TAG_OF):
        if element.tag in ("div", "span"):
            element.tag = _TAG_OF.get(element.attr("role") or "", element.tag)
    for span in tree.select_by_tag("span:is([data-as], [style*=block])"):
        is_block = span.attr("data-as") in ("p", "div") or _BLOCK_STYLE.search(span.attr("style") or "")
        if is_block and not span.closest("a, sup"):
            span.tag = "div"
