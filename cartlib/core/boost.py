"""Gradient boosting: add up small trees, each fitted to what the others still get wrong.

`y` and the scores have one row for a number or for two classes. More classes have a row each,
and then every stage has a tree for each row.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from ..engine.primitives import Array
from .tree import Tree

MAX_STEP = 10.0  # where p(1 - p) is tiny, as in a rare class, Newton's step overshoots wildly


class Stage(NamedTuple):
    """The tree of one stage, or its tree for each class, and the rows that they grew on."""

    trees: list[Tree]
    leaves: list[Array]  # for each tree, the leaf of every row
    weight: Array

    def fitted_values(self) -> Array:
        """What each tree predicts for the training rows."""
        pairs = zip(self.trees, self.leaves, strict=True)
        return np.array([tree.value.take(leaves) for tree, leaves in pairs])


class SquaredError:
    """The loss for a number. The score is the prediction, and a leaf's mean is its best step."""

    def best_constant(self, y: Array, weight: Array) -> Array:
        return np.average(y, axis=1, weights=weight)[:, None]

    def prediction(self, score: Array) -> Array:
        return score

    def with_best_steps(self, stage: Stage, prediction: Array) -> Stage:
        return stage


class LogLoss:
    """The loss for classes. The score is the log odds, and `y` is one in the right class."""

    def best_constant(self, y: Array, weight: Array) -> Array:
        share = np.average(y, axis=1, weights=weight)[:, None].clip(1e-15, 1 - 1e-15)
        return np.log(share / (1 - share) if len(y) == 1 else share)

    def prediction(self, score: Array) -> Array:
        return expit(score) if len(score) == 1 else softmax(score, axis=0)

    def with_best_steps(self, stage: Stage, prediction: Array) -> Stage:
        damping = 1 - 1 / len(prediction) or 1.0  # with more classes, all their scores move at once
        curvatures = stage.weight * prediction * (1 - prediction)
        each = zip(stage.trees, stage.leaves, curvatures, strict=True)
        return stage._replace(trees=[newton_step(*tree, damping) for tree in each])


Loss = SquaredError | LogLoss


def newton_step(tree: Tree, leaves: Array, curvature: Array, damping: float) -> Tree:
    """Turn mean residuals, which are differences of probabilities, into changes of log odds."""
    totals = tree.sum_up(np.bincount(leaves, curvature, len(tree.nodes)))
    mean_curvature = totals / tree.nodes["weight"]
    steps = damping * tree.value / np.maximum(mean_curvature, 1e-150)[:, None]
    return tree._replace(value=steps.clip(-MAX_STEP, MAX_STEP))


def boost(
    grow: Callable[[Array], Stage], y: Array, score: Array, loss: Loss, rate: float
) -> Iterator[Stage]:
    """From a constant score, yield tree after tree, each grown on the residuals so far."""
    while True:
        prediction = loss.prediction(score)
        tree = loss.with_best_steps(grow(y - prediction), prediction)
        score = score + rate * tree.fitted_values()
        yield tree
