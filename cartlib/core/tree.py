"""A fitted tree, and how a row finds its leaf."""

from typing import Any

import numpy as np

from ..engine import (
    LEFT,
    NONE,
    RIGHT,
    UNSEEN,
    Array,
    Descent,
    FlatTree,
    Matrix,
    Node,
    Trees,
    branch_of_level,
    compiled,
    descend,
)


def branch_taken(tree: Any, node: Node, value: float) -> int:
    """The branch that a row takes, given its value of the feature that the node tests."""
    if is_missing(value):
        return branch_of_missing(node)
    if is_level(node, value):
        return branch_of_level(tree.routes, node, value)
    return LEFT if value < node.threshold else RIGHT


def is_missing(value: float) -> bool:
    return value != value  # true of NaN alone


def is_level(node: Node, value: float) -> bool:
    """Whether a value must be looked up. A known level of an ordered category need not be."""
    return node.n_routes > 0 or value == UNSEEN


def branch_of_missing(node: Node) -> int:
    """Where the missing values went in training or, if there were none, the node's fallback."""
    return node.fallback if node.missing == NONE else node.missing


@compiled
def walk_down(trees: Trees, x: Matrix, descent: Descent) -> None:
    """Take every row from the root of each tree, branch after branch, as far as it can go."""
    descend(branch_taken, trees, x, descent)


def total_of(trees: Trees, x: Matrix, start: Any = 0.0, rate: float = 1.0) -> Array:
    """For each row, `start` plus `rate` times the value of its leaf in each of the trees."""
    n_values = trees.value.shape[1]
    descent = Descent.of(x, start + np.zeros(n_values), rate)
    walk_down(trees, x, descent)
    return descent.total


class Tree(FlatTree):
    """`nodes` lists the root and then each level. `value` has a node's mean, or class shares."""

    def apply(self, x: Matrix) -> Array:
        """The node where each row ends."""
        descent = Descent.of(x)
        walk_down(Trees.of(self), x, descent)
        return descent.reached

    def predict(self, x: Matrix) -> Array:
        """For each row, the value of its leaf."""
        return self.value.take(self.apply(x), axis=0)

    def gain_by_column(self, n_columns: int) -> Array:
        """Variable importance: the gains of all the splits on each column."""
        splits = self.nodes[self.nodes["n_children"] > 0]
        gains = np.bincount(splits["column"], weights=splits["gain"], minlength=n_columns)
        return gains.astype(float)
