"""A category of many levels has so many subsets that one fits by luck. It pays for that freedom."""

from numpy import bincount, log, log2, sqrt

from ..engine import ENTROPY, GINI, MISCLASSIFICATION, Array, GrowingTree, Node, Order, stretch
from .levels import count_levels


def charge(tree: GrowingTree, node: Node, order: Order) -> float:
    """What is taken off the gain of any split on this column: its luck, and a margin."""
    n_in_table = tree.columns[order.column].n_values
    if not order.is_category or n_in_table <= tree.limits.many_levels:
        return 0.0
    n_levels = count_levels(order)  # at this node
    rows_a_level = node.n_rows / n_levels
    luck = luck_per_level(tree, node, rows_a_level) * typical_weight(tree, node)
    n_extra = max(n_levels - 2, 0)  # two levels have one split, so they have no freedom
    return with_margin(n_extra) * luck


def with_margin(n_free: int) -> float:
    """The mean of a chi-square with so many degrees of freedom, plus its standard deviation."""
    return n_free + sqrt(2 * n_free)


def luck_per_level(tree: GrowingTree, node: Node, n: float) -> float:
    """About what a useless level of n rows adds to the gain. A cut parts one class from others."""
    p, second = two_largest_shares(tree, node)
    if tree.criterion.kind == GINI:
        return 2 * p * (1 - p)
    if tree.criterion.kind == MISCLASSIFICATION:
        return lucky_errors(p, second, n)
    if tree.criterion.kind == ENTROPY and p < 1:
        return lucky_bits(p, n)
    return abs(node.impurity)  # in regression, the variance


def lucky_errors(p: float, second: float, n: float) -> float:
    """At most how far, on average, the second class overtakes the first among n rows."""
    lead = n * (p - second)
    mean_square = n * (p + second) + lead * lead * (1 - 1 / n)  # of the lead, by chance
    return (sqrt(mean_square) - lead) / 2


def lucky_bits(p: float, n: float) -> float:
    """Half a nat for a large level, and all the entropy for one row; less if a class is rare."""
    q = 1 - p
    half_a_nat = 0.5 / log(2)
    entropy = -p * log2(p) - q * log2(q)
    most_a_row = p * log2(1 + q / (n * p)) + q * log2(1 + p / (n - n * p))  # by Jensen's inequality
    return min(max(half_a_nat, entropy), n * most_a_row)


def two_largest_shares(tree: GrowingTree, node: Node) -> tuple[float, float]:
    first = 0.0
    second = 0.0
    for total in tree.totals[node.number]:
        second = max(second, min(first, total))
        first = max(first, total)
    return first / node.weight, second / node.weight


def typical_weight(tree: GrowingTree, node: Node) -> float:
    """The mean weight of a node's rows; more, if the heavy ones make most of its variance."""
    totals = tree.totals[node.number]
    squares = 0.0
    weighted_squares = 0.0
    for item in stretch(tree.items, node):
        if len(totals) > 1:
            residual = 1 - totals[item.slot] / node.weight
        else:
            residual = item.amount / item.weight
        square = item.weight * residual * residual
        squares += square
        weighted_squares += square * item.weight
    mean_weight = node.weight / node.n_rows
    return max(mean_weight, weighted_squares / squares) if squares else mean_weight


def differ_by_more_than_luck(level: Array, y: Array) -> bool:
    """Whether the levels' means lie further apart than those of random groups usually would."""
    n_rows = bincount(level)
    totals = bincount(level, weights=y - y.mean())
    is_met = n_rows > 0
    explained = (totals[is_met] ** 2 / n_rows[is_met]).sum()
    n_free = is_met.sum() - 1
    return n_free > 0 and explained > with_margin(n_free) * y.var()
