"""A tree while it grows: its nodes, their rows, and room to work, all allocated beforehand."""

from typing import Any, NamedTuple

import numpy as np

from ..nodes import FITTED, NODE, ROUTE, TEST, Node, children_in
from ..primitives import NONE, Array, read_only, record, unsigned
from ..table.matrix import Matrix
from ..table.sorting import ENTRY, KEPT, MAX_BITS, SortedTable, copy_into
from .criterion import ENTROPY, NO_TABLE, Callback, Criterion, n_log_n_table

GROWING_NODE = record(
    **TEST,
    **FITTED,
    seed="u8",  # draws the columns that a forest's node may search
    charge="f8",  # what its split paid, out of its gain, for a category of many levels
    number="i4",
    start="i4",  # the node owns the places from here, one for each of its rows
    next="i4",  # the node that waits behind this one
    saved="i4",  # where its counts are, if they are known before it is searched
)
# What the scan adds up: one row, or all the rows that share a value and a class.
ITEM = record(
    amount="f8",  # goes into one slot of the totals: weight x residual, or just the weight
    weight="f8",
    slot="u4",  # the class; 0 in regression
    n_rows="i4",
)
SPOT = record(counted="u4", first_cell="u4")  # where a column is tallied
LEVEL = record(total="f8", weight="f8", mean="f8", first="i8")  # and its first entry in an order
WAITING = record(first="i8", n_rows="i8", budget="i8", most_nodes="i8")  # see waiting.py
ALL_SUBSETS_UP_TO = 10  # levels, when there are more than two classes


class Limits(NamedTuple):
    """The stopping rules and the other settings of growth, as plain numbers."""

    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    max_leaf_nodes: int  # 0: no budget
    min_impurity_decrease: float
    max_features: int
    many_levels: int

    def most_leaves(self, n_rows: int) -> int:
        """Under a leaf budget, this includes those that are only tried."""
        most = min(n_rows // self.min_samples_leaf + 1, 2 ** min(self.max_depth, 40))
        return min(most, 2 * self.max_leaf_nodes or most)


class Target(NamedTuple):
    y: Array  # float64: the response, or the number of the class
    n_classes: int  # 0 in regression
    kind: Any  # the criterion
    by_errors: bool = False  # whether the tree will be pruned by errors
    callback: Callback | None = None  # the reader's own criterion


class Tally(NamedTuple):
    """Room to count a node's rows per value, and to list the results for the scan."""

    spots: Array
    first_cell: Array  # of each column being searched; last, how many are still to be read
    cells: Array  # zero between uses
    filled: Array  # a bit per cell of one column
    items: Array
    entries: Array


class Room(NamedTuple):
    """Room for the work on one node."""

    sides: Array  # the class totals left and right of the cut
    drawn: Array  # the columns, with those being searched in front
    levels: Array
    keys: Array
    buckets: Array
    spare: Array  # of entries
    place: Array  # for each place, where its row goes


class GrowingTree(NamedTuple):
    """Rows stand in numbered *places*, and every node owns one stretch of them."""

    x: Matrix
    columns: Array
    ranks: Array
    edges: Array
    y: Array
    weight: Array
    limits: Limits
    rows: Array  # the table's row at each place
    items: Array  # what the row at each place adds to the scan
    order: Array  # for each kept column, the places in order of rank
    nodes: Array
    totals: Array  # a row per node: its mean, or the weight of each class
    n_nodes: Array  # one number
    saved: Array  # the tally's cells, for each of the large nodes
    n_saved: Array
    # Each thread that works on the tree has its own of the rest.
    criterion: Criterion
    routes: Array  # for the test being made, if it is of a category
    waiting: Array
    tally: Tally
    room: Room


def new_tree(
    table: SortedTable, target: Target, limits: Limits, capacity: int, in_place: bool, halted: Array
) -> GrowingTree:
    """Set out the arrays for tree after tree or, `in_place`, for one that uses up the table."""
    n, p, y = table.x.n_rows, table.x.n_columns, read_only(target.y)
    x = table.x._replace(cells=read_only(table.x.cells))  # it may have come through a pickle
    data = x, *map(read_only, (table.columns, table.ranks, table.edges)), y, y  # weights come later
    order = table.order if in_place else np.empty((p, n), ENTRY)
    places = np.empty(n, np.uint32), np.empty(n, ITEM), order
    totals = np.empty((capacity, max(target.n_classes, 1)))
    nodes = np.empty(capacity, GROWING_NODE), totals, np.empty(1, np.int64)
    address = target.callback.address if target.callback else 0
    criterion = Criterion(target.kind, NO_TABLE, address, NO_TABLE, halted)
    shared = *data, limits, *places, *nodes, NO_TABLE, np.empty(1, np.int64), criterion
    tree = with_own_room(GrowingTree._make((*shared, *[None] * 4)))
    n_large = min(n // worth_saving(tree), capacity) * (limits.max_features == p)
    return tree._replace(saved=np.empty((n_large, *tree.tally.cells.shape)))


def worth_saving(tree: GrowingTree) -> int:
    """From this many rows, it is cheaper to subtract a node's counts than to make them."""
    return max(256, 8 * len(tree.tally.cells) // max(tree.ranks.shape[1], 1))


def bits_for(n: int) -> int:
    """The least power of two that reaches `n`, as an exponent."""
    bits = 0
    while 1 << bits < n:
        bits += 1
    return bits


def with_own_room(tree: GrowingTree) -> GrowingTree:
    """The same tree, for one more thread to work on."""
    n, p, n_slots = len(tree.rows), len(tree.columns), tree.totals.shape[1]
    sizes = np.sort(tree.columns["n_values"][tree.columns["counted"] != KEPT]).tolist() or [0]
    searched, n_ranks = sizes[-tree.limits.max_features :], sizes[-1] + 1
    n_cells = (sum(searched) + len(searched)) << bits_for(n_slots)  # a shift finds a value's cells
    floats = np.zeros(4 * n_cells + 4)  # with room to start on a multiple of 32 bytes
    cells = floats[-floats.ctypes.data % 32 // 8 :][: 4 * n_cells].reshape(-1, 4)
    n_items = min(n, n_ranks * n_slots) + 1
    n_moves = n_slots << (ALL_SUBSETS_UP_TO + 1) if n_slots > 2 else 0
    small = np.empty((3, n_slots + 16))  # the padding keeps other threads off these cache lines
    spots, filled = np.empty(p, SPOT), np.zeros(n_ranks * n_slots // 32 + 1, np.uint64)
    listed = np.empty(2 * n_items, ITEM), np.empty(n_items, ENTRY)
    tally = Tally(spots, np.zeros(p + 1, np.uint32), cells, filled, *listed)
    sorting = np.empty(n_ranks, LEVEL), np.empty(n_ranks, ENTRY), np.empty(2**MAX_BITS, np.uint32)
    dealing = np.empty(max(n, n_moves), ENTRY), np.empty(n, np.uint32)
    room = Room(small, np.empty(p, np.uint32), *sorting, *dealing)
    criterion = tree.criterion._replace(shares=small[2, :n_slots])
    own = np.empty(n_ranks, ROUTE), np.empty(1, WAITING), tally, room
    return GrowingTree._make((*tree[:-5], criterion, *own))


def with_target(tree: GrowingTree, y: Array, weight: Array) -> GrowingTree:
    criterion = tree.criterion
    if criterion.kind == ENTROPY:
        criterion = criterion._replace(table=n_log_n_table(weight))
    return tree._replace(y=read_only(y), weight=read_only(weight), criterion=criterion)


def fitted_nodes(tree: GrowingTree) -> Array:
    """A view of the nodes in use, without the fields that only growth needs."""
    return np.ndarray(tree.n_nodes[0], NODE, tree.nodes, strides=tree.nodes.strides)


def new_node(tree: GrowingTree, number: int, depth: int, seed: int) -> Node:
    node = tree.nodes[number]
    node.number, node.depth, node.seed = number, depth, seed
    node.n_rows = node.n_children = node.first_child = node.n_routes = node.first_route = 0
    node.column = node.missing = node.fallback = node.saved = NONE
    node.threshold = node.above = node.gain = 0.0
    return node


def new_root(tree: GrowingTree, table_order: Array, seed: int) -> Node:
    """Empty the tree, and give its root the rows of positive weight, still sorted."""
    root, place, absent, n_rows = new_node(tree, 0, 0, seed), tree.room.place, len(tree.rows), 0
    lightest, heaviest = np.inf, 0.0
    for row, weight in enumerate(tree.weight):
        tree.rows[unsigned(n_rows)], place[row] = row, n_rows if weight else absent
        n_rows += weight > 0
        lightest, heaviest = min(lightest, weight or np.inf), max(heaviest, weight)
    for j in range(len(tree.columns)):
        n, order = unsigned(0), tree.order[j]
        if tree.columns[j].counted == KEPT:
            for entry in table_order[j]:
                rank, item = entry.rank, place[entry.item]
                order[n].rank, order[n].item = rank, item
                n += unsigned(item != absent)
    root.start, root.n_rows, tree.n_nodes[0] = 0, n_rows, 1
    # Taking very heavy rows out of a count would lose the light ones, so then none is saved.
    tree.n_saved[0] = 0 if heaviest < 1e6 * lightest else len(tree.saved)
    return root


def stretch(array: Array, node: Node) -> Array:
    """A node's own part of an array that has an element for each place."""
    return array[unsigned(node.start) : unsigned(node.start + node.n_rows)]


def children(tree: GrowingTree, node: Node) -> Array:
    return children_in(tree.nodes, node)


def copy_prediction(tree: GrowingTree, source: Node, target: Node) -> None:
    copy_into(tree.totals[target.number], tree.totals[source.number])


def set_item(item: Any, weight: float, amount: float, slot: float) -> None:
    item.weight, item.amount, item.slot, item.n_rows = weight, amount, slot, 1


def set_residuals(tree: GrowingTree, node: Node, mean: float) -> tuple[float, float]:
    """Set a node's weight and items. Return its mean and RSS, exactly so if all y are equal."""
    rows, items, drift = stretch(tree.rows, node), stretch(tree.items, node), 0.0
    for _ in range(2):  # again if the residuals do not sum to zero, as rounding has moved the mean
        total, total_weight, rss, first, all_equal = 0.0, 0.0, 0.0, tree.y[rows[0]], True
        for i in range(len(rows)):
            weight, y = tree.weight[rows[i]], tree.y[rows[i]]
            residual = y - mean - drift
            set_item(items[i], weight, weight * residual, 0)
            total, total_weight = total + weight * residual, total_weight + weight
            rss, all_equal = rss + weight * residual * residual, all_equal & (y == first)
        node.weight, drift = total_weight, total / total_weight
        if total * drift <= 1e-26 * rss:
            break
    return (first, 0.0) if all_equal else (mean, rss)
