"""Choose blocks by the model's scores."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from ripperoni_scrapy.document.content import network
from ripperoni_scrapy.document.content.choice import Choice
from ripperoni_scrapy.document.content.coherence import make_coherent
from ripperoni_scrapy.document.content.features import describe
from ripperoni_scrapy.document.content.furniture import furniture_in
from ripperoni_scrapy.document.content.outline import Outline
from ripperoni_scrapy.document.markdown.tree import Tree

_SURE = 0.9
"""Below this confidence, the other networks of the ensemble are asked too."""
_THREADS = ThreadpoolController().select(user_api="blas")
_MOST_BOXES = 30_000


def choose_by_model(tree: Tree) -> Choice:
    outline = Outline(tree.root)
    if not outline.texts or len(outline.tags) > _MOST_BOXES:
        return Choice(list(furniture_in(tree.root)), "plain")
    features = describe(tree, outline)
    with _THREADS.limit(limits=1):  # for matrices this small, BLAS's threads only burn the other cores
        opinions = network.shipped_model().opinions(features)
        scores = next(opinions)
        threshold, confidence = best_cut(scores, features.sizes)
        if confidence < _SURE:
            scores = np.mean([scores, *opinions], axis=0)
            threshold, confidence = best_cut(scores, features.sizes)
    return Choice(outline.dropped_nodes(make_coherent(outline, scores.tolist(), threshold)), "model", confidence)


def best_cut(scores: NDArray[np.float32], sizes: NDArray[np.float32]) -> tuple[float, float]:
    """The lowest score to keep for the best expected F1, and that F1. A page of low scores still keeps its best."""
    order = np.argsort(-scores, kind="stable")
    expected = np.cumsum((scores * sizes)[order])
    f1 = 2 * expected / (np.cumsum(sizes[order]) + expected[-1] + 1e-6)
    best = f1.argmax()
    return min(float(scores[order[best]]), 0.5), float(f1[best])
