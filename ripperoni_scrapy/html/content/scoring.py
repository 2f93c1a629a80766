"""Choose blocks by the model's scores."""

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController
from turbohtml import Element, Node

from ripperoni_scrapy.html.content import confidence, network
from ripperoni_scrapy.html.content.boilerplate import boilerplate_in
from ripperoni_scrapy.html.content.choice import Choice
from ripperoni_scrapy.html.content.coherence import make_coherent
from ripperoni_scrapy.html.content.features import describe
from ripperoni_scrapy.html.content.names import holds_publishing_boxes
from ripperoni_scrapy.html.content.outline import Outline
from ripperoni_scrapy.html.content.plain import main_landmark, outside_landmark
from ripperoni_scrapy.html.markdown.tree import Tree

_SURE_F1 = 0.75
"""Below this expected F1, the other networks of the ensemble are asked too."""
_THREADS = ThreadpoolController().select(user_api="blas")
_MOST_BOXES = 30_000
_MOST_OF_LANDMARK = 0.7
_NEARLY_ALL_CHOSEN = 0.97
_HIGHEST_THRESHOLD = 0.5


def choose_by_model(tree: Tree) -> Choice:
    outline = Outline(tree.root)
    if not outline.texts or len(outline.tags) > _MOST_BOXES:
        dropped: list[Node] = list(boilerplate_in(tree.root))
        return Choice(dropped, "plain", confidence.of_unscored(tree, dropped))
    scores, threshold = _score(tree, outline)
    keep = make_coherent(outline, scores, threshold, tree.url)
    trust = confidence.of_scored(keep, scores, outline.sizes)
    landmark = main_landmark(tree)
    if landmark and _is_plain_document(landmark, outline, keep):
        return Choice(outside_landmark(tree, landmark), "plain", trust)
    return Choice(outline.dropped_nodes(keep), "model", trust)


def _score(tree: Tree, outline: Outline) -> tuple[list[float], float]:
    """Return each block's score, and the lowest score to keep."""
    features = describe(tree, outline)
    with _THREADS.limit(limits=1):  # for matrices this small, BLAS's threads only burn the other cores
        predictions = network.shipped_model().predictions(features)
        scores = next(predictions)
        threshold, expected_f1 = best_cut(scores, features.sizes)
        if expected_f1 < _SURE_F1:
            scores = np.mean([scores, *predictions], axis=0)
            threshold, _ = best_cut(scores, features.sizes)
    return scores.tolist(), threshold


def _is_plain_document(landmark: Element, outline: Outline, keep: list[bool]) -> bool:
    """Return whether a site's `<main>` holds all that was chosen and little else, as that of a hosted manual does."""
    if landmark not in outline.elements:
        return False
    box = outline.elements.index(landmark)
    sizes = outline.kept_sizes(keep)
    inside = sum(sizes[outline.blocks_in(box)])
    is_filled = inside > _MOST_OF_LANDMARK * outline.size_of(box) and inside > _NEARLY_ALL_CHOSEN * sum(sizes)
    return is_filled and not holds_publishing_boxes(landmark)


def best_cut(scores: NDArray[np.float32], sizes: NDArray[np.float32]) -> tuple[float, float]:
    """Return the lowest score to keep for the best expected F1, and that F1.

    A page of low scores still keeps its best blocks.
    """
    order = np.argsort(-scores, kind="stable")
    expected = np.cumsum((scores * sizes)[order])
    f1 = 2 * expected / (np.cumsum(sizes[order]) + expected[-1] + 1e-6)
    best = f1.argmax()
    return min(float(scores[order[best]]), _HIGHEST_THRESHOLD), float(f1[best])
