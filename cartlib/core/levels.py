"""A category is split by a subset of its levels. In an order, a level is known by its rank."""

import math
from typing import Any

from ..engine import (
    ALL_SUBSETS_UP_TO,
    LEFT,
    NONE,
    RIGHT,
    Array,
    GrowingTree,
    Node,
    Order,
    order_of_levels,
    rank_at,
)


def count_levels(order: Order) -> int:
    """How many levels the node has in this column. Missing is one of them."""
    n_levels = 1
    for i in range(order.n_cuts):
        if rank_at(order, i) != rank_at(order, i + 1):
            n_levels += 1
    return n_levels


def tries_all_subsets(tree: GrowingTree, order: Order) -> bool:
    """With over two classes, no one order is sure to hold the best subset of levels."""
    n_classes = tree.totals.shape[1]
    most_levels = ALL_SUBSETS_UP_TO
    if order.missing != NONE:
        most_levels += 1
    return n_classes > 2 and count_levels(order) <= most_levels


def sort_levels(tree: GrowingTree, node: Node, order: Order, levels: Array) -> Order:
    """Means are sorted as 32-bit whole numbers, so that rounding cannot reorder equal ones."""
    n_classes = tree.totals.shape[1]
    # The scale is never below the targets' own, lest means that are only rounding be magnified.
    scale = 1.0 if n_classes > 1 else math.sqrt(node.risk / node.weight)
    for level in levels:
        scale = max(scale, abs(level.mean))
    for level in levels:
        from_0_to_2 = level.mean / scale + 1
        # The odd offset keeps round fractions away from the steps between whole numbers.
        level.key = int(from_0_to_2 * (2**31 - 2) + 0.37)
    return order_of_levels(tree, order, levels)


def set_routes(tree: GrowingTree, order: Order, cut: int) -> None:
    """List in `tree.routes` the side of each level at this cut. The lowest rank goes left."""
    moved = order.entries[: cut + 1]  # a level may move to and fro; its last move counts
    lowest_level = rank_at(order, 0)
    for entry in order.entries:
        lowest_level = min(lowest_level, entry.rank)
    lowest_is_out = False
    for entry in moved:
        if entry.rank == lowest_level:
            lowest_is_out = moves_out(order, entry)
    for entry in order.entries:
        tree.routes[entry.rank].level = entry.rank
        tree.routes[entry.rank].branch = RIGHT if lowest_is_out else LEFT
    for entry in moved:
        is_with_lowest = moves_out(order, entry) == lowest_is_out
        tree.routes[entry.rank].branch = LEFT if is_with_lowest else RIGHT


def moves_out(order: Order, entry: Any) -> bool:
    """Whether this move takes a level out of those that the scan began with, or back to them.

    Only `every_subset` moves a level back, by adding a copy of it with negative counts.
    """
    return order.items[entry.item].n_rows > 0
