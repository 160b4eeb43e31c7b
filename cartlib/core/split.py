"""The best split of one node: which columns to search, and which orders to scan in each."""

from typing import NamedTuple

import numpy as np

from ..engine import (
    LEFT,
    NONE,
    RIGHT,
    Array,
    GrowingTree,
    Node,
    Order,
    add_up_levels,
    every_subset,
    line_up,
    missing_first,
    rank_at,
    run_scan,
    start_scan,
    value_of_rank,
)
from .chance import draw_columns
from .levels import set_routes, sort_levels, tries_all_subsets
from .luck import charge
from .scan import scan
from .ties import tolerance


class Split(NamedTuple):
    gain: float  # less the charge
    charge: float  # for a category of many levels
    column: int
    below: int  # the ranks on either side of the cut
    above: int
    missing: int  # the side that missing values take, or NONE if there are none


def no_split() -> Split:
    return Split(gain=-np.inf, charge=0.0, column=NONE, below=NONE, above=NONE, missing=NONE)


def best_split(tree: GrowingTree, node: Node, columns: Array) -> Split:
    """The split with the largest gain, over every cut of every column."""
    best = no_split()
    for column in columns:
        order = line_up(tree, node, column)
        best = better_cut(tree, node, order, best)
    return best


def choose_split(tree: GrowingTree, node: Node) -> Split:
    """The best split among max_features columns, drawn at random for this node."""
    split = no_split()
    n_drawn = 0
    n_more = tree.limits.max_features
    while split.column == NONE and n_drawn < tree.x.n_columns:
        columns = draw_columns(tree, node, n_drawn, n_more)
        split = best_split(tree, node, columns)
        n_drawn += n_more
        n_more = 1  # if none of them could be cut, try one more
    return split


def better_cut(tree: GrowingTree, node: Node, order: Order, best: Split) -> Split:
    """The best cut of one column, if it beats `best`; otherwise `best`."""
    price = charge(tree, node, order)
    if price > abs(node.weight * node.impurity):  # more than any cut can gain
        return best
    tie = tolerance(tree, node)
    for turn in range(n_turns(tree, order)):
        arranged = arrange(tree, node, order, turn)
        to_beat = gain_to_beat(arranged, best, price, tie)
        gain, cut = run_scan(scan, start_scan(tree, node, tie), arranged, to_beat)
        if cut == NONE:
            continue
        is_tied = gain - price <= best.gain + tie
        if not is_tied or rank_at(arranged, cut) < best.below:  # a tie goes to the lower threshold
            best = split_at(tree, arranged, cut, gain - price, price)
    return best


def gain_to_beat(order: Order, best: Split, price: float, tie: float) -> float:
    """What a cut along this order must gain in order to be looked at."""
    if price:
        return max(best.gain, 0.0) + price  # something must be left over
    if order.missing == LEFT and best.column == order.column:
        return best.gain - 2 * tie  # a number's second scan may tie, at a lower threshold
    return best.gain


def split_at(tree: GrowingTree, order: Order, cut: int, gain: float, price: float) -> Split:
    """The split that a scan has found. A category's subset is left in `tree.routes`."""
    missing = order.missing
    if order.is_category:
        set_routes(tree, order, cut)
        if missing != NONE:
            rank_of_missing = tree.columns[order.column].n_values
            missing = LEFT if tree.routes[rank_of_missing].branch == LEFT else RIGHT
    return Split(
        gain=gain,
        charge=price,
        column=order.column,
        below=rank_at(order, cut),
        above=rank_at(order, cut + 1),
        missing=missing,
    )


def n_turns(tree: GrowingTree, order: Order) -> int:
    """How many scans a column needs at this node."""
    n_classes = tree.totals.shape[1]
    if rank_at(order, 0) == rank_at(order, order.n_cuts):
        return 0  # all its values are equal
    if not order.is_category:
        return 1 if order.missing == NONE else 2  # missing values try the right, then the left
    if n_classes <= 2 or tries_all_subsets(tree, order):
        return 1
    return n_classes


def arrange(tree: GrowingTree, node: Node, order: Order, turn: int) -> Order:
    """The order for each of those scans."""
    if not order.is_category:
        return order if turn == 0 else missing_first(tree, order)
    if tries_all_subsets(tree, order):
        return every_subset(tree, order)
    return levels_by_mean(tree, node, order, turn)


def levels_by_mean(tree: GrowingTree, node: Node, order: Order, k: int) -> Order:
    """Line a category's levels up by their mean target, or by their share of class k."""
    levels = add_up_levels(tree, order, k)
    for level in levels:
        level.mean = level.total / level.weight
    return sort_levels(tree, node, order, levels)


def values_around(tree: GrowingTree, node: Node, split: Split) -> tuple[float, float]:
    """The values on either side of a cut. The search knew them by their ranks alone."""
    column = tree.columns[split.column]
    if column.is_binned and split.above < column.n_values:
        middle_edge = (split.below + split.above - 1) // 2  # the node may lack the bins between
        edge = tree.edges[split.column, middle_edge]
        return edge.below, edge.above
    below = value_of_rank(tree, node, split.column, split.below)
    above = value_of_rank(tree, node, split.column, split.above)
    return below, above


def midpoint(below: float, above: float) -> float:
    """A threshold with below < threshold <= above, even for neighbouring or huge floats."""
    middle = below / 2 + above / 2
    return middle if below < middle <= above else above
