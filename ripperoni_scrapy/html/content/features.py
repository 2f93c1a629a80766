"""What the model sees of a page. Training calls the same code."""

import re
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.html.markdown.tree import Tree

_HEADINGS = frozenset(HEADINGS)
END = "|"
"""Follows each box's tokens."""

_NAME_TOKEN = re.compile(r"[A-Za-z][a-z]{1,5}|h[1-6]|\||[pa]@")
_NOT_A_WORD = bytes(byte if chr(byte).isalpha() or byte > 127 or byte == ord(END) else 32 for byte in range(256))
_DIGITS_AS_ZERO = bytes(ord("0") if 48 <= byte <= 57 else kept for byte, kept in enumerate(_NOT_A_WORD))
_DESCRIBED = "[role],[itemprop],[hidden],[aria-hidden=true],[style*=none]"
_OPENING_LENGTH = 80
_CUT_SHORT = ("…", "...", "…]", "...]", "»", "→")

# Each byte of UTF-8 text is one of: other, space, sentence end, comma, digit, capital, dollar.
_KIND_OF_BYTE = np.zeros(256, np.intp)
for _kind, _members in enumerate((b" \t\r\n\f\0", b".!?", b",;:", b"0123456789", bytes(range(65, 91)), b"$"), 1):
    _KIND_OF_BYTE[list(_members)] = _kind
_KINDS = 7
_SIZE, _LINKED, _PROSE = 0, 1, 2
_SHORTEST_PROSE = 60


class Shape(NamedTuple):
    """A tree as index arrays, so that sums over subtrees, ancestors and kin are differences of running totals.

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
    """The last heading above each box."""
    closing_order: Any
    closed_before: Any
    kin_order: Any
    kin_starts: Any
    kin_ends: Any
    kin_weights: Any
    size_weights: Any
    weights: Any
    """How much each block counts in a mean over blocks."""
    box_weights: Any


class Features(NamedTuple):
    numbers: NDArray[np.float32]
    """A row for each box."""
    name_tokens: list[str]
    """Of each distinct combination of tag, class and id."""
    name_of_box: NDArray[np.intp]
    word_tokens: list[bytes]
    """The opening words of each block."""
    page_tokens: list[bytes]
    """What the URL and the body's classes say of the page as a whole."""
    sizes: NDArray[np.float32]
    """Of each block, in bytes that are not spaces."""
    shape: Shape


def describe(tree: Tree, outline: Outline) -> Features:
    parents, ends = np.array(outline.parents), np.array(outline.ends)
    blocks_before = np.array(outline.blocks_before)
    first, end = blocks_before[:-1], blocks_before[ends]
    names, name_of_box = _names(tree, outline)

    words = _words_of([text[:_OPENING_LENGTH] for text in outline.texts.values()])
    counts = _count(tree, outline, words)
    running = np.zeros((len(counts) + 1, counts.shape[1]))
    np.cumsum(counts, axis=0, out=running[1:])
    before = running[first].astype(np.float32)
    sums = (running[end] - running[first]).astype(np.float32)
    main = sums[:, :3] + 1
    title = outline.tags.index("h1") if "h1" in outline.tags else 0
    from_title = (before - before[title])[:, (_SIZE, _PROSE, -1)]
    closing_order = np.argsort(ends, kind="stable")
    boxes = np.arange(len(ends))
    closed_before = np.searchsorted(ends[closing_order], boxes, side="right")
    kinship = np.array(outline.kinship)
    kin_counts = np.bincount(kinship)
    kin_ends = np.cumsum(kin_counts)
    shares = main / main[0]
    numbers = np.concatenate(
        (
            np.log1p(sums) * 0.25,
            sums[:, 1:9] / main[:, :1],
            np.log1p(sums[:, (7, 9, 12, 13)] / sums[:, -1:]),
            shares,
            main / main[parents],
            np.bincount(kinship, shares[:, _SIZE])[kinship, None].astype(np.float32).clip(max=1),
            before[:, :3] / main[0],
            np.arcsinh(from_title) * 0.15,
            np.log1p(np.array((boxes - closed_before, kin_counts[kinship]), np.float32).T) * 0.5,
        ),
        axis=1,
        dtype=np.float32,
    )

    sizes, weights = counts[:, _SIZE], np.sqrt(counts[:, _SIZE] + 1)
    blocks = np.array(list(outline.texts))
    last_heading = np.maximum.accumulate(
        [number * (outline.tags[block] in _HEADINGS) for number, block in enumerate(outline.texts)]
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
        size_weights=shares[blocks, :1],
        weights=weights[:, None],
        box_weights=(running[end, -2] - running[first, -2]).astype(np.float32)[:, None],
    )
    return Features(
        numbers, _NAME_TOKEN.findall(names), name_of_box, words, _words_of([_page_kind(tree)]), sizes, shape
    )


def _words_of(texts: list[str]) -> list[bytes]:
    joined = ("\0".join(texts).replace(END, " ") + "\0").lower().replace("\0", f" {END} ")
    return joined.encode(errors="replace").translate(_DIGITS_AS_ZERO).split()


def _count(tree: Tree, outline: Outline, words: list[bytes]) -> NDArray[np.float32]:
    """A row for each block, of amounts that add up over a box."""
    texts = list(outline.texts.values())
    linked = ["".join(links) for links in outline.links.values()]
    encoded = [text.encode(errors="replace") for text in texts + linked]
    lengths = np.fromiter(map(len, encoded), np.intp, len(encoded))
    slots = np.repeat(np.arange(0, len(encoded) * _KINDS, _KINDS), lengths)
    slots += _KIND_OF_BYTE.take(np.frombuffer(b"".join(encoded), np.uint8))
    kinds = np.bincount(slots, minlength=len(encoded) * _KINDS).reshape(-1, _KINDS)
    sizes = lengths - kinds[:, 1]

    count = len(texts)
    with_links = [outline.blocks_before[block] for block in outline.links]
    title_tag = tree.head.select_one("title")
    title = title_tag.text if title_tag else ""
    seen: dict[str, int] = {}
    counts = np.zeros((count, 16), np.float32)
    counts[:, _SIZE] = sizes[:count]
    counts[with_links, _LINKED] = sizes[count:]
    unlinked = counts[:, _SIZE] - counts[:, _LINKED]
    counts[:, _PROSE] = unlinked * (unlinked > _SHORTEST_PROSE)
    counts[:, 3:7] = kinds[:count, 2:6]
    counts[with_links, 7] = [len(links) for links in outline.links.values()]
    counts[:, 8] = [seen.setdefault(text, number) != number for number, text in enumerate(texts)]
    counts[:, 8] *= counts[:, _SIZE]
    counts[:, 9] = [text[-1] in '.!?"”。！？' for text in texts]
    counts[:, 10] = [len(text) > 10 and text in title for text in texts]
    counts[:, 11] = [text.endswith(_CUT_SHORT) for text in texts]
    topic = {word: 1 for word in _words_of([title]) if len(word) > 3} | {END.encode(): 2}
    hits = np.fromiter(map(topic.get, words, repeat(0)), np.intp, len(words))
    counts[:, 12] = np.diff(np.cumsum(hits == 1)[hits == 2], prepend=0)
    counts[:, 13] = kinds[:count, 6]
    counts[:, 14] = np.sqrt(counts[:, _SIZE] + 1)
    counts[:, 15] = 1
    return counts


def _names(tree: Tree, outline: Outline) -> tuple[str, NDArray[np.intp]]:
    extras = {
        element: f"{element.attr('role') or ''} {element.attr('itemprop') or ''}".strip() or "hidden"
        for element in tree.select(_DESCRIBED)
    }
    identities = zip(outline.tags, outline.classes, outline.ids, map(extras.get, outline.elements), strict=True)
    numbers: dict[tuple[str, str, str, str | None], int] = {}
    name_of_box = np.array([numbers.setdefault(identity, len(numbers)) for identity in identities])
    names = [f"{tag}@ {classes:.90} {identifier:.30} {extra or ''}" for tag, classes, identifier, extra in numbers]
    return "\0".join(names).replace(END, " ").replace("\0", END) + END, name_of_box


def _page_kind(tree: Tree) -> str:
    """Nothing from the head: a tag that a host adds there must not change what is kept."""
    host, *folders = (tree.url or "").partition("?")[0].rstrip("/").split("/")[2:] or [""]
    hints = (host.partition(".")[0], *(folder[:12] for folder in folders[:3]), "depth" + "x" * len(folders))
    return " ".join([*dict.fromkeys(hints), (tree.root.attr("class") or "")[:100]])[:400]
