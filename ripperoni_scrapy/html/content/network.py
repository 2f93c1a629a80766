"""A small neural network scores a page's boxes.

Each round lets a box see its parent, its ancestors, the blocks inside it, the blocks on either side, its kin and the
page. `block_logits` uses only operations that NumPy and PyTorch share, so training runs this very code.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ripperoni_scrapy.html.content.features import END, Features, Shape

ROUNDS = 2
MESSAGE = 16
"""Each of the three messages that a box sends in a round has this many columns."""
GATES = 2
"""This many columns of the sideways message also say how far a block is taken for content."""

_UPWARD = slice(0, MESSAGE)
_DOWNWARD = slice(MESSAGE, 2 * MESSAGE)
_SIDEWAYS = slice(2 * MESSAGE, 3 * MESSAGE)
_GATES = slice(2 * MESSAGE, 2 * MESSAGE + GATES)

UNKNOWN_ID = 0
END_ID = 1
FIRST_TOKEN_ID = 2


def block_logits(
    library: Any, weights: Mapping[str, Any], numbers: Any, names: Any, words: Any, page: Any, shape: Shape
) -> Any:
    """Return a logit for each block.

    `library` is NumPy or PyTorch. `numbers`, `names` and `page` have a row for each box, and `words` has one for each
    block.
    """

    def layer(name: str, *inputs: Any) -> Any:
        bias = weights[f"{name} bias"]
        # NumPy compares with a row of zeros three times as fast as with a single one.
        return library.maximum(library.concatenate(inputs, 1) @ weights[name] + bias, library.zeros_like(bias))

    def running_total(rows: Any) -> Any:
        return library.concatenate((rows[:1] * 0, rows.cumsum(0)), 0)

    def mean_inside(rows: Any) -> Any:
        total = running_total(rows * shape.weights)
        return (total[shape.end_blocks] - total[shape.first_blocks]) / shape.box_weights

    state = layer("input", numbers, names, mean_inside(words), page)
    for number in range(ROUNDS):
        messages = state @ weights[f"messages {number}"]
        of_blocks = messages[shape.blocks]
        inside = mean_inside(of_blocks[:, _UPWARD])
        down = messages[:, _DOWNWARD].clip(min=0) * 0.25
        above = down.cumsum(0) - running_total(down[shape.closing_order])[shape.closed_before]
        beside = of_blocks[:, _SIDEWAYS]
        kin = running_total(messages[shape.kin_order, _SIDEWAYS])
        # A box sees how much of what this round takes for content is in it, in its nearest ancestors, and before it.
        mass = running_total((1 + library.tanh(of_blocks[:, _GATES])) * shape.size_weights)
        mass_inside = mass[shape.end_blocks] - mass[shape.first_blocks]
        whole = mass_inside[shape.roots]
        share = mass_inside / (whole + 0.01)
        outer = share[shape.parents]
        context = (
            (kin[shape.kin_ends] - kin[shape.kin_starts]) * shape.kin_weights,
            whole,
            share,
            outer,
            outer[shape.parents][shape.parents],
            (mass[shape.first_blocks] - mass[shape.first_blocks[shape.roots]]) / (whole + 0.01),
            inside,
            inside[shape.parents],
            inside[shape.roots],
            above,
            beside[shape.previous_blocks],
            beside[shape.next_blocks],
            beside[shape.heading_blocks],
        )
        state = state + layer(f"round {number}", state, *context)
    return layer("head", state[shape.blocks]) @ weights["output"]


def token_ids(tokens: Sequence[Any], vocabulary: Mapping[Any, int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the ids of the known tokens, and where each bag of them starts."""
    ids = np.fromiter(map(vocabulary.get, tokens, repeat(UNKNOWN_ID)), np.intp, len(tokens))
    ids = ids[ids != UNKNOWN_ID]
    return ids, np.concatenate(((0,), np.flatnonzero(ids == END_ID)[:-1] + 1))


def vocabularies(names: Sequence[str], words: Sequence[str]) -> tuple[dict[str, int], dict[bytes, int]]:
    """Return the id of each name token, and that of each word."""
    name_ids = {}
    for number, name in enumerate(names, FIRST_TOKEN_ID):
        name_ids[name] = name_ids[name.capitalize()] = number
    name_ids[END] = END_ID
    word_ids = {word.encode(): number for number, word in enumerate(words, FIRST_TOKEN_ID)}
    word_ids[END.encode()] = END_ID
    return name_ids, word_ids


class Model:
    """A model is an ensemble of networks. Each array of weights has a first axis that runs over them."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._names, self._words = vocabularies(str(arrays["name list"]).split(), str(arrays["word list"]).split())
        stacks = {name: arrays[name].astype(np.float32) for name in arrays if not name.endswith(" list")}
        self._networks = [dict(zip(stacks, weights, strict=True)) for weights in zip(*stacks.values(), strict=True)]

    def predictions(self, features: Features) -> Iterator[NDArray[np.float32]]:
        """Yield, from one network after another, the probability that each block is content."""
        bags = {
            "names": token_ids(features.name_tokens, self._names),
            "words": token_ids(features.word_tokens, self._words),
            "kinds": token_ids(features.page_tokens, self._words),
        }
        for weights in self._networks:
            names, words, page = (
                np.tanh(np.add.reduceat(weights[table].take(ids, axis=0), starts))
                for table, (ids, starts) in bags.items()
            )
            logits = block_logits(
                np,
                weights,
                features.numbers,
                names[features.name_of_box],
                words,
                page[features.shape.roots],
                features.shape,
            )
            yield 0.5 + 0.5 * np.tanh(logits / 2)  # the logistic function, in a form that cannot overflow


@cache
def shipped_model() -> Model:
    with files(__package__).joinpath("model.npz").open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return Model(arrays)
