"""Turn corpus pages into features, and their reference texts into a label for each block."""

import json
import lzma
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from ripperoni_scrapy.html.content.features import Features, describe
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.markup import Markup

GRAM = 4
"""A page and its reference are compared in runs of this many words."""
SHORTEST_PROSE = 12
MOSTLY_CONTENT = 0.8
LEAST_SNIPPET_WEIGHT = 60
SECOND_LEVEL_DOMAINS = ("co", "com", "org", "ac", "gov")


class Example(NamedTuple):
    host: str
    features: Features
    labels: np.ndarray
    """A label is the share of each block's words that are content."""
    weights: np.ndarray
    """A weight is a block's number of words, or 0 where its label is unknown."""
    kind: str
    overlap: tuple | None
    """This has the count of each word of a reference text, and the (block, word, count) of its uses in the page."""


def read_corpora(folder):
    for path in sorted(Path(folder).glob("*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            yield from (json.loads(line) | {"corpus": path.name.partition(".")[0]} for line in file)


def host_of(page):
    """Return the registered name, near enough, so that a site's subdomains stay on one side of a split."""
    labels = (urlsplit(page["url"]).hostname or page["id"]).split(".")
    if len(labels) > 2 and labels[-2] in SECOND_LEVEL_DOMAINS:
        return ".".join(labels[-3:])
    return ".".join(labels[-2:])


def words(text):
    return re.findall(r"\w+", text.lower())


def example_of(page):
    tree = Tree(Markup(page["html"]).parse(), page["url"])
    outline = Outline(tree.root)
    if not outline.texts:
        return None
    blocks = [
        words(" ".join(text for node in outline.runs.get(box, [outline.elements[box]]) for text in node.strings))
        for box in outline.texts
    ]
    overlap = None
    if "text" in page:
        labels = label_by_text(blocks, page["text"])
        weights = [len(block) for block in blocks]
        if end := where_cut_short(outline, labels, weights):
            weights[end:] = [0] * (len(weights) - end)
        else:
            overlap = overlap_with(blocks, page["text"])
    elif "main" in page:
        labels = label_by_container(tree, outline, page["main"], page["drop"])
        weights = [len(block) for block in blocks]
        if not any(labels):
            return None
    else:
        labels, weights = label_by_snippets(blocks, page["with"], page["without"])
    return Example(
        host_of(page),
        describe(tree, outline),
        np.array(labels, np.float32),
        np.array(weights, np.float32),
        page["type"],
        overlap,
    )


def overlap_with(blocks, reference):
    wanted = Counter(words(reference))
    numbers = {word: number for number, word in enumerate(wanted)}
    uses = [
        (at, numbers[word], count)
        for at, block in enumerate(blocks)
        for word, count in Counter(block).items()
        if word in numbers
    ]
    block_numbers, word_numbers, counts = np.array(uses, np.int64).reshape(-1, 3).T.copy()
    return np.array(list(wanted.values()), np.float32), block_numbers, word_numbers, counts


def label_by_text(blocks, reference):
    """Label the blocks by a text. A word is content if it is part of a run of words that the reference has too."""
    wanted = words(reference)
    flat = [word for block in blocks for word in block]
    grams = Counter(tuple(wanted[start : start + GRAM]) for start in range(len(wanted) - GRAM + 1))
    found = Counter(tuple(flat[start : start + GRAM]) for start in range(len(flat) - GRAM + 1))
    matched = np.zeros(len(flat))
    for start in range(len(flat) - GRAM + 1):
        gram = tuple(flat[start : start + GRAM])
        if gram in grams:  # a text that the page repeats is only partly wanted
            matched[start : start + GRAM] = np.maximum(matched[start : start + GRAM], min(1, grams[gram] / found[gram]))
    lines = Counter(tuple(words(line)) for line in reference.splitlines())
    repeats = Counter(map(tuple, blocks))
    labels = []
    start = 0
    for block in blocks:
        share = matched[start : start + len(block)].mean() if block else 0
        labels.append(max(share, min(1, lines[tuple(block)] / repeats[tuple(block)])))
        start += len(block)
    return labels


def where_cut_short(outline, labels, sizes):
    """Return where a reference stops in the middle of its text, if it does. It says nothing about what comes after."""
    prose = [number for number, size in enumerate(sizes) if size >= SHORTEST_PROSE]
    wanted = [number for number in prose if labels[number] > MOSTLY_CONTENT]
    if not wanted:
        return None
    kin = {outline.kinship[outline.blocks[number]] for number in wanted}
    rest = [number for number in prose if number > wanted[-1] and outline.kinship[outline.blocks[number]] in kin]
    is_cut = sum(sizes[number] for number in rest) > sum(sizes[number] for number in wanted) / 2
    return wanted[-1] + 1 if is_cut else None


def label_by_container(tree, outline, main, drop):
    containers = {tree.root} if main == "body" else set(tree.select(main))
    boilerplate = set(tree.select(drop)) if drop else set()
    labels = []
    for box in outline.texts:
        node = outline.runs.get(box, [outline.elements[box]])[0]
        holders = {node, *node.ancestors}
        labels.append(not holders.isdisjoint(containers) and holders.isdisjoint(boilerplate))
    return labels


def label_by_snippets(blocks, wanted, unwanted):
    """Return the labels and weights that snippets give.

    Blocks between wanted snippets are probably content, and those beyond the nearest unwanted ones are not.
    """
    texts = [" ".join(block) for block in blocks]

    def holders(snippets):
        found = [
            [number for number, text in enumerate(texts) if " ".join(words(snippet)) in text]
            for snippet in snippets
            if words(snippet)
        ]
        return [numbers for numbers in found if numbers]

    inside = [numbers[0] for numbers in holders(wanted) if len(numbers) == 1]
    outside = {number for numbers in holders(unwanted) for number in numbers} - set(inside)
    labels = np.zeros(len(blocks))
    weights = np.zeros(len(blocks))
    if inside:
        first = min(inside)
        last = max(inside)
        labels[first : last + 1] = 1
        sizes = map(len, blocks[first : last + 1])
        weights[first : last + 1] = [size if size > SHORTEST_PROSE else 0 for size in sizes]
        above = max((number for number in outside if number < first), default=-1)
        below = min((number for number in outside if number > last), default=len(blocks))
        for number in (*range(above + 1), *range(below, len(blocks))):
            weights[number] = len(blocks[number])
    for number in (*inside, *outside):
        labels[number] = 0 if number in outside else 1
        weights[number] = max(LEAST_SNIPPET_WEIGHT, len(blocks[number]))
    return labels, weights
