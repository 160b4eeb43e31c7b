"""The arrays that a growing tree works in, allocated once per thread and used again."""

from typing import Any, NamedTuple

import numpy as np

from ..core.impurity import NO_TABLE, Criterion
from .compiler import Array, Callback, inlined, read_only, record, unsigned
from .nodes import NODE, Matrix
from .sorting import ENTRY, KEPT, MAX_BITS, SortedTable

# What the scan adds up: one row, or all the rows that share a value and a class.
ITEM = record(
    amount="f8",  # goes into one slot of the totals: weight x residual, or just the weight
    weight="f8",
    slot="u4",  # the class; 0 in regression
    n_rows="i4",
)
SPOT = record(counted="u4", first_cell="u4")  # where a column is tallied
ALL_SUBSETS_UP_TO = 10  # levels, when there are more than two classes


class Limits(NamedTuple):
    """The stopping rules, as plain numbers."""

    max_depth: int
    min_split: int
    min_leaf: int
    max_leaves: int  # 0: no budget
    min_decrease: float
    n_searched: int  # columns searched at each node


class Target(NamedTuple):
    y: Array  # float64: the response, or the number of the class
    n_classes: int  # 0 in regression
    kind: Any  # the criterion
    callback: Callback | None = None  # the reader's own criterion


class Sample(NamedTuple):
    """The rows a tree learns from. Every node owns one stretch of `rows`, `items` and `order`."""

    y: Array
    weight: Array
    rows: Array  # the table's row at each place
    items: Array  # what the row at each place adds to the scan
    order: Array  # for each kept column, the places in order of rank


class Work(NamedTuple):
    """What all the threads that grow one tree share."""

    x: Matrix
    columns: Array
    ranks: Array
    sample: Sample
    limits: Limits
    nodes: Array
    totals: Array  # a row per node: its mean, or the weight of each class
    counters: Array  # [nodes in use, rows that have reached a leaf]


class Lineup(NamedTuple):
    """Room to count a node's rows per value, and to list the results for the scan."""

    spots: Array
    first_cell: Array  # of each column being searched
    cells: Array  # zero between uses
    filled: Array  # a bit per cell of one column
    items: Array
    order: Array


class Scratch(NamedTuple):
    """One thread's own room."""

    criterion: Criterion
    lineup: Lineup
    sides: Array  # the totals left and right of the cut
    drawn: Array  # the columns that a node searches
    arranged: Array
    keys: Array
    buckets: Array
    level_side: Array  # for the best split so far, if it is on a category
    place: Array


def new_work(
    table: SortedTable, target: Target, limits: Limits, capacity: int, in_place: bool
) -> Work:
    """Set out the arrays for tree after tree or, `in_place`, for one that uses up the table."""
    n, p = table.x.n_rows, table.x.n_columns
    order = table.order if in_place else np.empty((p, n), ENTRY)
    y = read_only(target.y)
    return Work(
        table.x,
        read_only(table.columns),
        read_only(table.ranks),
        Sample(y, y, np.empty(n, np.uint32), np.empty(n, ITEM), order),  # weights come later
        limits,
        np.empty(capacity, NODE),
        np.empty((capacity, max(target.n_classes, 1))),
        np.empty(2, np.int64),
    )


@inlined
def keep_rows(work: Work, table_order: Array, place: Array) -> int:
    """Take the rows of positive weight into the sample, still sorted; return how many they are."""
    sample, n_rows, absent = work.sample, 0, len(work.sample.rows)
    for row in range(len(sample.rows)):
        sample.rows[n_rows], place[row] = row, n_rows if sample.weight[row] else absent
        n_rows += sample.weight[row] > 0
    for j in range(len(work.columns)):
        n, order = unsigned(0), sample.order[j]
        if work.columns[j].counted == KEPT:
            for entry in table_order[j]:
                rank, item = entry.rank, place[entry.item]
                order[n].rank, order[n].item = rank, item
                n += unsigned(item != absent)
    return n_rows


def new_scratch(work: Work, target: Target, table: Array = NO_TABLE) -> Scratch:
    n, p, n_slots = len(work.sample.rows), len(work.columns), work.totals.shape[1]
    sizes = np.sort(work.columns["n_values"][work.columns["counted"] != KEPT]).tolist() or [0]
    searched = sizes[-work.limits.n_searched :]
    n_cells = (sum(searched) + len(searched)) * 2 * n_slots  # slots are padded to a power of two
    n_items = min(n, (sizes[-1] + 1) * n_slots) + 1
    n_moves = n_slots << (ALL_SUBSETS_UP_TO + 1) if n_slots > 2 else 0
    lineup = Lineup(
        np.empty(p, SPOT),
        np.empty(p, np.uint32),
        np.zeros(n_cells, ITEM),
        np.zeros((sizes[-1] + 1) * n_slots // 32 + 1, np.int64),
        np.empty(2 * n_items, ITEM),
        np.empty(n_items, ENTRY),
    )
    padded = n_slots + 16  # keeps other threads' small arrays off these cache lines
    return Scratch(
        Criterion(
            target.kind,
            target.callback.address if target.callback else 0,
            table,
            np.empty(padded)[:n_slots],
        ),
        lineup,
        np.empty((3, padded)),
        np.empty(p, np.uint32),
        np.empty(max(n, n_moves), ENTRY),
        np.empty(sizes[-1] + 1, ENTRY),
        np.empty(2**MAX_BITS, np.uint32),
        np.empty(sizes[-1] + 1, np.int32),
        np.empty(n, np.uint32),
    )
