"""Set out all the arrays of a growing tree beforehand, since compiled code can make none."""

from typing import Any, NamedTuple

import numpy as np

from ..nodes import ROUTE
from ..primitives import Array, read_only
from ..table.ranking import KEPT, SortedTable
from ..table.sorting import ENTRY, MAX_BITS
from .criterion import ENTROPY, NO_TABLE, Callback, Criterion, n_log_n_table
from .workspace import (
    ALL_SUBSETS_UP_TO,
    GROWING_NODE,
    ITEM,
    LEVEL,
    SPOT,
    WAITING,
    GrowingTree,
    Limits,
    Room,
    SavedCounts,
    Tally,
)


class Target(NamedTuple):
    y: Array  # float64: the response, or the number of the class
    n_classes: int  # 0 in regression
    kind: Any  # the criterion
    by_errors: bool = False  # whether the tree will be pruned by errors
    callback: Callback | None = None  # the reader's own criterion


class Shape(NamedTuple):
    """What the size of a thread's room depends on."""

    n_rows: int
    n_columns: int
    n_slots: int  # the classes; 1 in regression
    n_ranks: int  # of the largest counted column, with one for missing
    n_ranks_searched: int  # the most that the counted columns of one search can have in all


def shape_of(n_rows: int, columns: Array, n_slots: int, n_searched: int) -> Shape:
    is_counted = columns["counted"] != KEPT  # tallied by value at each node, and not kept sorted
    n_values = columns["n_values"][is_counted].tolist()
    rank_counts = sorted(n + 1 for n in n_values) or [1]
    return Shape(
        n_rows=n_rows,
        n_columns=len(columns),
        n_slots=n_slots,
        n_ranks=rank_counts[-1],
        n_ranks_searched=sum(rank_counts[-n_searched:]),
    )


def new_tree(
    table: SortedTable, target: Target, limits: Limits, capacity: int, in_place: bool, halted: Array
) -> GrowingTree:
    """Arrays for tree after tree or, `in_place`, for one that uses up the table's order."""
    x = table.x
    shape = shape_of(x.n_rows, table.columns, max(target.n_classes, 1), limits.max_features)
    tally = new_tally(shape)
    criterion = Criterion(
        kind=target.kind,
        table=NO_TABLE,
        address=target.callback.address if target.callback else 0,
        shares=padded(shape.n_slots),
        halted=halted,
    )
    return GrowingTree(
        x=x._replace(cells=read_only(x.cells)),  # it may have come through a pickle
        columns=read_only(table.columns),
        ranks=read_only(table.ranks),
        edges=read_only(table.edges),
        y=target.y,
        weight=np.empty(0),  # each tree gets its own, from `with_target`
        limits=limits,
        rows=np.empty(x.n_rows, np.uint32),
        items=np.empty(x.n_rows, ITEM),
        order=table.order if in_place else np.empty(table.order.shape, ENTRY),
        nodes=np.empty(capacity, GROWING_NODE),
        totals=np.empty((capacity, shape.n_slots)),
        n_nodes=np.empty(1, np.int64),
        saved=new_saved_counts(table, tally, limits, capacity),
        criterion=criterion,
        routes=np.empty(shape.n_ranks, ROUTE),
        waiting=np.empty(1, WAITING),
        tally=tally,
        room=new_room(shape),
    )


def with_own_room(tree: GrowingTree) -> GrowingTree:
    """The same tree, for one more thread to work on."""
    shape = shape_of(tree.x.n_rows, tree.columns, tree.totals.shape[1], tree.limits.max_features)
    return tree._replace(
        criterion=tree.criterion._replace(shares=padded(shape.n_slots)),
        routes=np.empty_like(tree.routes),
        waiting=np.empty_like(tree.waiting),
        tally=new_tally(shape),
        room=new_room(shape),
    )


def with_target(tree: GrowingTree, y: Array, weight: Array) -> GrowingTree:
    criterion = tree.criterion
    if criterion.kind == ENTROPY:
        criterion = criterion._replace(table=n_log_n_table(weight))
    return tree._replace(y=read_only(y), weight=read_only(weight), criterion=criterion)


def padded(size: int) -> Array:
    """A short array with empty space on each side, to keep other threads off its cache lines."""
    return np.empty(size + 16)[8:-8]


def new_cells(n_cells: int) -> Array:
    """Rows of four zeros, each at a multiple of 32 bytes, so that one instruction can add to it."""
    floats = np.zeros(4 * n_cells + 4)
    bytes_to_skip = -floats.ctypes.data % 32
    first = bytes_to_skip // floats.itemsize
    return floats[first : first + 4 * n_cells].reshape(n_cells, 4)


def new_tally(shape: Shape) -> Tally:
    class_bits = (shape.n_slots - 1).bit_length()
    cells_in_a_column = shape.n_ranks << class_bits
    n_items = min(shape.n_rows, shape.n_ranks * shape.n_slots) + 1
    return Tally(
        cells=new_cells(shape.n_ranks_searched << class_bits),
        class_bits=class_bits,
        first_cell=np.empty(shape.n_columns, np.uint32),
        spots=np.empty(shape.n_columns, SPOT),
        n_unread=np.zeros(1, np.int64),
        filled=np.zeros(cells_in_a_column // 64 + 1, np.uint64),
        items=np.empty(2 * n_items, ITEM),  # `every_subset` needs their negatives too
        entries=np.empty(n_items, ENTRY),
    )


def new_saved_counts(
    table: SortedTable, tally: Tally, limits: Limits, capacity: int
) -> SavedCounts:
    n_counted = max(table.ranks.shape[1], 1)
    least_rows = max(256, 8 * len(tally.cells) // n_counted)
    n_large_nodes = min(table.x.n_rows // least_rows, capacity)
    if limits.max_features < table.x.n_columns:  # a child searches other columns than its parent
        n_large_nodes = 0
    return SavedCounts(
        cells=np.empty((n_large_nodes, *tally.cells.shape)),
        n_used=np.empty(1, np.int64),
        least_rows=least_rows,
    )


def new_room(shape: Shape) -> Room:
    n_spare = shape.n_rows
    if shape.n_slots > 2:  # `every_subset` lists a level's classes each time that it moves
        n_spare = max(n_spare, shape.n_slots * 2 ** (ALL_SUBSETS_UP_TO + 1))
    return Room(
        left_totals=padded(shape.n_slots),
        right_totals=padded(shape.n_slots),
        drawn=np.empty(shape.n_columns, np.uint32),
        levels=np.empty(shape.n_ranks, LEVEL),
        keys=np.empty(shape.n_ranks, ENTRY),
        buckets=np.empty(2**MAX_BITS, np.uint32),
        spare=np.empty(n_spare, ENTRY),
        place=np.empty(shape.n_rows, np.uint32),
    )
