"""One walk cuts a page into boxes (block elements) and blocks (the runs of text directly inside them)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from turbohtml import Element, Node, Text

from ripperoni_scrapy.document.elements import BLOCKS
from ripperoni_scrapy.document.markdown.rules.noise import NEVER_SHOWN

_SKIPPED = NEVER_SHOWN | {"math", "br", "wbr", "input", "source"}


@dataclass(slots=True)
class Block:
    box: int
    nodes: list[Node]
    text: str = ""
    link_length: int = 0
    """How many of its characters are inside links."""
    inline_names: str = ""
    """The tags and classes of the inline elements in it."""


class Outline:
    """Boxes are numbered in document order, and only those that hold text count."""

    def __init__(self, root: Element) -> None:
        self.boxes: list[Element] = [root]
        self.parents: list[int] = [0]
        self.ends: list[int] = [0]
        """For each box, the number after its last descendant."""
        self.first_blocks: list[int] = [0]
        self.end_blocks: list[int] = [0]
        self.blocks: list[Block] = []
        self.textless: list[tuple[Element, int, int]] = []
        """Images, rules and the like, each with its box and the number of blocks before it."""
        self._open: Block | None = None
        self._walk(root, 0, in_link=False)
        self.ends[0], self.end_blocks[0] = len(self.boxes), len(self.blocks)

    def _walk(self, element: Element, box: int, in_link: bool) -> None:
        boxes, blocks = self.boxes, self.blocks
        for child in element:
            if type(child) is Text:
                data = child.data
                if data.isspace() or not data:
                    if self._open is not None:
                        self._open.text += " "
                    continue
                block = self._open
                if block is None:
                    block = self._open = Block(box, [])
                    blocks.append(block)
                block.nodes.append(child)
                block.text += data
                if in_link:
                    block.link_length += len(data.strip())
            elif type(child) is Element:
                tag = child.tag
                if tag in BLOCKS or ("-" in tag and len(child) > 1):
                    number, first_block, textless = len(boxes), len(blocks), len(self.textless)
                    boxes.append(child)
                    self.parents.append(box)
                    self.ends.append(0)
                    self.first_blocks.append(first_block)
                    self.end_blocks.append(0)
                    self._open = None
                    if tag != "pre":
                        self._walk(child, number, in_link)
                    elif (code := child.text).strip():
                        blocks.append(Block(number, list(child.children), code))
                    self._open = None
                    if len(blocks) > first_block:
                        self.ends[number], self.end_blocks[number] = len(boxes), len(blocks)
                    else:
                        del boxes[-1], self.parents[-1], self.ends[-1], self.first_blocks[-1], self.end_blocks[-1]
                        self.textless[textless:] = [(child, box, first_block)]
                elif tag in _SKIPPED or tag == "img":
                    if self._open is not None:
                        self._open.text += " "
                        self._open.nodes.append(child)
                    elif tag in ("img", "iframe", "video"):
                        self.textless.append((child, box, len(blocks)))
                else:
                    self._walk(child, box, in_link or tag == "a")
                    if self._open is not None and len(self._open.inline_names) < 120:
                        self._open.inline_names += f" {tag} {child.attr('class') or ''}"

    def dropped_nodes(self, keep: Sequence[bool]) -> list[Node]:
        """The fewest nodes whose removal leaves the kept blocks, and the images that belong with them."""
        kept_before = [0]
        for kept in keep:
            kept_before.append(kept_before[-1] + kept)
        kept_in = [
            kept_before[end] - kept_before[first] for first, end in zip(self.first_blocks, self.end_blocks, strict=True)
        ]
        kept_in[0] += 1  # the root stays in any case
        dropped: list[Node] = [
            box
            for box, kept, parent in zip(self.boxes, kept_in, self.parents, strict=True)
            if not kept and kept_in[parent]
        ]
        for block, kept in zip(self.blocks, keep, strict=True):
            if not kept and kept_in[block.box]:
                dropped += block.nodes
        for element, box, position in self.textless:
            before, after = position > self.first_blocks[box], position < self.end_blocks[box]
            beside = [keep[position - 1]] if before else []
            beside += [keep[position]] if after else []
            is_edge_of_page = len(beside) == 1 and kept_in[box] * 2 < self.end_blocks[box] - self.first_blocks[box]
            if kept_in[box] and (not any(beside) or is_edge_of_page):
                dropped.append(element)
        return dropped
