"""The best split of one node: which columns to search, and which orders to scan in each."""

from ..engine.growing.arranging import (
    add_up_levels,
    count_levels,
    every_subset,
    missing_first,
    sort_levels,
)
from ..engine.growing.lineup import Order, draw_columns, has_missing, is_category, line_up, rank_at
from ..engine.growing.search import Split, gain_to_beat, no_split, run, split_at, values_around
from ..engine.growing.workspace import ALL_SUBSETS_UP_TO, GrowingTree
from ..engine.nodes import Node
from ..engine.primitives import NONE, Array
from .luck import charge
from .scan import scan


def best_split(tree: GrowingTree, node: Node, columns: Array) -> Split:
    """The split with the largest gain, over every cut of every column."""
    best = no_split()
    for column in columns:
        order = line_up(tree, node, column)
        best = better_cut(tree, node, order, best)
    return best


def choose_split(tree: GrowingTree, node: Node) -> Split:
    """The best split among max_features columns, drawn at random for this node."""
    split, n_drawn, n_more = no_split(), 0, tree.limits.max_features
    while split.column == NONE and n_drawn < tree.x.n_columns:
        split = best_split(tree, node, draw_columns(tree, node, n_drawn, n_more))
        n_drawn += n_more
        n_more = 1  # if none of them could be cut, try one more
    return split


def better_cut(tree: GrowingTree, node: Node, order: Order, best: Split) -> Split:
    """The best cut of one column, if it beats `best`; otherwise `best`."""
    price = charge(tree, node, order)
    can_pay = price <= abs(node.weight * node.impurity)
    for turn in range(n_turns(tree, order) if can_pay else 0):
        arranged = arrange(tree, node, order, turn)
        to_beat = gain_to_beat(tree, node, arranged, best)
        to_beat = max(to_beat, 0.0) + price if price else to_beat  # something must be left over
        gain, cut = run(scan, tree, node, arranged, to_beat)
        if cut != NONE:
            best = split_at(tree, node, arranged, cut, gain - price, price, best)
    return best


def n_turns(tree: GrowingTree, order: Order) -> int:
    """How many scans a column needs at this node."""
    n_classes = tree.totals.shape[1]
    if rank_at(order, 0) == rank_at(order, order.n_cuts):
        return 0  # all its values are equal
    if not is_category(tree, order):
        return 2 if has_missing(order) else 1  # missing values try the right, then the left
    return 1 if n_classes <= 2 or tries_all_subsets(tree, order) else n_classes


def arrange(tree: GrowingTree, node: Node, order: Order, turn: int) -> Order:
    """The order for each of those scans."""
    if not is_category(tree, order):
        return order if turn == 0 else missing_first(tree, order)
    if tries_all_subsets(tree, order):
        return every_subset(tree, order)
    return levels_by_mean(tree, node, order, turn)


def tries_all_subsets(tree: GrowingTree, order: Order) -> bool:
    """With over two classes, no one order is sure to hold the best subset of levels."""
    n_classes = tree.totals.shape[1]
    return n_classes > 2 and count_levels(order) <= ALL_SUBSETS_UP_TO + has_missing(order)


def levels_by_mean(tree: GrowingTree, node: Node, order: Order, k: int) -> Order:
    """Line a category's levels up by their mean target, or by their share of class k."""
    levels = add_up_levels(tree, order, k)
    for level in levels:
        level.mean = level.total / level.weight
    return sort_levels(tree, node, order, levels)


def set_threshold(tree: GrowingTree, node: Node, split: Split, test: Node) -> None:
    """The search knows values by their ranks alone. Only now are two of them looked up."""
    below, test.above = values_around(tree, node, split)
    test.threshold = midpoint(below, test.above)


def midpoint(below: float, above: float) -> float:
    """A threshold with below < threshold <= above, even for neighbouring or huge floats."""
    middle = below / 2 + above / 2
    return middle if below < middle <= above else above
