"""What the search for a split carries along, and how it allows for rounding."""

from typing import Any, NamedTuple

import numpy as np

from ..nodes import LEFT, Node
from ..primitives import NONE, Array, rarely, signed
from ..table.matrix import value_at
from ..table.sorting import KEPT
from .arranging import note_subset
from .criterion import ENTROPY, GINI, SQUARED_ERROR, Criterion
from .lineup import Order, has_missing, is_category, rank_at
from .workspace import GrowingTree

TIE = 1e-10  # numbers this close, relative to their scale, differ by rounding alone


class ScannedNode(NamedTuple):
    """A copy of the node being split, which the processor can keep in its registers."""

    criterion: Criterion
    n_rows: int
    weight: float
    impurity: float
    left_totals: Array  # of the classes, on each side of the cut
    right_totals: Array
    min_samples_leaf: int
    tolerance: float


class Side(NamedTuple):
    """The running sums of the rows to the left of a cut."""

    n_rows: int
    weight: float
    total: float  # in regression, of their weighted residuals


class Split(NamedTuple):
    gain: float  # less the charge
    charge: float
    column: int
    below: int  # the ranks on either side of the cut
    above: int
    missing: int  # the side that missing values take, or NONE if there are none


def no_split() -> Split:
    return Split(-np.inf, 0.0, NONE, NONE, NONE, NONE)


def tolerance(tree: GrowingTree, node: Node) -> float:
    """Gains closer than this are tied."""
    # A class impurity is a difference of numbers near 1, so its rounding does not shrink with it.
    floor = 0.0 if tree.criterion.kind == SQUARED_ERROR else 1e-14
    return node.weight * (TIE * abs(node.impurity) + floor)


def beats(node: ScannedNode, gain: float, best_gain: float) -> bool:
    return rarely(gain > best_gain + node.tolerance) and gain < np.inf


def start_scan(tree: GrowingTree, node: Node) -> ScannedNode:
    """The node with all its rows on the right of the cut."""
    totals, sides = tree.totals[node.number], tree.room.sides
    left, right = sides[0][: len(totals)], sides[1][: len(totals)]
    for k in range(0 if tree.criterion.kind == SQUARED_ERROR else len(totals)):
        left[k], right[k] = 0.0, totals[k]
    rules = tree.limits.min_samples_leaf, tolerance(tree, node)
    return ScannedNode(tree.criterion, node.n_rows, node.weight, node.impurity, left, right, *rules)


def with_kind(node: ScannedNode, kind: Any) -> ScannedNode:
    return ScannedNode(Criterion(kind, *node.criterion[1:]), *node[1:])


def run(scan: Any, tree: GrowingTree, leaf: Node, order: Order, best_gain: float) -> Any:
    return run_apart(scan, start_scan(tree, leaf), order, best_gain)


def run_apart(scan: Any, node: ScannedNode, order: Order, best_gain: float) -> Any:
    """Call the scan. Naming a criterion makes the compiler fit a copy of the scan to it."""
    if node.criterion.kind == SQUARED_ERROR:
        return scan(with_kind(node, SQUARED_ERROR), order, best_gain)
    if node.criterion.kind == GINI:
        return scan(with_kind(node, GINI), order, best_gain)
    if node.criterion.kind == ENTROPY:
        return scan(with_kind(node, ENTROPY), order, best_gain)
    return scan(node, order, best_gain)


def gain_to_beat(tree: GrowingTree, node: Node, order: Order, best: Split) -> float:
    """With a number's missing values on the left, a tie may do, as its threshold may be lower."""
    if order.missing == LEFT and best.column == order.column:
        return best.gain - 2 * tolerance(tree, node)
    return best.gain


def split_at(
    tree: GrowingTree, node: Node, order: Order, cut: int, gain: float, charge: float, best: Split
) -> Split:
    """The split that a scan has found, unless it only ties with `best` at a higher threshold."""
    below, above = signed(rank_at(order, cut)), signed(rank_at(order, cut + 1))
    if gain <= best.gain + tolerance(tree, node) and below >= best.below:
        return best
    missing = order.missing
    if is_category(tree, order):
        note_subset(tree, order, cut)
        if has_missing(order):
            missing = signed(tree.routes[tree.columns[order.column].n_values].branch)
    return Split(gain, charge, order.column, below, above, missing)


def values_around(tree: GrowingTree, node: Node, split: Split) -> tuple[float, float]:
    """The values on either side of a cut. Bins are cut at one of their own edges."""
    j, below, above = split.column, split.below, split.above
    if tree.columns[j].is_binned and above < tree.columns[j].n_values:
        edge = tree.edges[j, (below + above - 1) // 2]
        return edge[0], edge[1]
    return value_of_rank(tree, node, j, below), value_of_rank(tree, node, j, above)


def value_of_rank(tree: GrowingTree, node: Node, j: int, rank: int) -> float:
    """The value that has this rank in column `j`, read from one of the node's rows."""
    column, place = tree.columns[j], signed(node.start)
    if rank == column.n_values:
        return np.inf  # the missing values lie beyond every number
    if column.counted == KEPT:
        while tree.order[j, place].rank != rank:
            place += 1
        place = signed(tree.order[j, place].item)
    else:
        while tree.ranks[tree.rows[place], column.counted] != rank:
            place += 1
    return value_at(tree.x, tree.rows[place], j)
