"""Describe a page as the model sees it. Training calls the same code."""

import re
from enum import IntEnum
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.html.markdown.tree import Tree

_HEADINGS = frozenset(HEADINGS)
END = "|"
"""This token follows each box's tokens."""

_NAME_TOKEN = re.compile(r"[A-Za-z][a-z]{1,5}|h[1-6]|\||[pa]@")
_SEPARATORS = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) != END)
_WORD_BYTES = bytes.maketrans(_SEPARATORS + b"123456789", b" " * len(_SEPARATORS) + b"0" * 9)
"""This table turns each digit into a zero, and all other ASCII but letters and `END` into spaces."""
_DESCRIBED = "[role],[itemprop],[hidden],[aria-hidden=true],[style*=none]"
_OPENING_LENGTH = 80
_CUT_SHORT = ("…", "...", "…]", "...]", "»", "→")
_SHORTEST_PROSE = 60
_SHORTEST_TITLE_PART = 10
_LONGEST_STOP_WORD = 3


class _Byte(IntEnum):
    """Each byte of UTF-8 text is of one of these kinds."""

    OTHER = 0
    SPACE = 1
    STOP = 2
    COMMA = 3
    DIGIT = 4
    CAPITAL = 5
    DOLLAR = 6


_KIND_OF_BYTE = np.full(256, _Byte.OTHER, np.intp)
_KIND_OF_BYTE[list(b" \t\r\n\f\0")] = _Byte.SPACE
_KIND_OF_BYTE[list(b".!?")] = _Byte.STOP
_KIND_OF_BYTE[list(b",;:")] = _Byte.COMMA
_KIND_OF_BYTE[list(b"0123456789")] = _Byte.DIGIT
_KIND_OF_BYTE[list(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ")] = _Byte.CAPITAL
_KIND_OF_BYTE[list(b"$")] = _Byte.DOLLAR


class _Column(IntEnum):
    """These amounts are counted for each block, and add up over a box. The model's weights depend on their order."""

    SIZE = 0  # in bytes that are not spaces, as are the other sizes
    LINKED_SIZE = 1
    PROSE_SIZE = 2  # what is outside links, if it is long enough to be prose
    STOPS = 3
    COMMAS = 4
    DIGITS = 5
    CAPITALS = 6
    LINKS = 7
    REPEATED_SIZE = 8  # the size, if an earlier block has the same text
    ENDS_SENTENCE = 9
    IS_IN_TITLE = 10
    IS_CUT_SHORT = 11
    TITLE_WORDS = 12  # how many of the opening words are in the title
    DOLLARS = 13
    WEIGHT = 14  # how much the block counts in a mean over blocks
    BLOCKS = 15  # always 1, so that its sum is a box's number of blocks


_SIZES = slice(_Column.SIZE, _Column.PROSE_SIZE + 1)
_PER_BYTE = slice(_Column.LINKED_SIZE, _Column.REPEATED_SIZE + 1)
_PER_BLOCK = (_Column.LINKS, _Column.ENDS_SENTENCE, _Column.TITLE_WORDS, _Column.DOLLARS)
_DISTANCES = (_Column.SIZE, _Column.PROSE_SIZE, _Column.BLOCKS)


class Shape(NamedTuple):
    """Index arrays hold the tree, so that sums over subtrees, ancestors and kin are differences of running totals.

    Fields named `*_blocks` index blocks, those named `*weights` are factors, and the others index boxes.
    """

    parents: Any
    roots: Any
    blocks: Any
    first_blocks: Any
    end_blocks: Any
    previous_blocks: Any
    next_blocks: Any
    heading_blocks: Any
    """This gives the last heading above each box."""
    closing_order: Any
    closed_before: Any
    kin_order: Any
    kin_starts: Any
    kin_ends: Any
    kin_weights: Any
    size_weights: Any
    weights: Any
    """This says how much each block counts in a mean over blocks."""
    box_weights: Any


class Features(NamedTuple):
    numbers: NDArray[np.float32]
    """This has a row for each box."""
    name_tokens: list[str]
    """These tokens spell each distinct combination of tag, class and id."""
    name_of_box: NDArray[np.intp]
    word_tokens: list[bytes]
    """These are the opening words of each block."""
    page_tokens: list[bytes]
    """These words, from the URL and the body's classes, describe the page as a whole."""
    sizes: NDArray[np.float32]
    """This gives the size of each block, in bytes that are not spaces."""
    shape: Shape


def describe(tree: Tree, outline: Outline) -> Features:
    parents = np.array(outline.parents)
    ends = np.array(outline.ends)
    blocks_before = np.array(outline.blocks_before)
    first = blocks_before[:-1]
    end = blocks_before[ends]
    names, name_of_box = _names(tree, outline)

    words = _words_of([text[:_OPENING_LENGTH] for text in outline.texts.values()])
    counts = _count(tree, outline, words)
    running = np.zeros((len(counts) + 1, counts.shape[1]))
    np.cumsum(counts, axis=0, out=running[1:])
    before = running[first].astype(np.float32)
    sums = (running[end] - running[first]).astype(np.float32)
    box_sizes = sums[:, _SIZES] + 1
    page_sizes = box_sizes[0]
    title = outline.tags.index("h1") if "h1" in outline.tags else 0
    from_title = (before - before[title])[:, _DISTANCES]
    closing_order = np.argsort(ends, kind="stable")
    boxes = np.arange(len(ends))
    closed_before = np.searchsorted(ends[closing_order], boxes, side="right")
    kinship = np.array(outline.kinship)
    kin_counts = np.bincount(kinship)
    kin_ends = np.cumsum(kin_counts)
    shares = box_sizes / page_sizes
    kin_shares = np.bincount(kinship, shares[:, _Column.SIZE])[kinship, None].astype(np.float32)
    depths = boxes - closed_before
    # The constant factors bring all of the inputs to about the same range.
    numbers = np.concatenate(
        (
            np.log1p(sums) * 0.25,
            sums[:, _PER_BYTE] / box_sizes[:, _Column.SIZE, None],
            np.log1p(sums[:, _PER_BLOCK] / sums[:, _Column.BLOCKS, None]),
            shares,
            box_sizes / box_sizes[parents],
            kin_shares.clip(max=1),
            before[:, _SIZES] / page_sizes,
            np.arcsinh(from_title) * 0.15,
            np.log1p(np.array((depths, kin_counts[kinship]), np.float32).T) * 0.5,
        ),
        axis=1,
        dtype=np.float32,
    )

    sizes = counts[:, _Column.SIZE]
    weights = np.sqrt(sizes + 1)
    blocks = np.array(list(outline.texts))
    last_heading = np.maximum.accumulate(
        [number if outline.tags[block] in _HEADINGS else 0 for number, block in enumerate(outline.texts)]
    )
    shape = Shape(
        parents=parents,
        roots=np.zeros_like(parents),
        blocks=blocks,
        first_blocks=first,
        end_blocks=end,
        previous_blocks=np.maximum(first - 1, 0),
        next_blocks=np.minimum(end, len(blocks) - 1),
        heading_blocks=last_heading[first],
        closing_order=closing_order,
        closed_before=closed_before,
        kin_order=np.argsort(kinship, kind="stable"),
        kin_starts=(kin_ends - kin_counts)[kinship],
        kin_ends=kin_ends[kinship],
        kin_weights=(1 / kin_counts[kinship, None]).astype(np.float32),
        size_weights=shares[blocks, _Column.SIZE, None],
        weights=weights[:, None],
        box_weights=(running[end, _Column.WEIGHT] - running[first, _Column.WEIGHT]).astype(np.float32)[:, None],
    )
    return Features(
        numbers, _NAME_TOKEN.findall(names), name_of_box, words, _words_of([_page_hints(tree)]), sizes, shape
    )


def _words_of(texts: list[str]) -> list[bytes]:
    """Return the words of all the texts in lower case, with `END` after those of each text."""
    joined = ("\0".join(texts).replace(END, " ") + "\0").lower().replace("\0", f" {END} ")
    return joined.encode(errors="replace").translate(_WORD_BYTES).split()


def _count(tree: Tree, outline: Outline, words: list[bytes]) -> NDArray[np.float32]:
    """Return an array with a row for each block and a column for each `_Column`."""
    texts = list(outline.texts.values())
    link_texts = ["".join(links) for links in outline.links.values()]
    all_sizes, all_kinds = _count_bytes(texts + link_texts)
    count = len(texts)
    kinds = all_kinds[:count]
    with_links = [outline.blocks_before[block] for block in outline.links]
    title_tag = tree.head.select_one("title")
    title = title_tag.text if title_tag else ""
    first_with_text: dict[str, int] = {}
    is_repeat = [first_with_text.setdefault(text, number) != number for number, text in enumerate(texts)]

    counts = np.zeros((count, len(_Column)), np.float32)
    counts[:, _Column.SIZE] = all_sizes[:count]
    counts[with_links, _Column.LINKED_SIZE] = all_sizes[count:]
    sizes = counts[:, _Column.SIZE]
    unlinked = sizes - counts[:, _Column.LINKED_SIZE]
    counts[:, _Column.PROSE_SIZE] = np.where(unlinked > _SHORTEST_PROSE, unlinked, 0)
    counts[:, _Column.STOPS] = kinds[:, _Byte.STOP]
    counts[:, _Column.COMMAS] = kinds[:, _Byte.COMMA]
    counts[:, _Column.DIGITS] = kinds[:, _Byte.DIGIT]
    counts[:, _Column.CAPITALS] = kinds[:, _Byte.CAPITAL]
    counts[with_links, _Column.LINKS] = [len(links) for links in outline.links.values()]
    counts[:, _Column.REPEATED_SIZE] = np.where(is_repeat, sizes, 0)
    counts[:, _Column.ENDS_SENTENCE] = [text[-1] in '.!?"”。！？' for text in texts]
    counts[:, _Column.IS_IN_TITLE] = [len(text) > _SHORTEST_TITLE_PART and text in title for text in texts]
    counts[:, _Column.IS_CUT_SHORT] = [text.endswith(_CUT_SHORT) for text in texts]
    counts[:, _Column.TITLE_WORDS] = _count_title_words(words, title)
    counts[:, _Column.DOLLARS] = kinds[:, _Byte.DOLLAR]
    counts[:, _Column.WEIGHT] = np.sqrt(sizes + 1)
    counts[:, _Column.BLOCKS] = 1
    return counts


def _count_bytes(texts: list[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return each text's size without spaces, and an array with a row for each text and a column for each `_Byte`."""
    encoded = [text.encode(errors="replace") for text in texts]
    lengths = np.fromiter(map(len, encoded), np.intp, len(encoded))
    width = len(_Byte)
    cells = np.repeat(np.arange(0, len(encoded) * width, width), lengths)
    cells += _KIND_OF_BYTE.take(np.frombuffer(b"".join(encoded), np.uint8))
    kinds = np.bincount(cells, minlength=len(encoded) * width).reshape(-1, width)
    return lengths - kinds[:, _Byte.SPACE], kinds


def _count_title_words(words: list[bytes], title: str) -> NDArray[np.intp]:
    """Return, for each block, how many of its `words` are in the title."""
    other_word, title_word, block_end = range(3)
    codes = {word: title_word for word in _words_of([title]) if len(word) > _LONGEST_STOP_WORD}
    codes[END.encode()] = block_end
    coded = np.fromiter(map(codes.get, words, repeat(other_word)), np.intp, len(words))
    totals_at_ends = np.cumsum(coded == title_word)[coded == block_end]
    return np.diff(totals_at_ends, prepend=0)


def _names(tree: Tree, outline: Outline) -> tuple[str, NDArray[np.intp]]:
    """Return the distinct names of the boxes as one text, and the number of each box's name in it."""
    extras = {
        element: f"{element.attr('role') or ''} {element.attr('itemprop') or ''}".strip() or "hidden"
        for element in tree.select(_DESCRIBED)
    }
    identities = zip(outline.tags, outline.classes, outline.ids, map(extras.get, outline.elements), strict=True)
    numbers: dict[tuple[str, str, str, str | None], int] = {}
    name_of_box = np.array([numbers.setdefault(identity, len(numbers)) for identity in identities])
    names = [f"{tag}@ {classes:.90} {identifier:.30} {extra or ''}" for tag, classes, identifier, extra in numbers]
    return "\0".join(names).replace(END, " ").replace("\0", END) + END, name_of_box


def _page_hints(tree: Tree) -> str:
    """Return words from the URL and the body's classes.

    Nothing comes from the head: a tag that a host adds there must not change what is kept.
    """
    address = (tree.url or "").partition("?")[0].rstrip("/")
    after_scheme = address.split("/")[2:]
    host, *folders = after_scheme or [""]
    subdomain = host.partition(".")[0]
    top_folders = [folder[:12] for folder in folders[:3]]
    depth = "depth" + "x" * len(folders)  # a word, since digits are all read as zero
    body_classes = (tree.root.attr("class") or "")[:100]
    hints = dict.fromkeys((subdomain, *top_folders, depth))
    return " ".join([*hints, body_classes])[:400]
