"""Other orders of the same items, for missing values and for the subsets of a category.

The scan knows one move: take the next item from the right side to the left. Everything else comes
down to giving it the right items in the right order.
"""

from ..nodes import LEFT
from ..primitives import Array, lowest_bit
from ..table.sorting import copy_into, sort_entries
from .lineup import Order
from .workspace import GrowingTree


def rearranged(order: Order, entries: Array, missing: int) -> Order:
    return Order(
        column=order.column,
        is_category=order.is_category,
        n_cuts=len(entries) - 1,
        entries=entries,
        items=order.items,
        missing=missing,
    )


def missing_first(tree: GrowingTree, order: Order) -> Order:
    """Move the missing values to the front, joined to the lowest value so that they go left."""
    entries = order.entries
    n_known = len(entries)
    while n_known > 0 and entries[n_known - 1].rank == entries[-1].rank:
        n_known -= 1
    n_missing = len(entries) - n_known
    arranged = tree.room.spare[: len(entries)]
    copy_into(arranged, entries[n_known:])
    copy_into(arranged[n_missing:], entries[:n_known])
    for entry in arranged[:n_missing]:
        entry.rank = entries[0].rank
    return rearranged(order, arranged, LEFT)


def add_up_levels(tree: GrowingTree, order: Order, slot: int) -> Array:
    """For each level: its weight, and the total of its residuals or of its rows in one class."""
    entries = order.entries
    n_levels = 0
    first = 0
    total = 0.0
    weight = 0.0
    for i in range(len(entries)):
        item = order.items[entries[i].item]
        total += item.amount if item.slot == slot else 0.0
        weight += item.weight
        ends_level = i + 1 == len(entries) or entries[i + 1].rank != entries[i].rank
        if ends_level:
            level = tree.room.levels[n_levels]
            level.total = total
            level.weight = weight
            level.first = first
            n_levels += 1
            first = i + 1
            total = 0.0
            weight = 0.0
    return tree.room.levels[:n_levels]


def order_of_levels(tree: GrowingTree, order: Order, levels: Array) -> Order:
    """Take the levels by their `key`. Those with equal keys keep their order."""
    room = tree.room
    keys = room.keys[: len(levels)]
    for i in range(len(levels)):
        keys[i].rank = levels[i].key
        keys[i].item = levels[i].first
    sort_entries(keys, room.spare, room.buckets)
    n_arranged = 0
    for key in keys:
        n_arranged = append_level(room.spare, n_arranged, order.entries[key.item :], 0)
    return rearranged(order, room.spare[:n_arranged], order.missing)


def append_level(arranged: Array, n_arranged: int, entries: Array, item_offset: int) -> int:
    """Add the level with which `entries` begin, and return the new number of entries arranged."""
    for entry in entries:
        if entry.rank != entries[0].rank:
            break
        arranged[n_arranged].rank = entry.rank
        arranged[n_arranged].item = entry.item + item_offset
        n_arranged += 1
    return n_arranged


def every_subset(tree: GrowingTree, order: Order) -> Order:
    """A walk through all subsets of the levels, moving one level a step (a Gray code).

    A level comes back from the left by adding its negative. The last level never moves.
    """
    levels = add_up_levels(tree, order, 0)
    n_items = len(order.entries)
    for i in range(n_items):
        item = order.items[i]
        negative = order.items[i + n_items]
        negative.amount = -item.amount
        negative.weight = -item.weight
        negative.n_rows = -item.n_rows
        negative.slot = item.slot
    n_subsets = 1 << (len(levels) - 1)
    n_arranged = 0
    for step in range(1, n_subsets + 1):
        moving = lowest_bit(step)
        comes_back = (step >> (moving + 1)) & 1  # on every second move of its own
        item_offset = n_items if comes_back else 0
        entries = order.entries[levels[moving].first :]
        n_arranged = append_level(tree.room.spare, n_arranged, entries, item_offset)
    return rearranged(order, tree.room.spare[:n_arranged], order.missing)
