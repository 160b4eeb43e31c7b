"""Add up a node's rows per value and class, in the columns that are not kept sorted.

A *cell* is a row of four floats: the amount, weight and number of its rows, and a spare.
"""

from typing import Any

from ..nodes import Node
from ..primitives import NONE, Array, add_four, claim, prefetch, signed, unsigned
from ..table.sorting import KEPT, copy_into
from .criterion import SQUARED_ERROR
from .workspace import GrowingTree, bits_for, stretch, worth_saving


def count_values(tree: GrowingTree, node: Node, columns: Array) -> Array:
    """Fill the tally for all the counted ones among `columns`."""
    tally, n_spots, n_cells = tree.tally, 0, 0
    for j in columns:
        if tree.columns[j].counted != KEPT:
            spot, tally.first_cell[j] = tally.spots[n_spots], n_cells
            spot.counted, spot.first_cell = tree.columns[j].counted, n_cells
            n_spots += 1
            n_cells += (tree.columns[j].n_values + 1) << bits_for(tree.totals.shape[1])
    if node.saved != NONE:
        copy_into(tally.cells.reshape(-1), tree.saved[node.saved].reshape(-1))
    elif n_spots:
        count_rows(tree, node, n_spots, node.number == 0 and len(columns) == len(tree.columns))
    tally.first_cell[-1] = n_spots
    return columns


def count_rows(tree: GrowingTree, node: Node, n_spots: int, may_save: bool) -> None:
    cells, spots = tree.tally.cells, tree.tally.spots[:n_spots]
    if tree.tally.first_cell[-1]:  # a reader's edit skipped a column
        cells[:] = 0.0
    rows, items = stretch(tree.rows, node), stretch(tree.items, node)
    count_apart(tree.ranks, rows, items, spots, bits_for(tree.totals.shape[1]), cells)
    if may_save and node.n_rows >= worth_saving(tree) and tree.n_saved[0] < len(tree.saved):
        node.saved = claim(tree.n_saved, 1)
        copy_into(tree.saved[node.saved].reshape(-1), cells.reshape(-1))


def to_count(table: Array, rows: Array, items: Array, i: int) -> Any:
    """Row i's ranks, its class, and what it adds to a cell: nothing, if there is no such row."""
    prefetch(table, rows[unsigned(min(i + 16, len(rows) - 1))])
    item, row = items[unsigned(min(i, len(rows) - 1))], rows[unsigned(min(i, len(rows) - 1))]
    amounts = (item.amount, item.weight, 1.0, 0.0) if i < len(rows) else (0.0, 0.0, 0.0, 0.0)
    return table[row], item.slot, amounts


def count_apart(
    table: Array, rows: Array, items: Array, spots: Array, bits: int, cells: Array
) -> None:
    for i in range(0, len(rows), 2):  # two rows share the work of finding each column
        pair = to_count(table, rows, items, i), to_count(table, rows, items, i + 1)
        for k in range(len(spots)):
            counted, first = spots[k].counted, spots[k].first_cell
            for ranks, slot, amounts in pair:
                add_four(cells, first + (signed(ranks[counted]) << bits) + slot, amounts)


def centre(tree: GrowingTree, node: Node) -> float:
    """What a node's amounts are measured from."""
    return tree.totals[node.number, 0] if tree.criterion.kind == SQUARED_ERROR else 0.0


def deal_counts(tree: GrowingTree, node: Node, left: Node, right: Node) -> None:
    """Count the smaller child. The larger one's counts are its parent's, less those."""
    small, large = (left, right) if left.n_rows < right.n_rows else (right, left)
    root = tree.nodes[0]
    drowned = large.risk < 1e-4 * (root.risk + root.weight * centre(tree, root) ** 2)  # by rounding
    if node.saved == NONE or large.n_rows < worth_saving(tree) or drowned:
        return
    count_rows(tree, small, tree.ranks.shape[1], True)
    large.saved, cells, middle = node.saved, tree.saved[node.saved], centre(tree, node)
    small_shift, large_shift = centre(tree, small) - middle, centre(tree, large) - middle
    for at in range(len(cells)):
        cell, less = cells[at], tree.tally.cells[at]
        n_rows, weight = cell[2] - less[2], cell[1] - less[1]
        amount = cell[0] - (less[0] + less[1] * small_shift) - weight * large_shift
        cell[0], cell[1], cell[2] = amount * (n_rows > 0), weight * (n_rows > 0), n_rows
        less[0] = less[1] = less[2] = 0.0
