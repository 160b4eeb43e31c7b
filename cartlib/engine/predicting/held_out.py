"""Score a tree on held-out rows at every alpha: pruning only stops a row sooner on its way down."""

from typing import Any, NamedTuple

import numpy as np

from ..primitives import NONE, Array, read_only
from ..table.matrix import Matrix, value_at


class Data(NamedTuple):
    x: Matrix
    y: Array
    weight: Array
    regression: bool


class Walk(NamedTuple):
    data: Data
    rows: Array
    vote: Array  # each node's class
    n_alphas: Array  # for each node, how many of the alphas keep its split
    changes: Array  # in the sums of loss and of squared loss, from one alpha to the one before


def new_walk(data: Data, rows: Array, vote: Array, alphas: Array, split_below: Array) -> Walk:
    data = Data(data.x, read_only(data.y), read_only(data.weight), data.regression)
    n_alphas, changes = alphas.searchsorted(split_below), np.zeros((len(alphas) + 1, 2))
    return Walk(data, rows.astype(int), vote, n_alphas, changes)


def add_losses(branch_taken: Any, loss_of: Any, tree: Any, walk: Walk) -> None:
    """Walk the rows down; each step changes the loss for the alphas that keep its split."""
    (x, y, weight, _), changes = walk.data, walk.changes
    for row in walk.rows:
        t, slot, before = 0, len(changes) - 1, 0.0
        while True:
            node, loss = tree.nodes[t], loss_of(tree, walk, t, y[row])
            changes[slot, 0] += weight[row] * (loss - before)
            changes[slot, 1] += weight[row] * (loss * loss - before * before)
            if not node.n_children:
                break
            branch = branch_taken(tree, node, value_at(x, row, node.column))
            if branch == NONE:
                break
            t, slot, before = node.first_child + branch, walk.n_alphas[t], loss


def losses_by_alpha(walk: Walk) -> Array:
    return walk.changes[:0:-1].cumsum(axis=0)[::-1]
