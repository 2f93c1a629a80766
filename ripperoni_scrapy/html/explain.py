"""Show which blocks were kept and which dropped, in an inert view that has the page's text and none of its markup."""

import copy
import re
from html import escape
from itertools import groupby

from turbohtml import Element, Node

from ripperoni_scrapy.html.content import choose_content
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.document import Document
from ripperoni_scrapy.html.elements import HEADINGS, classes_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import printable

_LONGEST_EXCERPT = 400
_SIMPLE_NAME = re.compile(r"[A-Za-z_][\w-]*")
_TOP = """<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Kept and dropped blocks</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; color: #1a1a1a }
section { margin: .8rem 0; padding: .4rem .8rem; border-left: 5px solid }
section h2 { font-size: .8rem; margin: 0; text-transform: uppercase }
.kept { border-color: #1a7f37; background: #f0fbf3 }
.dropped { border-color: #b42318; background: #fdf3f2; color: #555 }
p { display: grid; grid-template-columns: 3fr 2fr; gap: 1rem; margin: .35rem 0; overflow-wrap: anywhere }
p code { font-size: .75rem; color: #555 }
.heading span { font-weight: bold }
</style>
<h1>Kept and dropped blocks</h1>
"""


def explain(page: Document) -> str:
    tree = Tree(copy.deepcopy(page.dom), page.url)
    choice, _ = choose_content(tree, page.style)
    outline = Outline(tree.root)
    dropped = set(choice.dropped)

    def is_kept(block: int) -> bool:
        nodes: list[Node] = outline.runs.get(block) or [outline.elements[block]]
        return dropped.isdisjoint(nodes[0].ancestors) and not dropped.issuperset(nodes)

    parts = [
        _TOP,
        f"<div>Chosen by <b>{escape(choice.method)}</b> with confidence {choice.confidence:.2f}. To overrule it, "
        "give a selector from the right to <code>--keep</code> or <code>--drop</code>, "
        "or to <code>RIPPERONI_KEEP</code> or <code>RIPPERONI_DROP</code>.</div>\n",
    ]
    for kept, blocks in groupby(outline.texts, is_kept):
        verdict = "kept" if kept else "dropped"
        parts += (
            f'<section class="{verdict}"><h2>{verdict}</h2>\n',
            *(_row(outline, block) for block in blocks),
            "</section>\n",
        )
    return "".join(parts)


def _row(outline: Outline, block: int) -> str:
    if block in outline.runs:
        element = outline.elements[outline.parents[block]]
        text = outline.texts[block]
    else:
        element = outline.elements[block]
        text = element.to_text()
    text = printable(" ".join(text.split()))
    excerpt = text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
    kind = ' class="heading"' if element.tag in HEADINGS else ""
    return f"<p{kind}><span>{escape(excerpt)}</span><code>{escape(_selector_of(element))}</code></p>\n"


def _selector_of(element: Element) -> str:
    """Return a selector for the element under its two nearest named ancestors."""
    above = (_name_of(ancestor) for ancestor in element.ancestors if type(ancestor) is Element)
    named = [name for name in above if not name.startswith(("body", "html")) and name not in ("div", "span")]
    return " ".join([*reversed(named[:2]), _name_of(element)])


def _name_of(element: Element) -> str:
    identifier = element.attr("id") or ""
    if _SIMPLE_NAME.fullmatch(identifier):
        return f"#{identifier}"
    classes = [name for name in classes_of(element) if _SIMPLE_NAME.fullmatch(name)]
    return ".".join([element.tag, *classes[:2]])
