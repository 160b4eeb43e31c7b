"""Line a node's rows up by their rank in one column: the order that the scan works through."""

from typing import NamedTuple

from ..nodes import RIGHT, Node
from ..primitives import NONE, Array, Record, lowest_bit, prefetch, signed, unsigned
from ..table.sorting import GOLDEN, KEPT
from .counting import count_values
from .workspace import GrowingTree, Tally, bits_for, stretch


class Order(NamedTuple):
    """The items of one node, as they are to be moved from the right of a cut to the left."""

    column: int
    n_cuts: int
    entries: Array  # each has a rank, and names an item
    items: Array
    missing: int  # the side on which a number's missing values start; NONE if there are none


def new_order(tree: GrowingTree, j: int, entries: Array, items: Array) -> Order:
    missing = RIGHT if entries[-1].rank == tree.columns[j].n_values else NONE
    return Order(signed(j), len(entries) - 1, entries, items, missing)


def is_category(tree: GrowingTree, order: Order) -> bool:
    return tree.columns[order.column].is_category


def has_missing(order: Order) -> bool:
    return order.missing != NONE


def item_at(order: Order, i: int) -> Record:
    prefetch(order.items, order.entries[unsigned(min(i + 32, order.n_cuts))].item)
    return order.items[order.entries[unsigned(i)].item]


def rank_at(order: Order, i: int) -> int:
    return order.entries[unsigned(i)].rank


def mix(seed: int) -> int:
    """The next number of a random stream that needs no shared state (SplitMix64)."""
    z = unsigned(seed + unsigned(GOLDEN))
    z = unsigned((z ^ z >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9))
    z = unsigned((z ^ z >> unsigned(27)) * unsigned(0x94D049BB133111EB))
    return z ^ z >> unsigned(31)


def random_bits(node: Node, i: int) -> int:
    """The i-th number of a node's own random stream."""
    return mix(mix(node.seed) + unsigned(i))


def draw_columns(tree: GrowingTree, node: Node, n_drawn: int, n_more: int) -> Array:
    """Some more columns, at random unless all are wanted at once, made ready to be lined up."""
    columns, p = tree.room.drawn, len(tree.columns)
    for j in range(0 if n_drawn else p):
        columns[j] = j
    for i in range(n_drawn, n_drawn + n_more if n_more < p else 0):
        pick = i + signed(random_bits(node, i) % unsigned(p - i))
        columns[i], columns[pick] = columns[pick], columns[i]
    return count_values(tree, node, columns[n_drawn : n_drawn + n_more])


def one_column(tree: GrowingTree, node: Node, j: int) -> Array:
    tree.room.drawn[0] = j
    return count_values(tree, node, tree.room.drawn[:1])


def take_cell(tally: Tally, cells: Array, at: int, bits: int, n: int) -> int:
    """Empty a cell into item `n`; return the number of items, which an empty cell leaves as is."""
    cell, item = cells[unsigned(at)], tally.items[n]
    amount, weight, n_rows = cell[0], cell[1], int(cell[2])
    cell[0] = cell[1] = cell[2] = 0.0
    item.amount, item.weight, item.n_rows, item.slot = amount, weight, n_rows, at & (1 << bits) - 1
    tally.entries[n].rank, tally.entries[n].item = at >> bits, n
    return n + unsigned(n_rows > 0)


def line_up(tree: GrowingTree, node: Node, j: int) -> Order:
    """A node's order in column `j`, with missing values last. This uses up the column's count."""
    column, tally = tree.columns[j], tree.tally
    if column.counted == KEPT:
        return new_order(tree, j, stretch(tree.order[j], node), tree.items)
    cells, bits = tally.cells[tally.first_cell[j] :], bits_for(tree.totals.shape[1])
    n, n_cells = unsigned(0), (column.n_values + 1) << bits
    tally.first_cell[-1] -= 1
    if n_cells <= 2 * node.n_rows:
        for at in range(n_cells):
            n = take_cell(tally, cells, at, bits, n)
        return new_order(tree, j, tally.entries[:n], tally.items)
    for place in range(node.start, node.start + node.n_rows):  # most cells are empty: mark the rest
        rank = signed(tree.ranks[tree.rows[place], column.counted])
        at = (rank << bits) + tree.items[place].slot
        tally.filled[unsigned(at >> 6)] |= unsigned(1) << unsigned(at & 63)
    for word in range((n_cells + 63) // 64):
        filled, tally.filled[word] = tally.filled[word], 0
        while filled:
            n = take_cell(tally, cells, 64 * word + lowest_bit(filled), bits, n)
            filled &= filled - unsigned(1)
    return new_order(tree, j, tally.entries[:n], tally.items)
