"""Sort each column once. From here on a value is known only by its rank in its column.

A column with many values is *kept*: its rows stay listed in order as the tree grows. A column
with few values, or a category, is *counted*: each node adds up its rows per value instead.
"""

from typing import Any, NamedTuple

import numpy as np

from ..primitives import GOLDEN, Array, record, signed, unsigned
from .binning import EDGE, VALUE, merge_into_bins
from .matrix import Matrix, bits_of, sortable, value_at
from .sorting import ENTRY, MAX_BITS, copy_into, rank_values

COLUMN = record(
    n_values="i4",  # distinct values; also the rank of a missing value
    counted="i4",  # where the column stands in `ranks`, or KEPT
    is_category="?",
    is_binned="?",
)
KEPT = -1
FEW = 64  # with up to this many values, counting beats keeping a column sorted
EMPTY = FEW  # marks a free place in the hash table of a column's few values


class SortedTable(NamedTuple):
    x: Matrix
    columns: Array
    order: Array  # order[j]: the rows of kept column j by rank, missing values last
    ranks: Array  # ranks[row]: that row's rank in each counted column
    edges: Array  # edges[j, b]: in column j, the EDGE between bin b and the next


class SortingRoom(NamedTuple):
    values: Array
    entries: Array
    spare: Array
    buckets: Array
    distinct: Array  # the values that are to be binned

    @staticmethod
    def for_rows(n_rows: int) -> "SortingRoom":
        return SortingRoom(
            values=np.empty(n_rows),
            entries=np.empty(n_rows, ENTRY),
            spare=np.empty(n_rows, ENTRY),
            buckets=np.empty(2**MAX_BITS, np.uint32),
            distinct=np.empty(n_rows, VALUE),
        )


def few_values(x: Matrix, n_searched: int, n_leaves: int, n_slots: int) -> int:
    """Up to how many values counting a column beats keeping it. The factors are fitted to timings.

    Keeping costs time for each row of every node; counting, for each cell of a node that searches
    the column. That pays while nodes are large, and their cells fit in the cache.
    """
    share_searched = n_searched / x.n_columns
    if share_searched < 1 / 8:
        return 2**14
    leaf_size = x.n_rows / n_leaves
    cells_that_pay = max(FEW * min(leaf_size, 5), 4 * leaf_size) / share_searched
    cells_that_fit = min(x.n_rows / 4, 2**19 / n_searched, 2**14)
    most = min(cells_that_pay / max(n_slots - 1, 1), cells_that_fit / n_slots)
    at_least = min(FEW, x.n_rows // 16)
    return max(int(most), at_least)


def unsorted_table(x: Matrix, n_levels: Array, max_bins: int) -> SortedTable:
    """The arrays that `sort_column` fills. Until `by_rows`, `ranks` has a row for each column."""
    columns = np.zeros(x.n_columns, COLUMN)
    columns["n_values"] = n_levels
    columns["is_category"] = n_levels > 0
    n_bins = max_bins if max_bins < x.n_rows else 0
    return SortedTable(
        x=x,
        columns=columns,
        order=np.empty((x.n_columns, x.n_rows), ENTRY),
        ranks=np.empty((x.n_columns, x.n_rows), np.uint16),
        edges=np.empty((x.n_columns, n_bins), EDGE),
    )


def by_rows(table: SortedTable) -> SortedTable:
    """The finished table. Each row's ranks lie together, so that one read fetches them all."""
    counted = np.flatnonzero(table.columns["counted"] != KEPT)
    table.columns["counted"][counted] = np.arange(len(counted))
    return table._replace(ranks=np.ascontiguousarray(table.ranks[counted].T))


def sort_column(
    choose_bins: Any, table: SortedTable, j: int, weight: Array, few: int, room: SortingRoom
) -> None:
    """Rank column `j`. It is counted if it has up to `few` values, and otherwise kept."""
    x = table.x
    column = table.columns[j]
    ranks = table.ranks[j]
    if column.is_category:
        copy_levels(x, j, column.n_values, ranks)
        return
    max_bins = table.edges.shape[1] or x.n_rows
    n_listed = list_few_values(x, j, min(few, FEW, max_bins), ranks, room)
    if n_listed == 0:
        for row in range(x.n_rows):
            room.values[row] = sortable(value_at(x, row, j))
    entries = room.entries[: n_listed or x.n_rows]
    column.n_values = rank_values(room.values, entries, room.spare, room.buckets)
    if column.n_values > max_bins:
        edges = table.edges[j]
        n_bins = merge_into_bins(choose_bins, entries, room.values, weight, edges, room.distinct)
        column.is_binned = n_bins > 0
        column.n_values = n_bins or column.n_values
    if n_listed > 0:
        rank_by_list(entries, ranks, room.buckets)
    elif column.n_values <= few:
        for entry in entries:
            ranks[entry.item] = entry.rank
    else:
        column.counted = KEPT
        copy_into(table.order[j], entries)


def copy_levels(x: Matrix, j: int, n_levels: int, ranks: Array) -> None:
    """A category's cells are ranks already. Missing comes last."""
    for row in range(x.n_rows):
        level = value_at(x, row, j)
        ranks[row] = level if level < np.inf else n_levels


def list_few_values(x: Matrix, j: int, few: int, which: Array, room: SortingRoom) -> int:
    """List column `j`'s distinct values, and which each row has; return 0 if there are many.

    A small hash table finds them, so that only the distinct values need sorting.
    """
    values = room.values
    hashed = room.buckets  # at a value's hash, its position in `values`
    bits = MAX_BITS if few > 16 else 6
    mask = (1 << bits) - 1
    hashed[: mask + 1] = EMPTY
    n_listed = 0
    for row in range(x.n_rows):
        value = sortable(value_at(x, row, j))
        scattered = unsigned(unsigned(bits_of(value)) * unsigned(GOLDEN))
        at = scattered >> unsigned(64 - bits)
        while hashed[at] != EMPTY and values[hashed[at]] != value:
            at = unsigned((signed(at) + 1) & mask)
        if hashed[at] == EMPTY:
            if n_listed == few:
                return 0
            hashed[at] = n_listed
            values[n_listed] = value
            n_listed += 1
        which[row] = hashed[at]
    return n_listed


def rank_by_list(entries: Array, which: Array, rank_of: Array) -> None:
    """Replace each row's position in the list of values by that value's rank."""
    for entry in entries:
        rank_of[entry.item] = entry.rank
    for row in range(len(which)):
        which[row] = rank_of[which[row]]
