"""The best cut along one order of a node's rows, in one pass, by running sums.

An *item* of the order is one row, or all the rows that share a value and a class. Its `amount` is
its weighted residual or, for classes, just its weight.
"""

from typing import Any, NamedTuple

from ..engine import (
    GINI,
    MISCLASSIFICATION,
    NONE,
    SQUARED_ERROR,
    Order,
    ScannedNode,
    item_at,
    rank_at,
    with_kind,
)
from .impurity import class_impurity
from .ties import beats


class Side(NamedTuple):
    """The running sums of the rows to the left of a cut."""

    n_rows: int
    weight: float
    total: float  # in regression, of their weighted residuals


def scan(node: ScannedNode, order: Order, best_gain: float) -> tuple[float, int]:
    """Move the rows left one by one, and find the cut that gains most, if it beats best_gain."""
    left = Side(n_rows=0, weight=0.0, total=0.0)
    best_cut = NONE
    for cut in range(order.n_cuts):
        left = move_left(node, left, item_at(order, cut))
        if may_cut(node, left, order, cut):
            gain = split_gain(node, left)
            if beats(node, gain, best_gain):
                best_gain = gain
                best_cut = cut
    return best_gain, best_cut


def move_left(node: ScannedNode, left: Side, item: Any) -> Side:
    """Add one more item to the running sums."""
    if node.criterion.kind != SQUARED_ERROR:
        node.left_totals[item.slot] += item.amount
        node.right_totals[item.slot] -= item.amount
    return Side(
        n_rows=left.n_rows + item.n_rows,
        weight=left.weight + item.weight,
        total=left.total + item.amount,
    )


def may_cut(node: ScannedNode, left: Side, order: Order, cut: int) -> bool:
    """No threshold separates equal values, and each side needs enough rows."""
    return (
        rank_at(order, cut) != rank_at(order, cut + 1)
        and left.n_rows >= node.min_samples_leaf
        and node.n_rows - left.n_rows >= node.min_samples_leaf
    )


def split_gain(node: ScannedNode, left: Side) -> float:
    if node.criterion.kind == SQUARED_ERROR:
        return rss_decrease(node, left)
    gain = impurity_decrease(node, left)
    if node.criterion.kind == MISCLASSIFICATION and gain <= node.tolerance:
        # Most cuts save no errors. Gini ranks those, below any that does save one.
        return impurity_decrease(with_kind(node, GINI), left) - node.weight
    return gain


def rss_decrease(node: ScannedNode, left: Side) -> float:
    """How far a cut lowers the RSS, from the sum of the residuals that go left."""
    right_weight = node.weight - left.weight
    return left.total * left.total * node.weight / (left.weight * right_weight)


def impurity_decrease(node: ScannedNode, left: Side) -> float:
    """How far a cut lowers size x impurity, from the class totals on each side."""
    right_weight = node.weight - left.weight
    return (
        node.weight * node.impurity
        - left.weight * class_impurity(node.criterion, node.left_totals, left.weight)
        - right_weight * class_impurity(node.criterion, node.right_totals, right_weight)
    )
