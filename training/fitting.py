"""Fit the network's weights with PyTorch."""

import random
from collections import Counter

import numpy as np
import torch
from torch.nn import functional

from ripperoni_scrapy.html.content.features import END, Shape
from ripperoni_scrapy.html.content.network import (
    END_ID,
    GATES,
    MESSAGE,
    ROUNDS,
    block_logits,
    token_ids,
    vocabularies,
)

WIDTH, EMBEDDING = 48, 16
EPOCHS, BATCH = 10, 8
LEARNING_RATE, WEIGHT_DECAY = 5e-3, 0.3
TOKEN_DROPOUT, NOISE = 0.6, 0.1
WORDLESS_SHARE = 0.15
"""Of pages, which are shown without their words, as a page in an unknown language will be."""
FEWEST_HOSTS = 45
F1_LOSS = 1.2
COMMON_KINDS, RARE_KIND_WEIGHT = ("article", "multilingual", "manual"), 2


def common_tokens(examples, tokens_of):
    """Only what many sites use, so that the model learns conventions and not sites."""
    pairs = {(example.host, token) for example in examples for token in set(tokens_of(example.features))}
    return sorted(
        token for token, hosts in Counter(token for _, token in pairs).items() if hosts >= FEWEST_HOSTS and token != END
    )


def new_weights(inputs, names, words):
    shapes = {"input": (inputs + 3 * EMBEDDING, WIDTH), "head": (WIDTH, WIDTH), "output": (WIDTH,)}
    for number in range(ROUNDS):
        shapes |= {
            f"messages {number}": (WIDTH, 3 * MESSAGE),
            f"round {number}": (WIDTH + 8 * MESSAGE + 5 * GATES, WIDTH),
        }
    weights = {name: torch.randn(shape) * shape[0] ** -0.5 for name, shape in shapes.items()}
    weights |= {f"{name} bias": torch.zeros(WIDTH) for name in shapes if name.startswith(("input", "head", "round"))}
    weights |= {
        "names": torch.randn(names + 2, EMBEDDING) * 0.01,
        "words": torch.randn(words + 2, EMBEDDING) * 0.01,
        "kinds": torch.zeros(words + 2, EMBEDDING),
    }
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def join(arrays, sizes=None):
    """One array for a batch. Indexes are shifted by the sizes of the pages before."""
    offsets = np.cumsum([0, *sizes]) if sizes else [0] * len(arrays)
    return torch.from_numpy(
        np.concatenate([array + offset if sizes else array for array, offset in zip(arrays, offsets, strict=False)])
    )


def embed(table, bags, keep_shares):
    ids = join([ids for ids, _ in bags])
    keep = join([np.full(len(ids), share, np.float32) for (ids, _), share in zip(bags, keep_shares, strict=True)])
    scale = torch.where(ids == END_ID, 1.0, (torch.rand(len(ids)) < keep) / keep.clamp(min=0.01))
    starts = join([starts for _, starts in bags], [len(ids) for ids, _ in bags])
    return functional.embedding_bag(ids, table, starts, mode="sum", per_sample_weights=scale).tanh()


def batch_loss(weights, batch):
    examples, name_bags, word_bags, page_bags = zip(*batch, strict=True)
    boxes, blocks = (
        [len(example.features.numbers) for example in examples],
        [len(example.labels) for example in examples],
    )
    shifts = {
        name: blocks if name.endswith("_blocks") else None if name.endswith("weights") else boxes
        for name in Shape._fields
    }
    shape = Shape(
        *(join([getattr(example.features.shape, name) for example in examples], shifts[name]) for name in Shape._fields)
    )
    name_of_box = join([example.features.name_of_box for example in examples], [len(starts) for _, starts in name_bags])
    names = embed(weights["names"], name_bags, [1 - TOKEN_DROPOUT] * len(batch))[name_of_box]
    words = embed(
        weights["words"], word_bags, [(random.random() > WORDLESS_SHARE) * (1 - TOKEN_DROPOUT) for _ in batch]
    )
    page = embed(weights["kinds"], page_bags, [1 - TOKEN_DROPOUT] * len(batch)).repeat_interleave(
        torch.tensor(boxes), 0
    )
    numbers = join([example.features.numbers for example in examples])
    numbers = numbers + NOISE * torch.randn_like(numbers)
    logits = block_logits(torch, weights, numbers, names, words, page, shape)
    return sum(map(page_loss, logits.split(blocks), examples, strict=False)) / len(batch)


def page_loss(logits, example):
    """Cross-entropy keeps the scores honest, and a smooth word F1 aims them at the measure."""
    labels, sizes = torch.from_numpy(example.labels), torch.from_numpy(example.weights)
    weights = sizes**0.7
    loss = (functional.binary_cross_entropy_with_logits(logits, labels, reduction="none") * weights).sum() / (
        weights.sum() + 1
    )
    scores = logits.sigmoid()
    if example.overlap:
        wanted, blocks, words, counts = map(torch.from_numpy, example.overlap)
        found = torch.zeros_like(wanted).index_add(0, words, scores[blocks] * counts).minimum(wanted)
    else:
        wanted, found = labels * sizes, scores * labels * sizes
    loss = loss + F1_LOSS * (1 - 2 * found.sum() / ((scores * sizes).sum() + wanted.sum() + 1))
    return loss * (RARE_KIND_WEIGHT if example.kind not in COMMON_KINDS else 1)


def fit(examples, seed):
    """The arrays of a model of one network."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random.seed(seed)
    names = common_tokens(examples, lambda features: map(str.lower, features.name_tokens))
    words = common_tokens(
        examples,
        lambda features: (word.decode(errors="ignore") for word in features.word_tokens + features.page_tokens),
    )
    words = [word for word in words if word.split() == [word]]
    by_name, by_word = vocabularies(names, words)
    data = [
        (
            example,
            token_ids(example.features.name_tokens, by_name),
            token_ids(example.features.word_tokens, by_word),
            token_ids(example.features.page_tokens, by_word),
        )
        for example in examples
    ]
    weights = new_weights(examples[0].features.numbers.shape[1], len(names), len(words))
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=EPOCHS * (len(data) // BATCH), pct_start=0.1
    )
    for _ in range(EPOCHS):
        random.shuffle(data)
        for start in range(0, len(data) - BATCH + 1, BATCH):
            optimizer.zero_grad()
            batch_loss(weights, data[start : start + BATCH]).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1)
            optimizer.step()
            schedule.step()
    arrays = {name: tensor.detach().numpy().astype(np.float16)[None] for name, tensor in weights.items()}
    return arrays | {"name list": np.array(" ".join(names)), "word list": np.array(" ".join(words))}


def ensemble(models):
    return {
        name: first if name.endswith(" list") else np.concatenate([model[name] for model in models])
        for name, first in models[0].items()
    }
