"""Bagging and random forests: average many trees, each grown on a bootstrap sample.

A forest's other draw, of the columns that each node may search, is in `split.choose_split`.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..engine.nodes import Trees
from ..engine.primitives import Array
from ..engine.sampling import draw_by_weight
from ..engine.table.matrix import Matrix
from .tree import Tree, total_of


def bootstrap(weight: Array, rng: np.random.Generator) -> Array:
    """Draw n rows with replacement, the heavier more often; count how often each was drawn."""
    rows = weight.nonzero()[0]
    drawn = draw_by_weight(rows, weight[rows], rng)
    return 1.0 * np.bincount(drawn, minlength=len(weight))


def samples(weight: Array, n_trees: int, seed: int) -> Iterator[Array]:
    """The weights of each tree. They are drawn in order, so threads and clusters change nothing."""
    rng = np.random.default_rng(seed)
    return (bootstrap(weight, rng) for _ in range(n_trees))


def average(trees: Trees, x: Matrix) -> Array:
    """The forest's prediction: the mean of its trees' means, or of their class shares."""
    return total_of(trees, x) / trees.n_trees


def out_of_bag(trees: list[Tree], weights: Iterable[Array], x: Matrix) -> Array:
    """For each training row, the average of the trees that never saw it; NaN if all did."""
    total, n_trees = 0.0, np.zeros((x.n_rows, 1))
    for tree, weight in zip(trees, weights, strict=True):
        unseen = (weight == 0)[:, None]
        total, n_trees = total + tree.predict(x) * unseen, n_trees + unseen
    return total / np.where(n_trees, n_trees, np.nan)
