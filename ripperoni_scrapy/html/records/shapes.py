"""Compare and measure the parts of a page by their shape, whatever software has made it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import islice

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.content.names import as_words
from ripperoni_scrapy.html.content.outline import size_of_text
from ripperoni_scrapy.html.elements import parent_of
from ripperoni_scrapy.html.markdown.rules.noise import HIDING_STYLE

_HIDING_CLASS = re.compile(r"(?<!\S)(?:(?:tw-|is-|u-)?hidden|hide|d-none|sr-only|visually-hidden)(?!\S)")
_SHOWING_CLASS = re.compile(r"(?<!\S)(?:d-[a-z]{2}-|[a-z]{2}:)(?:block|flex|inline|grid)")
_LONGEST_NAME = 200

type Kind = tuple[str, str]


def kind_of(element: Element) -> Kind:
    """Return what an element has in common with the same part of another record: its tag and its first class."""
    first_class = (element.attr("class") or "").strip().partition(" ")[0]
    return element.tag, first_class.rstrip("0123456789-_")


def is_named(element: Element, vocabulary: re.Pattern[str]) -> bool:
    """Return whether the element's class, id or itemprop has one of these words: "PostUser" has "post user"."""
    return _has_word(vocabulary, element.attr("class"), element.attr("id"), element.attr("itemprop"))


@lru_cache(maxsize=8192)
def _has_word(vocabulary: re.Pattern[str], *names: str | None) -> bool:
    return vocabulary.search(_words_of(names)) is not None


@lru_cache(maxsize=1024)
def _words_of(names: tuple[str | None, ...]) -> str:
    return as_words(" ".join(name or "" for name in names)[:_LONGEST_NAME])


def is_hidden(element: Element) -> bool:
    """Return whether the element is hidden on a wide screen, by its attributes or by a usual class."""
    if element.attr("hidden") is not None or HIDING_STYLE.search(element.attr("style") or ""):
        return True
    return _hide(element.attr("class") or "")


@lru_cache(maxsize=8192)
def _hide(classes: str) -> bool:
    return _HIDING_CLASS.search(classes) is not None and _SHOWING_CLASS.search(classes) is None


def lineage_of(node: Node, top: Node | None = None) -> Iterator[Element]:
    """Yield the node, if it is an element, and its ancestors, up to but not including `top`."""
    element = node if type(node) is Element else parent_of(node)
    while element is not None and element != top:
        yield element
        element = parent_of(element)


def holds(holder: Node, node: Node) -> bool:
    return holder == node or any(holder == ancestor for ancestor in node.ancestors)


def common_holder(nodes: Iterable[Node]) -> Element:
    """Return the innermost element that holds all the nodes, of which there must be at least one."""
    first, *others = nodes
    candidates = list(lineage_of(first))
    for other in others:
        around = set(lineage_of(other))
        candidates = [element for element in candidates if element in around]
    return candidates[0]


def prose_size(node: Node) -> int:
    """Return the length of the node's text, less that of its links and buttons."""
    if type(node) is Text:
        return size_of_text(node.data)
    if type(node) is not Element or node.tag in ("a", "button"):
        return 0
    controls = sum(size_of_text(control.text) for control in node.iter_elements(("a", "button")))
    return max(0, size_of_text(node.text) - controls)


def most_common[Value](values: Iterable[Value]) -> tuple[Value, int]:
    """Return the most frequent of some values, with its count."""
    return Counter(values).most_common(1)[0]


class Chosen:
    """This tells how much of any part of a page the extractor has chosen."""

    def __init__(self, dropped: Iterable[Node]) -> None:
        self._dropped = set(dropped)
        # Each way to read a page as posts measures the same parts.
        self._sizes: dict[Node, int] = {}
        self.prose_size = cache(prose_size)

    def is_dropped(self, node: Node) -> bool:
        return node in self._dropped or not self._dropped.isdisjoint(node.ancestors)

    def size_in(self, node: Node) -> int:
        """Return the length of the chosen text in the node."""
        if node not in self._sizes:
            size = 0 if self.is_dropped(node) else size_of_text(node.text) - self._dropped_sizes[node]
            self._sizes[node] = max(0, size)
        return self._sizes[node]

    def holder_in(self, root: Element) -> Element:
        """Return the innermost element that holds all that was chosen."""
        while True:
            children = (child for child in root.children if child not in self._dropped and child.text.strip())
            match list(islice(children, 2)):
                case [Element() as only]:
                    root = only
                case _:
                    return root

    @cached_property
    def _dropped_sizes(self) -> Counter[Node]:
        sizes: Counter[Node] = Counter()
        for node in self._dropped:
            size = size_of_text(node.text)
            ancestors = list(node.ancestors) if size else []
            if self._dropped.isdisjoint(ancestors):
                for ancestor in ancestors:
                    sizes[ancestor] += size
        return sizes
