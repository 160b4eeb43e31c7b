"""Bagging and random forests: average many trees, each grown on a bootstrap sample.

A forest's other draw, of the columns that each node may search, is in `split.choose_split`.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..engine import Array, Matrix, Trees
from .tree import Tree, total_of


def bootstrap(weight: Array, rng: np.random.Generator) -> Array:
    """Draw n rows with replacement, the heavier more often; count how often each was drawn."""
    rows = weight.nonzero()[0]
    drawn = draw_by_weight(rows, weight[rows], rng)
    return np.bincount(drawn, minlength=len(weight)).astype(float)


def draw_by_weight(rows: Array, weight: Array, rng: np.random.Generator) -> Array:
    """As many draws as there are rows, with replacement."""
    if np.count_nonzero(weight != weight[0]) == 0:  # then there is a quicker way
        return rows[rng.integers(len(rows), size=len(rows))]
    return rng.choice(rows, size=len(rows), p=weight / weight.sum())


def samples(weight: Array, n_trees: int, seed: int) -> Iterator[Array]:
    """The weights of each tree. They are drawn in order, so threads and clusters change nothing."""
    rng = np.random.default_rng(seed)
    return (bootstrap(weight, rng) for _ in range(n_trees))


def seeds_of_trees(n_trees: int, seed: int) -> range:
    """For their roots' draws. Each forest has a range of its own."""
    first = seed * 2**24
    return range(first, first + n_trees)


def average(trees: Trees, x: Matrix) -> Array:
    """The forest's prediction: the mean of its trees' means, or of their class shares."""
    return total_of(trees, x) / trees.n_trees


def out_of_bag(trees: list[Tree], weights: Iterable[Array], x: Matrix) -> Array:
    """For each training row, the average of the trees that never saw it; NaN if all did."""
    total = np.zeros((x.n_rows, trees[0].value.shape[1]))
    n_trees = np.zeros((x.n_rows, 1))
    for tree, weight in zip(trees, weights, strict=True):
        is_out = (weight == 0)[:, None]
        total += np.where(is_out, tree.predict(x), 0.0)
        n_trees += is_out
    return total / np.where(n_trees > 0, n_trees, np.nan)
