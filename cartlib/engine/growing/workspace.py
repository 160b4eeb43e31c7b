"""A tree while it grows: its nodes, their rows, and room to work. `allocating.py` makes one."""

from typing import NamedTuple

import numpy as np

from ..nodes import FITTED, NODE, TEST, Node
from ..primitives import Array, record, unsigned
from ..table.matrix import Matrix
from .criterion import Criterion

GROWING_NODE = record(
    **TEST,
    **FITTED,
    seed="u8",  # of the node's own random draws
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
LEVEL = record(
    total="f8",
    weight="f8",
    mean="f8",
    key="u4",  # by which the levels are to be sorted
    first="u4",  # the level's first entry in an order
)
SPOT = record(counted="u4", first_cell="u4")  # where a column is in `ranks`, and in the tally
WAITING = record(
    first="i8",  # the node whose turn is next
    n_rows="i8",  # of all the waiting nodes
    budget="i8",  # how many more cells of the table may be searched before Python is called back
    most_nodes="i8",  # past this many, one more split might not fit
)
ALL_SUBSETS_UP_TO = 10  # levels: there is room for the subsets of so many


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
        by_size = n_rows // self.min_samples_leaf + 1
        by_depth = 2 ** min(self.max_depth, 40)
        return min(by_size, by_depth, self.max_leaf_nodes or by_size)


class Tally(NamedTuple):
    """Room to count a node's rows per value, and to list the results for the scan."""

    cells: Array  # zero between uses
    class_bits: int  # a value has 2 ** class_bits cells, so that a shift finds them
    first_cell: Array  # of each column being searched
    spots: Array  # the same, in a list of the counted ones alone
    n_unread: Array  # one number: how many of those are still to be lined up
    filled: Array  # a bit per cell of one column
    items: Array
    entries: Array


class SavedCounts(NamedTuple):
    """The tallies of large nodes, from which their children's are found by subtraction."""

    cells: Array
    n_used: Array  # one number
    least_rows: int  # from this many rows, it is cheaper to subtract counts than to make them


class Room(NamedTuple):
    """Room for the work on one node."""

    left_totals: Array  # of the classes, on each side of the cut
    right_totals: Array
    drawn: Array  # the columns, with those being searched in front
    levels: Array
    keys: Array  # an entry for each level, to sort them by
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
    saved: SavedCounts
    # Each thread that works on the tree has its own of the rest.
    criterion: Criterion
    routes: Array  # for the test being made, if it is of a category
    waiting: Array  # one record
    tally: Tally
    room: Room


def fitted_nodes(tree: GrowingTree) -> Array:
    """A view of the nodes in use, without the fields that only growth needs."""
    return np.ndarray(tree.n_nodes[0], NODE, buffer=tree.nodes, strides=tree.nodes.strides)


def stretch(array: Array, node: Node) -> Array:
    """A node's own part of an array that has an element for each place."""
    return array[unsigned(node.start) : unsigned(node.start + node.n_rows)]


def children(tree: GrowingTree, node: Node) -> Array:
    return tree.nodes[node.first_child : node.first_child + node.n_children]
