"""One <br> breaks a line, two end a paragraph, and any at the edge of a paragraph go."""

import re

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import inline_neighbour
from ripperoni_scrapy.html.markdown.marks import verbatim
from ripperoni_scrapy.html.markdown.tree import Tree

# Under a line of text, this would turn that line into a table's header.
_DELIMITER_ROW = re.compile(r"\s*[:|][-:|\s]*")


def normalize(tree: Tree) -> None:
    for line_break in tree.select_by_tag("br"):
        before = inline_neighbour(line_break, skip_space=True)
        after = inline_neighbour(line_break, after=True, skip_space=True)
        if before is None or after is None:
            line_break.extract()
        elif _is_break(after):
            line_break.tag = "div"
        elif type(after) is Text and _DELIMITER_ROW.fullmatch(after.data):
            row = after.data.lstrip()
            after.data = verbatim(f"\\{row[0]}").data + row[1:]


def _is_break(node: Node) -> bool:
    return type(node) is Element and node.tag == "br"
