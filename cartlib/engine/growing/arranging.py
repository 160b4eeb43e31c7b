"""Other orders of the same items, for missing values and for the subsets of a category.

The scan knows one move: take the next item from the right side to the left. Everything else comes
down to giving it the right items in the right order.
"""

import math

from ..nodes import LEFT, Node
from ..primitives import Array, lowest_bit
from ..table.sorting import copy_into, sort_entries
from .lineup import Order, rank_at
from .workspace import GrowingTree, stretch


def missing_first(tree: GrowingTree, order: Order) -> Order:
    """Move the missing values to the front, joined to the lowest value so that they go left."""
    entries, arranged, n_known = order.entries, tree.room.spare, len(order.entries)
    while n_known and entries[n_known - 1].rank == entries[-1].rank:
        n_known -= 1
    copy_into(arranged, entries[n_known:])
    copy_into(arranged[len(entries) - n_known :], entries[:n_known])
    for entry in arranged[: len(entries) - n_known]:
        entry.rank = entries[0].rank
    return Order(order.column, order.n_cuts, arranged[: len(entries)], order.items, LEFT)


def count_levels(order: Order) -> int:
    """How many levels the node has in this column. Missing is one of them."""
    n_levels = 1
    for i in range(order.n_cuts):
        n_levels += rank_at(order, i) != rank_at(order, i + 1)
    return n_levels


def two_largest_shares(tree: GrowingTree, node: Node) -> tuple[float, float]:
    first, second = 0.0, 0.0
    for total in tree.totals[node.number]:
        first, second = max(first, total), max(second, min(first, total))
    return first / node.weight, second / node.weight


def typical_weight(tree: GrowingTree, node: Node) -> float:
    """The mean weight of a node's rows; more, if the heavy ones make most of its variance."""
    totals, weighted, variance = tree.totals[node.number], 0.0, 0.0
    for item in stretch(tree.items, node):
        miss = 1 - totals[item.slot] / node.weight if len(totals) > 1 else item.amount / item.weight
        variance += item.weight * miss * miss
        weighted += item.weight * miss * miss * item.weight
    return max(node.weight / node.n_rows, weighted / variance if variance else 0.0)


def add_up_levels(tree: GrowingTree, order: Order, slot: int) -> Array:
    """For each level: its weight, and the total of its residuals or of its rows in one class."""
    entries, levels, n_levels = order.entries, tree.room.levels, 0
    first, total, weight = 0, 0.0, 0.0
    for i in range(len(entries)):
        item = order.items[entries[i].item]
        total, weight = total + item.amount * (item.slot == slot), weight + item.weight
        if i + 1 == len(entries) or entries[i + 1].rank != entries[i].rank:
            level = levels[n_levels]
            level.total, level.weight, level.first = total, weight, first
            n_levels, first, total, weight = n_levels + 1, i + 1, 0.0, 0.0
    return levels[:n_levels]


def sort_levels(tree: GrowingTree, node: Node, order: Order, levels: Array) -> Order:
    """Means are sorted as 32-bit whole numbers, so that rounding cannot reorder equal ones."""
    room, n = tree.room, 0
    spread = 1.0 if tree.totals.shape[1] > 1 else math.sqrt(node.risk / node.weight)
    for level in levels:
        spread = max(spread, abs(level.mean))
    keys = room.keys[: len(levels)]
    for i in range(len(levels)):  # the odd offset keeps round fractions away from the steps
        keys[i].rank = int((levels[i].mean / spread + 1) * (2**31 - 2) + 0.37)
        keys[i].item = levels[i].first
    sort_entries(keys, room.spare, room.buckets)
    for key in keys:
        n = append_level(order.entries, key.item, 0, room.spare, n)
    return Order(order.column, n - 1, room.spare[:n], order.items, order.missing)


def append_level(entries: Array, first: int, offset: int, arranged: Array, n: int) -> int:
    """Add the entries of the level that begins at `entries[first]` to the `n` already arranged."""
    for entry in entries[first:]:
        if entry.rank != entries[first].rank:
            break
        arranged[n].rank, arranged[n].item = entry.rank, entry.item + offset
        n += 1
    return n


def every_subset(tree: GrowingTree, order: Order) -> Order:
    """A walk through all subsets of the levels, moving one level a step (a Gray code).

    A level comes back from the left by adding its negative. The last level never moves.
    """
    levels, size, n = add_up_levels(tree, order, 0), len(order.entries), 0
    for i in range(size):
        item, negative = order.items[i], order.items[i + size]
        negative.amount, negative.weight = -item.amount, -item.weight
        negative.n_rows, negative.slot = -item.n_rows, item.slot
    for step in range(1, (1 << len(levels) - 1) + 1):
        level = lowest_bit(step)
        returning = step >> level + 1 & 1
        n = append_level(order.entries, levels[level].first, returning * size, tree.room.spare, n)
    return Order(order.column, n - 1, tree.room.spare[:n], order.items, order.missing)


def note_subset(tree: GrowingTree, order: Order, cut: int) -> None:
    """List in `tree.routes` the side of each level at this cut. The first level goes left."""
    routes, moved, first, first_moved = tree.routes, order.entries[: cut + 1], 2**32, False
    for entry in order.entries:
        first = min(first, entry.rank)
    for entry in moved:  # a level may move to and fro; its last move counts
        if entry.rank == first:
            first_moved = order.items[entry.item].n_rows > 0
    for entry in order.entries:
        routes[entry.rank].level, routes[entry.rank].branch = entry.rank, first_moved
    for entry in moved:
        routes[entry.rank].branch = (order.items[entry.item].n_rows > 0) != first_moved
