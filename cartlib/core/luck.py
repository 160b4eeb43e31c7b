"""A category of many levels has so many subsets that one fits by luck. It pays for that freedom."""

from numpy import bincount, log, log2, sqrt

from ..engine.growing.arranging import count_levels, two_largest_shares, typical_weight
from ..engine.growing.criterion import ENTROPY, GINI, MISCLASSIFICATION
from ..engine.growing.lineup import Order, is_category
from ..engine.growing.workspace import GrowingTree
from ..engine.nodes import Node
from ..engine.primitives import Array


def charge(tree: GrowingTree, node: Node, order: Order) -> float:
    """What is taken off the gain of any split on this column: its luck, and a margin."""
    n_in_table = tree.columns[order.column].n_values
    if not is_category(tree, order) or n_in_table <= tree.limits.many_levels:
        return 0.0
    n_levels = count_levels(order)  # at this node
    luck = luck_per_level(tree, node, node.n_rows / n_levels) * typical_weight(tree, node)
    return with_margin(max(n_levels - 2, 0)) * luck


def with_margin(n_free: int) -> float:
    """The mean of a chi-square with so many degrees of freedom, plus its standard deviation."""
    return n_free + sqrt(2 * n_free)


def luck_per_level(tree: GrowingTree, node: Node, n: float) -> float:
    """About what a useless level of n rows adds to the gain. A cut parts one class from others."""
    p, second = two_largest_shares(tree, node)
    if tree.criterion.kind == GINI:
        return 2 * p * (1 - p)
    if tree.criterion.kind == MISCLASSIFICATION:  # at most, how far the second class overtakes
        lead = n * (p - second)
        return (sqrt(n * (p + second) + lead * lead * (1 - 1 / n)) - lead) / 2
    if tree.criterion.kind == ENTROPY and p < 1:  # half a nat; more in tiny levels, less if rare
        bound = p * log2(1 + (1 - p) / (n * p)) + (1 - p) * log2(1 + p / (n - n * p))
        return min(max(0.5 / log(2), -p * log2(p) - (1 - p) * log2(1 - p)), n * bound)
    return abs(node.impurity)  # in regression, the variance


def differ_by_more_than_luck(level: Array, y: Array) -> bool:
    """Whether the levels' means lie further apart than those of random groups would."""
    n_rows = bincount(level)
    totals = bincount(level, y - y.mean())
    is_met = n_rows > 0
    explained = (totals[is_met] ** 2 / n_rows[is_met]).sum()
    n_free = is_met.sum() - 1
    return n_free > 0 and explained > with_margin(n_free) * y.var()
