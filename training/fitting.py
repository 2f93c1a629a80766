"""Fit the network's weights with PyTorch."""

import random
from collections import Counter

import numpy as np
import torch
from torch.nn import functional

from ripperoni_scrapy.html.content.features import END, Shape
from ripperoni_scrapy.html.content.network import (
    END_ID,
    FIRST_TOKEN_ID,
    GATES,
    MESSAGE,
    ROUNDS,
    block_logits,
    token_ids,
    vocabularies,
)

WIDTH = 48
EMBEDDING = 16
EPOCHS = 10
BATCH = 8
LEARNING_RATE = 5e-3
WEIGHT_DECAY = 0.3
TOKEN_DROPOUT = 0.6
NOISE = 0.1
WORDLESS_SHARE = 0.15
"""This share of the pages is shown without their words, as a page in an unknown language will be."""
FEWEST_HOSTS = 45
F1_LOSS = 1.2
SIZE_EXPONENT = 0.7
COMMON_KINDS = ("article", "multilingual", "manual")
RARE_KIND_WEIGHT = 2


def common_tokens(examples, tokens_of):
    """Return the tokens that many sites use, so that the model learns conventions and not sites."""
    pairs = {(example.host, token) for example in examples for token in set(tokens_of(example.features))}
    host_counts = Counter(token for _, token in pairs)
    return sorted(token for token, hosts in host_counts.items() if hosts >= FEWEST_HOSTS and token != END)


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
        "names": torch.randn(names + FIRST_TOKEN_ID, EMBEDDING) * 0.01,
        "words": torch.randn(words + FIRST_TOKEN_ID, EMBEDDING) * 0.01,
        "kinds": torch.zeros(words + FIRST_TOKEN_ID, EMBEDDING),
    }
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def join(arrays, sizes=None):
    """Join the pages' arrays into one for a batch. With `sizes`, indexes are shifted past the pages before."""
    if sizes:
        offsets = np.cumsum([0, *sizes])
        arrays = [array + offset for array, offset in zip(arrays, offsets, strict=False)]
    return torch.from_numpy(np.concatenate(arrays))


def join_shapes(shapes, box_counts, block_counts):
    fields = {}
    for name in Shape._fields:
        arrays = [getattr(shape, name) for shape in shapes]
        if name.endswith("_blocks"):
            fields[name] = join(arrays, block_counts)
        elif name.endswith("weights"):
            fields[name] = join(arrays)
        else:
            fields[name] = join(arrays, box_counts)
    return Shape(**fields)


def embed(table, bags, keep_shares):
    ids = join([ids for ids, _ in bags])
    keep = join([np.full(len(ids), share, np.float32) for (ids, _), share in zip(bags, keep_shares, strict=True)])
    scale = torch.where(ids == END_ID, 1.0, (torch.rand(len(ids)) < keep) / keep.clamp(min=0.01))
    starts = join([starts for _, starts in bags], [len(ids) for ids, _ in bags])
    return functional.embedding_bag(ids, table, starts, mode="sum", per_sample_weights=scale).tanh()


def batch_loss(weights, batch):
    examples, name_bags, word_bags, page_bags = zip(*batch, strict=True)
    box_counts = [len(example.features.numbers) for example in examples]
    block_counts = [len(example.labels) for example in examples]
    shape = join_shapes([example.features.shape for example in examples], box_counts, block_counts)
    name_of_box = join([example.features.name_of_box for example in examples], [len(starts) for _, starts in name_bags])
    keep_shares = [1 - TOKEN_DROPOUT] * len(batch)
    names = embed(weights["names"], name_bags, keep_shares)[name_of_box]
    word_shares = [share if random.random() > WORDLESS_SHARE else 0.0 for share in keep_shares]
    words = embed(weights["words"], word_bags, word_shares)
    page = embed(weights["kinds"], page_bags, keep_shares).repeat_interleave(torch.tensor(box_counts), 0)
    numbers = join([example.features.numbers for example in examples])
    numbers = numbers + NOISE * torch.randn_like(numbers)
    logits = block_logits(torch, weights, numbers, names, words, page, shape)
    return sum(map(page_loss, logits.split(block_counts), examples, strict=False)) / len(batch)


def page_loss(logits, example):
    """Return a page's loss. Cross-entropy keeps the scores calibrated, and a smooth F1 aims them at the measure."""
    labels = torch.from_numpy(example.labels)
    sizes = torch.from_numpy(example.weights)
    weights = sizes**SIZE_EXPONENT
    cross_entropy = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    loss = (cross_entropy * weights).sum() / (weights.sum() + 1)
    scores = logits.sigmoid()
    if example.overlap:
        wanted, blocks, words, counts = map(torch.from_numpy, example.overlap)
        found = torch.zeros_like(wanted).index_add(0, words, scores[blocks] * counts).minimum(wanted)
    else:
        wanted = labels * sizes
        found = scores * labels * sizes
    smooth_f1 = 2 * found.sum() / ((scores * sizes).sum() + wanted.sum() + 1)
    loss = loss + F1_LOSS * (1 - smooth_f1)
    return loss * (RARE_KIND_WEIGHT if example.kind not in COMMON_KINDS else 1)


def fit(examples, seed):
    """Train one network, and return its arrays as a model."""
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
