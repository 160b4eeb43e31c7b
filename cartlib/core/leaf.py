"""What a leaf predicts, and its risk: what that prediction costs on the leaf's own rows."""

import numpy as np

from ..engine.growing.criterion import SQUARED_ERROR
from ..engine.growing.search import TIE
from ..engine.growing.workspace import GrowingTree, set_item, set_residuals, stretch
from ..engine.nodes import Node
from ..engine.primitives import Array
from .impurity import class_impurity


def leaf_mean(y: Array, weight: Array, rows: Array) -> float:
    """The constant with the least RSS over these rows: their weighted mean."""
    total, total_weight = 0.0, 0.0
    for row in rows:
        total += weight[row] * y[row]
        total_weight += weight[row]
    return total / total_weight


def fit_mean(tree: GrowingTree, node: Node) -> None:
    """A regression leaf predicts its mean, and risks its RSS. The scan gets each residual."""
    mean = leaf_mean(tree.y, tree.weight, stretch(tree.rows, node))
    mean, rss = set_residuals(tree, node, mean)
    tree.totals[node.number, 0], node.risk, node.impurity = mean, rss, rss / node.weight


def fit_classes(tree: GrowingTree, node: Node) -> None:
    """A class leaf adds up each class, and risks the weight outside the largest."""
    totals, items = tree.totals[node.number], stretch(tree.items, node)
    totals[:] = 0.0
    for i, row in enumerate(stretch(tree.rows, node)):
        k, weight = int(tree.y[row]), tree.weight[row]
        totals[k] += weight
        set_item(items[i], weight, weight, k)
    largest, others = 0.0, 0.0
    for total in totals:
        largest, others = max(largest, total), others + min(largest, total)
    node.weight, node.risk = largest + others, others
    node.impurity = class_impurity(tree.criterion, totals, node.weight) if others else 0.0


def make_leaf(tree: GrowingTree, node: Node) -> None:
    if tree.criterion.kind == SQUARED_ERROR:
        fit_mean(tree, node)
    else:
        fit_classes(tree, node)


def class_shares(totals: Array) -> Array:
    """Each row of totals as shares. Classes that tie but for rounding are made equal."""
    shares = totals / totals.sum(axis=1, keepdims=True)
    largest = shares.max(axis=1, keepdims=True)
    np.copyto(shares, largest, where=shares >= largest - TIE)
    return shares


def majority(shares: Array) -> Array:
    """For each row of shares, the class that wins the vote. A tie goes to the first."""
    return shares.argmax(axis=1)
