"""A DOM becomes Markdown in three steps: normalizing rules, a thin serializer, and the finishing of marks."""

from collections.abc import Callable, Iterable, Mapping

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.html.markdown.finish import finish
from ripperoni_scrapy.html.markdown.marks import SYMBOL, SYMBOL_IN_FENCE
from ripperoni_scrapy.html.markdown.rules import RULES, noise
from ripperoni_scrapy.html.markdown.tree import Rule, Tree

type Serializer = Callable[[Element], str]


def to_markdown(
    tree: Tree, serialize: Serializer, own_rules: Iterable[Rule] = (), symbols: Mapping[Element, int] | None = None
) -> tuple[str, dict[int, int]]:
    """Return the tree's Markdown, and the line in it of each of the numbered `symbols`. This consumes the tree."""
    noise.remove_marks(tree)
    for rule in own_rules:
        tree.refresh()
        rule(tree)
    tree.refresh()
    for rule in RULES:
        rule(tree)
    if symbols:
        _mark_symbols(symbols)
    return finish(serialize(tree.root))


def _mark_symbols(symbols: Mapping[Element, int]) -> None:
    """Put each symbol's number into its element, so that `finish` can tell on which line it ends up."""
    for element, number in symbols.items():
        mark = f"{SYMBOL}{number}{SYMBOL}"
        if element.tag in HEADINGS and element.text.strip("# "):
            element.insert(0, Text(mark))
        elif element.tag == "pre":
            code = element.select_one("code")
            if code:
                code.attrs["class"] = (code.attr("class") or "language-") + mark.replace(SYMBOL, SYMBOL_IN_FENCE)
        elif element.tag in ("div", "p") and _can_take_mark(element):
            element.insert(0, Text(mark))


def _can_take_mark(block: Element) -> bool:
    """Return whether a mark at the start of this block would leave its Markdown unchanged.

    The mark must not get a line of its own, or hide from the serializer that the line's start needs an escape.
    """
    first = next((child for child in block if child.text.strip()), None)
    if type(first) is Element:
        return first.tag in ("strong", "em", "code", "a")
    return first is not None and first.text.lstrip()[0].isalpha()
