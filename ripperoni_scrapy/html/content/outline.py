"""One walk cuts a page into a tree of boxes. Its leaves are blocks: paragraphs, lists, tables, runs of loose text."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, islice
from operator import attrgetter

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import BLOCKS, HEADINGS

LOOSE = "loose"
"""This is the tag of a block that is only a run of text between boxes."""

_LAYOUT = "div,p,h1,h2,h3,h4,table,section,article,ul,ol,pre"
# An element is taken whole, which saves walking it, unless it holds one of these.
_OPENED_BY: dict[str, str] = dict.fromkeys(("p", "pre", "hr"), "")
_OPENED_BY |= dict.fromkeys(HEADINGS, "p,pre,table")
_OPENED_BY |= dict.fromkeys(("ul", "ol", "dl"), "p,h1,h2,h3,h4,table,article,pre")
_OPENED_BY |= {"table": "div,p,h1,h2,h3,table,ul,br", "nav": "h1,main,article", "button": "h1,h2,h3"}
_text_of = attrgetter("text")


def size_of_text(text: str) -> int:
    """Return the text's length without whitespace, so that the markup's indentation does not change it."""
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")


class Outline:
    """Boxes are numbered in document order, from the root's 0. Only those that hold text count."""

    def __init__(self, root: Element) -> None:
        self.elements: list[Element] = []
        self.tags: list[str] = []
        self.parents: list[int] = []
        self.ends: list[int] = []
        """This gives, for each box, the number after its last descendant."""
        self.texts: dict[int, str] = {}
        """This gives the text of each box that is a block."""
        self.links: dict[int, list[str]] = {}
        """This gives the text of each link, for the blocks that have any."""
        self.runs: dict[int, list[Node]] = {}
        """This gives the nodes of each block that is a run of loose text."""
        self.textless: list[tuple[Sequence[Node], int, int]] = []
        """These are images, rules and the like, each with its box and the number of the box that comes next."""
        self._add_box(root, "body", 0, in_link=False)
        is_block = [0] * len(self.tags)
        for block in self.texts:
            is_block[block] = 1
        self.blocks_before = [0, *accumulate(is_block)]

    @cached_property
    def classes(self) -> list[str]:
        return [element.attr("class") or "" for element in self.elements]

    @cached_property
    def ids(self) -> list[str]:
        return [element.attr("id") or "" for element in self.elements]

    @cached_property
    def kinship(self) -> list[int]:
        """Return, for each box, a number that it shares with the same part of every other post, card or row."""
        numbers: dict[tuple[int, str, str], int] = {}
        kinship = [0]
        for parent, tag, classes in islice(zip(self.parents, self.tags, self.classes, strict=True), 1, None):
            name = classes.partition(" ")[0].rstrip("0123456789") if classes else ""
            kinship.append(numbers.setdefault((kinship[parent], tag, name), len(numbers) + 1))
        return kinship

    def blocks_in(self, box: int) -> slice:
        """Return where a box's blocks are in any list that has an entry for each block."""
        return slice(self.blocks_before[box], self.blocks_before[self.ends[box]])

    def mark(self, keep: list[bool], box: int, value: bool) -> None:
        """Set the entry of each block in the box."""
        blocks = self.blocks_in(box)
        keep[blocks] = [value] * (blocks.stop - blocks.start)

    def elements_in(self, box: int) -> list[Element]:
        """Return the box's own element, or those in its run of loose text."""
        return [node for node in self.runs.get(box) or (self.elements[box],) if type(node) is Element]

    def size_of(self, box: int) -> int:
        return self._size_before[self.blocks_before[self.ends[box]]] - self._size_before[self.blocks_before[box]]

    def kept_sizes(self, keep: Sequence[bool]) -> list[int]:
        """Return the size of each block that is kept, and 0 for each other one."""
        return [size if kept else 0 for size, kept in zip(self.sizes, keep, strict=True)]

    def link_share(self, box: int) -> float:
        blocks = self.blocks_in(box)
        linked: int = self._linked_before[blocks.stop] - self._linked_before[blocks.start]
        return linked / self.size_of(box)

    @cached_property
    def blocks(self) -> list[int]:
        """Return the box number of each block."""
        return list(self.texts)

    @cached_property
    def block_texts(self) -> list[str]:
        return list(self.texts.values())

    @cached_property
    def sizes(self) -> list[int]:
        return list(map(size_of_text, self.block_texts))

    @cached_property
    def _size_before(self) -> list[int]:
        return [0, *accumulate(self.sizes)]

    @cached_property
    def linked_sizes(self) -> list[int]:
        return [size_of_text("".join(self.links[box])) if box in self.links else 0 for box in self.texts]

    @cached_property
    def _linked_before(self) -> list[int]:
        return [0, *accumulate(self.linked_sizes)]

    def _open(self, element: Element, tag: str, parent: int) -> int:
        number = len(self.tags)
        self.elements.append(element)
        self.tags.append(tag)
        self.parents.append(parent)
        self.ends.append(number + 1)
        return number

    def _add_box(self, element: Element, tag: str, parent: int, in_link: bool) -> None:
        number = self._open(element, tag, parent)
        textless_start = len(self.textless)
        run: list[Node] = []
        for child in element:
            if type(child) is not Element:
                # Whitespace may go on with a run, but does not start one.
                if type(child) is Text and (run or not child.data.isspace()):
                    run.append(child)
                continue
            tag = child.tag
            opener = _OPENED_BY.get(tag)
            if opener is None and tag not in BLOCKS:
                holds_layout = len(child) > 0 and child.select_one(_LAYOUT)
                if not holds_layout:
                    run.append(child)
                    continue
            if run:
                self._add_run(run, element, number, in_link)
                run = []
            if opener is None or (opener and child.select_one(opener)):
                self._add_box(child, tag, number, in_link or tag == "a")
            elif text := child.text.strip():
                self._fill(self._open(child, tag, number), child, text, in_link)
            else:
                self.textless.append(((child,), number, len(self.tags)))
        is_root = number == 0
        if run and not is_root and len(self.tags) == number + 1:
            # The box holds nothing but one run, so it is a block itself.
            if text := element.text.strip():
                del self.textless[textless_start:]
                self._fill(number, element, text, in_link)
                return
        elif run:
            self._add_run(run, element, number, in_link)
        self.ends[number] = len(self.tags)
        if not is_root and len(self.tags) == number + 1:
            # The box turned out to hold no text, so it does not count.
            del self.elements[-1], self.tags[-1], self.parents[-1], self.ends[-1]
            self.textless[textless_start:] = [((element,), parent, number)]

    def _fill(self, block: int, element: Element, text: str, in_link: bool) -> None:
        self.texts[block] = text
        links = [text] if in_link else list(map(_text_of, element.iter_elements("a")))
        if links:
            self.links[block] = links

    def _add_run(self, run: list[Node], holder: Element, box: int, in_link: bool) -> None:
        text = "".join(map(_text_of, run)).strip()
        if not text:
            self.textless.append((run, box, len(self.tags)))
            return
        inline = [node for node in run if type(node) is Element]
        block = self._open(inline[0] if inline else holder, LOOSE, box)
        self.texts[block] = text
        self.runs[block] = run
        links = [link.text for node in inline for link in node.iter_elements("a", include_self=True)]
        if in_link:
            self.links[block] = [text]
        elif links:
            self.links[block] = links

    def dropped_nodes(self, keep: Sequence[bool]) -> list[Node]:
        """Return the fewest nodes whose removal leaves the kept blocks, and the images that belong with them."""
        before = self.blocks_before
        ends = self.ends
        kept_before = [0, *accumulate(keep)]
        dropped: list[Node] = []
        kept_in = {0: kept_before[-1]}
        box = 1
        while box < len(ends):
            if kept := kept_before[before[ends[box]]] - kept_before[before[box]]:
                kept_in[box] = kept
                box += 1
            else:
                dropped += self.runs.get(box) or (self.elements[box],)
                box = ends[box]
        for nodes, box, following in self.textless:
            if box not in kept_in:
                continue
            first = before[box]
            end = before[ends[box]]
            position = before[following]
            beside = keep[max(first, position - 1) : min(end, position + 1)]
            # An image at the edge of a box that is mostly dropped is a logo or a banner.
            is_banner = len(beside) < 2 and kept_in[box] * 2 < end - first
            if is_banner or not any(beside):
                dropped += nodes
        return dropped
