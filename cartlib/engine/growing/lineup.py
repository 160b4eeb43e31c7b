"""Line a node's rows up by their rank in one column: the order that the scan works through."""

from typing import NamedTuple

import numpy as np

from ..nodes import RIGHT, Node
from ..primitives import NONE, Array, Record, lowest_bit, prefetch, signed, unsigned
from ..table.matrix import value_at
from ..table.ranking import KEPT
from .counting import AMOUNT, N_ROWS, WEIGHT
from .workspace import GrowingTree, Tally, stretch


class Order(NamedTuple):
    """The items of one node, as they are to be moved from the right of a cut to the left."""

    column: int
    is_category: bool
    n_cuts: int
    entries: Array  # each has a rank, and names an item
    items: Array
    missing: int  # the side on which a number's missing values start; NONE if there are none


def item_at(order: Order, i: int) -> Record:
    soon = unsigned(min(i + 32, order.n_cuts))
    prefetch(order.items, order.entries[soon].item)
    return order.items[order.entries[unsigned(i)].item]


def rank_at(order: Order, i: int) -> int:
    return signed(order.entries[unsigned(i)].rank)


def line_up(tree: GrowingTree, node: Node, j: int) -> Order:
    """A node's order in column `j`, with missing values last. This uses up the column's count."""
    column = tree.columns[j]
    if column.counted == KEPT:
        entries = stretch(tree.order[j], node)
        items = tree.items
    else:
        entries = tree.tally.entries[: take_cells(tree, node, j)]
        items = tree.tally.items
    return Order(
        column=signed(j),
        is_category=column.is_category,
        n_cuts=len(entries) - 1,
        entries=entries,
        items=items,
        missing=RIGHT if entries[-1].rank == column.n_values else NONE,
    )


def take_cells(tree: GrowingTree, node: Node, j: int) -> int:
    """Empty a column's cells into the tally's items, and count the items."""
    tally = tree.tally
    tally.n_unread[0] -= 1
    cells = tally.cells[tally.first_cell[j] :]
    n_cells = (tree.columns[j].n_values + 1) << tally.class_bits
    n_items = unsigned(0)
    if n_cells <= 2 * node.n_rows:
        for at in range(n_cells):
            n_items = take_cell(tally, cells, at, n_items)
        return n_items
    mark_filled(tree, node, j)  # most cells are empty, so visit only the others
    for word in range((n_cells + 63) // 64):
        filled = tally.filled[word]
        tally.filled[word] = 0
        while filled:
            n_items = take_cell(tally, cells, 64 * word + lowest_bit(filled), n_items)
            filled &= filled - unsigned(1)  # clears that bit
    return n_items


def mark_filled(tree: GrowingTree, node: Node, j: int) -> None:
    """Set the bit of each cell of column `j` that holds some of the node's rows."""
    counted = tree.columns[j].counted
    for place in range(node.start, node.start + node.n_rows):
        rank = signed(tree.ranks[tree.rows[place], counted])
        at = (rank << tree.tally.class_bits) + tree.items[place].slot
        word = unsigned(at >> 6)  # of 64 bits
        tree.tally.filled[word] |= unsigned(1) << unsigned(at & 63)


def take_cell(tally: Tally, cells: Array, at: int, n_items: int) -> int:
    """Empty a cell into the next item, and return the new number of items."""
    cell = cells[unsigned(at)]
    n_rows = int(cell[N_ROWS])
    item = tally.items[n_items]
    item.amount = cell[AMOUNT]
    item.weight = cell[WEIGHT]
    item.n_rows = n_rows
    item.slot = at & ((1 << tally.class_bits) - 1)
    cell[AMOUNT] = cell[WEIGHT] = cell[N_ROWS] = 0.0
    entry = tally.entries[n_items]
    entry.rank = at >> tally.class_bits
    entry.item = n_items
    # The next cell overwrites an empty one: cheaper than an `if` that cannot be predicted.
    return n_items + unsigned(n_rows > 0)


def value_of_rank(tree: GrowingTree, node: Node, j: int, rank: int) -> float:
    """The value that has this rank in column `j`, read from one of the node's rows."""
    column = tree.columns[j]
    if rank == column.n_values:
        return np.inf  # the missing values lie beyond every number
    at = signed(node.start)
    if column.counted == KEPT:
        while tree.order[j, at].rank != rank:
            at += 1
        return value_at(tree.x, tree.rows[tree.order[j, at].item], j)
    while tree.ranks[tree.rows[at], column.counted] != rank:
        at += 1
    return value_at(tree.x, tree.rows[at], j)
