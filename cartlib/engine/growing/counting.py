"""Add up a node's rows per value and class, in the columns that are not kept sorted.

A *cell* is a row of four floats: the amount, weight and number of its rows, and a spare.
"""

from typing import NamedTuple

from ..compiling.compiler import not_inlined
from ..nodes import Node
from ..primitives import NONE, Array, add_four, claim, prefetch, signed, unsigned
from ..table.ranking import KEPT
from ..table.sorting import copy_into
from .criterion import SQUARED_ERROR
from .workspace import GrowingTree, stretch

AMOUNT, WEIGHT, N_ROWS = range(3)


class CountedRow(NamedTuple):
    ranks: Array
    slot: int
    adds: tuple[float, float, float, float]  # to a cell


def count_values(tree: GrowingTree, node: Node, columns: Array) -> None:
    """Fill the tally for all the counted ones among `columns`."""
    tally = tree.tally
    n_spots = 0
    n_cells = 0
    for j in columns:
        column = tree.columns[j]
        if column.counted != KEPT:
            tally.first_cell[j] = n_cells
            tally.spots[n_spots].counted = column.counted
            tally.spots[n_spots].first_cell = n_cells
            n_spots += 1
            n_cells += (column.n_values + 1) << tally.class_bits
    if node.saved != NONE:
        copy_cells(tally.cells, tree.saved.cells[node.saved])
    elif n_spots > 0:
        count_rows(tree, node, n_spots)
        if node.number == 0 and len(columns) == len(tree.columns):
            save_counts(tree, node)
    tally.n_unread[0] = n_spots


def copy_cells(target: Array, source: Array) -> None:
    copy_into(target.reshape(-1), source.reshape(-1))


def count_rows(tree: GrowingTree, node: Node, n_spots: int) -> None:
    tally = tree.tally
    if tally.n_unread[0] != 0:  # a reader's edit skipped a column, and left its cells full
        tally.cells[:] = 0.0
    rows = stretch(tree.rows, node)
    items = stretch(tree.items, node)
    add_to_cells(tree.ranks, rows, items, tally.spots[:n_spots], tally.class_bits, tally.cells)


def save_counts(tree: GrowingTree, node: Node) -> None:
    """Keep a copy of the tally, if the node is large and there is room."""
    saved = tree.saved
    if node.n_rows >= saved.least_rows and saved.n_used[0] < len(saved.cells):
        node.saved = claim(saved.n_used, 1)
        copy_cells(saved.cells[node.saved], tree.tally.cells)


def counted_row(ranks: Array, rows: Array, items: Array, i: int) -> CountedRow:
    """A node's i-th row. Past the last, it is the last again, and adds nothing."""
    last = len(rows) - 1
    prefetch(ranks, rows[unsigned(min(i + 16, last))])
    at = unsigned(min(i, last))
    item = items[at]
    adds = (item.amount, item.weight, 1.0, 0.0) if i <= last else (0.0, 0.0, 0.0, 0.0)
    return CountedRow(ranks=ranks[rows[at]], slot=item.slot, adds=adds)


@not_inlined
def add_to_cells(
    ranks: Array, rows: Array, items: Array, spots: Array, class_bits: int, cells: Array
) -> None:
    for i in range(0, len(rows), 2):  # two rows share the work of finding each column
        pair = counted_row(ranks, rows, items, i), counted_row(ranks, rows, items, i + 1)
        for k in range(len(spots)):
            counted = spots[k].counted
            first_cell = spots[k].first_cell
            for row in pair:
                rank = signed(row.ranks[counted])
                add_four(cells, first_cell + (rank << class_bits) + row.slot, row.adds)


def centre(tree: GrowingTree, node: Node) -> float:
    """What a node's amounts are measured from."""
    return tree.totals[node.number, 0] if tree.criterion.kind == SQUARED_ERROR else 0.0


def is_drowned(tree: GrowingTree, node: Node) -> bool:
    """Whether a node's risk is so small that the rounding of the root's sums would show in it."""
    root = tree.nodes[0]
    sum_of_squares = root.risk + root.weight * centre(tree, root) ** 2
    return node.risk < 1e-4 * sum_of_squares


def deal_counts(tree: GrowingTree, node: Node, left: Node, right: Node) -> None:
    """Count the smaller child. The larger one's counts are its parent's, less those."""
    small = left if left.n_rows < right.n_rows else right
    large = right if left.n_rows < right.n_rows else left
    if node.saved == NONE or large.n_rows < tree.saved.least_rows or is_drowned(tree, large):
        return
    count_rows(tree, small, tree.ranks.shape[1])
    save_counts(tree, small)
    large.saved = node.saved
    cells = tree.saved.cells[large.saved]
    small_shift = centre(tree, small) - centre(tree, node)
    large_shift = centre(tree, large) - centre(tree, node)
    for at in range(len(cells)):
        cell = cells[at]
        less = tree.tally.cells[at]
        n_rows = cell[N_ROWS] - less[N_ROWS]
        weight = cell[WEIGHT] - less[WEIGHT]
        small_amount = less[AMOUNT] + less[WEIGHT] * small_shift  # from the parent's centre
        amount = cell[AMOUNT] - small_amount - weight * large_shift
        # Rounding must leave nothing in an empty cell. An `if` could not be predicted.
        cell[AMOUNT] = amount * (n_rows > 0)
        cell[WEIGHT] = weight * (n_rows > 0)
        cell[N_ROWS] = n_rows
        less[AMOUNT] = less[WEIGHT] = less[N_ROWS] = 0.0
