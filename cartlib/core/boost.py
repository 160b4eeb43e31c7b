"""Gradient boosting: add up small trees, each fitted to what the others still get wrong.

A number, or two classes, need one score for each of the table's rows. More classes need one each.
So `y` and `score` are lists of such arrays, and a stage grows a tree for each.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from ..engine import Array
from .tree import Tree

MAX_STEP = 10.0  # where p(1 - p) is tiny, as in a rare class, Newton's step overshoots wildly


class SquaredError:
    """The loss for a number. The score is the prediction, and a leaf's mean is its best step."""

    def best_constant(self, y: Array, weight: Array) -> Array:
        return np.average(y, axis=1, weights=weight, keepdims=True)

    def prediction(self, score: Array) -> Array:
        return score

    def with_best_steps(self, tree: Tree, leaves: Array, weight: Array, prediction: Array) -> Tree:
        return tree


class LogLoss(NamedTuple):
    """The loss for classes. The score is the log odds, and `y` is one in the right class."""

    n_classes: int

    def best_constant(self, y: Array, weight: Array) -> Array:
        share = np.average(y, axis=1, weights=weight, keepdims=True)
        share = share.clip(1e-15, 1 - 1e-15)  # a class may have no weight
        if self.n_classes == 2:
            return np.log(share / (1 - share))
        return np.log(share)

    def prediction(self, score: Array) -> Array:
        return expit(score) if self.n_classes == 2 else softmax(score, axis=0)

    def with_best_steps(self, tree: Tree, leaves: Array, weight: Array, prediction: Array) -> Tree:
        """Newton's step turns a mean residual, a change of probability, into one of log odds."""
        curvature = weight * prediction * (1 - prediction)
        by_leaf = np.bincount(leaves, weights=curvature, minlength=len(tree.nodes))
        mean_curvature = tree.sum_up(by_leaf) / tree.nodes["weight"]
        # With more classes, all their scores move at once.
        damping = 1.0 if self.n_classes == 2 else 1 - 1 / self.n_classes
        steps = damping * tree.value / np.maximum(mean_curvature, 1e-150)[:, None]
        return tree._replace(value=steps.clip(-MAX_STEP, MAX_STEP))


Loss = SquaredError | LogLoss


def boost(
    grow_tree: Callable, y: Array, start: Array, loss: Loss, rate: float, samples: Iterable[Array]
) -> list[Tree]:
    """From a constant score, add tree after tree, each grown on the residuals so far."""
    n_scores, n_rows = y.shape  # one score for each row, unless there are over two classes
    score = np.full((n_scores, n_rows), start)
    trees = []
    for weight in samples:  # one for each stage
        prediction = loss.prediction(score)
        residuals = y - prediction
        for k in range(n_scores):
            tree, leaves = grow_tree(residuals[k], weight)
            tree = loss.with_best_steps(tree, leaves, weight, prediction[k])
            score[k] += rate * tree.value.take(leaves)
            trees.append(tree)
    return trees


def subsample(weight: Array, part: float, rng: np.random.Generator) -> Array:
    """Weights that keep a random part of the rows, drawn without replacement."""
    if part == 1:
        return weight
    rows = np.flatnonzero(weight)
    n_drawn = max(1, int(part * len(rows)))
    drawn = rng.choice(rows, size=n_drawn, replace=False, shuffle=False)
    return weight * np.bincount(drawn, minlength=len(weight))


def targets_of(y: Array, n_classes: int) -> Array:
    """The `y` that `boost` takes, from a number or a class for each row."""
    if n_classes <= 2:
        return np.array([y])
    return np.array([y == k for k in range(n_classes)], float)
