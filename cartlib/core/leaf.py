"""What a leaf predicts, and its risk: what that prediction costs on the leaf's own rows.

Making a leaf also writes its *items*: what each of its rows will add to the scan's running sums.
"""

import numpy as np

from ..engine import SQUARED_ERROR, Array, GrowingTree, Node, stretch
from .impurity import class_impurity
from .ties import TIE

HARMLESS_DRIFT = (TIE / 1000) ** 2  # of the RSS: far too little to break a tie


def make_leaf(tree: GrowingTree, node: Node) -> None:
    if tree.criterion.kind == SQUARED_ERROR:
        fit_mean(tree, node)
    else:
        fit_classes(tree, node)


def leaf_mean(y: Array, weight: Array, rows: Array) -> float:
    """The constant with the least RSS over these rows: their weighted mean."""
    total = 0.0
    total_weight = 0.0
    for row in rows:
        total += weight[row] * y[row]
        total_weight += weight[row]
    return total / total_weight


def fit_mean(tree: GrowingTree, node: Node) -> None:
    """A regression leaf predicts its mean, and risks its RSS."""
    rows = stretch(tree.rows, node)
    mean = leaf_mean(tree.y, tree.weight, rows)
    drift = set_residuals(tree, node, mean, 0.0)
    # The scan counts on residuals that sum to zero. Far from zero, rounding can spoil that.
    if node.weight * drift * drift > HARMLESS_DRIFT * node.risk:
        set_residuals(tree, node, mean, drift)
    if all_equal(tree.y, rows):  # then rounding must leave no risk at all
        mean = tree.y[rows[0]]
        node.risk = 0.0
    tree.totals[node.number, 0] = mean
    node.impurity = node.risk / node.weight


def set_residuals(tree: GrowingTree, node: Node, mean: float, drift: float) -> float:
    """Set a node's items, weight and RSS, measured from mean + drift. Return the mean residual."""
    rows = stretch(tree.rows, node)
    items = stretch(tree.items, node)
    total = 0.0
    total_weight = 0.0
    rss = 0.0
    for i in range(len(rows)):
        weight = tree.weight[rows[i]]
        residual = tree.y[rows[i]] - mean - drift
        set_item(items, i, weight=weight, amount=weight * residual, slot=0)
        total += weight * residual
        total_weight += weight
        rss += weight * residual * residual
    node.weight = total_weight
    node.risk = rss
    return total / node.weight


def all_equal(y: Array, rows: Array) -> bool:
    for row in rows:  # noqa: SIM110 (compiled code has no `all`)
        if y[row] != y[rows[0]]:
            return False
    return True


def fit_classes(tree: GrowingTree, node: Node) -> None:
    """A class leaf adds up each class, and risks the weight outside the largest."""
    rows = stretch(tree.rows, node)
    items = stretch(tree.items, node)
    totals = tree.totals[node.number]
    totals[:] = 0.0
    for i in range(len(rows)):
        k = int(tree.y[rows[i]])
        weight = tree.weight[rows[i]]
        totals[k] += weight
        set_item(items, i, weight=weight, amount=weight, slot=k)
    largest = 0.0
    others = 0.0
    for total in totals:
        others += min(largest, total)
        largest = max(largest, total)
    node.weight = largest + others
    node.risk = others
    node.impurity = class_impurity(tree.criterion, totals, node.weight) if others else 0.0


def set_item(items: Array, i: int, weight: float, amount: float, slot: int) -> None:
    item = items[i]
    item.weight = weight
    item.amount = amount
    item.slot = slot
    item.n_rows = 1


def class_shares(totals: Array) -> Array:
    """Each row of totals as shares. Classes that tie but for rounding are made equal."""
    shares = totals / totals.sum(axis=1, keepdims=True)
    largest = shares.max(axis=1, keepdims=True)
    np.copyto(shares, largest, where=shares >= largest - TIE)
    return shares


def majority(shares: Array) -> Array:
    """For each row of shares, the class that wins the vote. A tie goes to the first."""
    return shares.argmax(axis=1)
