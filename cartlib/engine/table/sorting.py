"""Sort each column once. From here on a value is known only by its rank in its column.

A column with many values is *kept*: its rows stay listed in order as the tree grows. A column
with few values, or a category, is *counted*: each node adds up its rows per value instead.
"""

from typing import Any, NamedTuple

import numpy as np

from ..compiling.compiler import compiled
from ..primitives import Array, lowest_bit, prefetch, read_only, record, signed, unsigned
from .binning import VALUE, merge_into_bins
from .matrix import Matrix, value_at

ENTRY = record(rank="u4", item="u4")  # a value's rank in its column, and who has that value
COLUMN = record(
    n_values="i4",  # distinct values; also the rank of a missing value
    counted="i4",  # where the column stands in `ranks`, or KEPT
    is_category="?",
    is_binned="?",
)
KEPT = -1
FEW = 64  # with up to this many values, counting beats keeping a column sorted
MAX_BITS = 11
GOLDEN = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio: multiplying by it scatters the bits


class SortedTable(NamedTuple):
    x: Matrix
    columns: Array
    order: Array  # order[j]: the rows of kept column j by rank, missing values last
    ranks: Array  # ranks[row]: that row's rank in each counted column
    edges: Array  # edges[j, b]: in column j, the highest value of bin b and the lowest of the next


def few_values(x: Matrix, n_searched: int, n_leaves: int, n_slots: int) -> int:
    """Up to how many values counting a column beats keeping it.

    Keeping costs time for each row of every node; counting, for each cell of a node that searches
    the column. That pays while nodes are large, and their cells fit in the cache.
    """
    if (share := n_searched / x.n_columns) < 1 / 8:
        return 2**14
    leaf = x.n_rows / n_leaves
    pays = max(FEW * min(leaf, 5), 4 * leaf) / share / max(n_slots - 1, 1)  # fitted to timings
    fits = min(x.n_rows / 4, 2**19 / n_searched, 2**14) / n_slots
    return max(int(min(pays, fits)), min(FEW, x.n_rows // 16))


def sort_table(
    x: Matrix, n_levels: Array, weight: Array, few: int, max_bins: int, run_all: Any
) -> SortedTable:
    """Rank every column. `n_levels` is 0 but for categories; `run_all` runs a list of tasks."""
    n, p = x.n_rows, x.n_columns
    columns = np.zeros(p, COLUMN)
    columns["n_values"], columns["is_category"] = n_levels, n_levels > 0
    order, ranks = np.empty((p, n), ENTRY), np.empty((p, n), np.uint16)
    edges = np.empty((p, max_bins if max_bins < n else 0, 2))
    table = SortedTable(x, columns, order, ranks, edges)

    def sort_some(span: tuple[int, int]) -> None:
        sort_columns(table, read_only(weight), span, few, room_to_sort(n))

    step = max(1, 250_000 // n)
    run_all(sort_some, [(j, min(j + step, p)) for j in range(0, p, step)])
    counted = np.flatnonzero(columns["counted"] != KEPT)
    columns["counted"][counted] = np.arange(len(counted))
    return SortedTable(x, columns, order, np.ascontiguousarray(ranks[counted].T), edges)


def sort_again(table: SortedTable, weight: Array) -> None:
    """Restore the kept columns' order, after a tree has used it up."""
    table = table._replace(ranks=np.empty((table.x.n_columns, 0), np.uint16))
    for j in np.flatnonzero(table.columns["counted"] == KEPT).tolist():
        sort_columns(table, read_only(weight), (j, j + 1), 0, room_to_sort(len(weight)))


def room_to_sort(n: int) -> Any:
    return (
        *np.empty((2, n), ENTRY),
        np.empty(n),
        np.empty(2**MAX_BITS, np.uint32),
        np.empty(n, VALUE),
    )


@compiled
def sort_columns(table: SortedTable, weight: Array, span: Any, few: int, room: Any) -> None:
    (x, columns, order, ranks, edges), (all_entries, spare, values, buckets, distinct) = table, room
    max_bins = edges.shape[1] or x.n_rows
    for j in range(*span):
        column, column_ranks = columns[j], ranks[j]
        if column.is_category:  # its values are ranks already
            for row in range(x.n_rows):
                level = value_at(x, row, j)
                column_ranks[row] = level if level < np.inf else column.n_values
            continue
        n_distinct = list_few_values(x, j, min(few, FEW, max_bins), values, column_ranks, buckets)
        if not n_distinct:
            for row in range(x.n_rows):
                values[row] = sortable(value_at(x, row, j))
        entries = all_entries[: n_distinct or x.n_rows]
        column.n_values = rank_values(values, entries, spare, buckets)
        if column.n_values > max_bins:
            n_bins = merge_into_bins(entries, values, weight, edges[j], distinct)
            column.n_values, column.is_binned = n_bins or column.n_values, n_bins > 0
        if n_distinct:
            for entry in entries:
                buckets[entry.item] = entry.rank
            for row in range(x.n_rows):
                column_ranks[row] = buckets[column_ranks[row]]
        elif column.n_values <= few:
            for entry in entries:
                column_ranks[entry.item] = entry.rank
        else:
            column.counted = KEPT
            copy_into(order[j], entries)


def sortable(value: float) -> float:
    return np.inf if np.isnan(value) else value + 0.0  # -0.0 becomes 0.0


def bits_of(value: float) -> int:
    return int(np.float64(value).view(np.int64))


def list_few_values(x: Matrix, j: int, few: int, values: Array, which: Array, table: Array) -> int:
    """List column `j`'s distinct values, and which each row has; return 0 if there are many.

    A small hash table finds them, so that only the distinct values need sorting.
    """
    bits, n_distinct = 11 if few > 16 else 6, 0
    table[: 1 << bits] = FEW
    for row in range(x.n_rows):
        value = sortable(value_at(x, row, j))
        at = unsigned(unsigned(bits_of(value)) * unsigned(GOLDEN)) >> unsigned(64 - bits)
        while table[at] != FEW and values[table[at]] != value:
            at = unsigned((signed(at) + 1) & (1 << bits) - 1)
        if table[at] == FEW:
            if n_distinct == few:
                return 0
            table[at], values[n_distinct] = n_distinct, value
            n_distinct += 1
        which[row] = table[at]
    return n_distinct


def sort_key(value: float, least: int, most: int) -> int:
    """A whole number that orders as the floats do, with no room wasted on sizes that are absent.

    The bits of a float's size already order as sizes do. They run from `least` to `most`.
    """
    size = min(max(bits_of(abs(value)) - least + 1, 0), most - least + 2)
    return unsigned(most - least + 1 + (-size if value < 0 else size))


def rank_values(values: Array, entries: Array, spare: Array, buckets: Array) -> int:
    """Fill `entries` with the rows in order of value; return the number of finite values."""
    least, most, shift = bits_of(np.inf) - 1, 0, unsigned(0)
    for row in range(len(entries)):
        size = bits_of(abs(values[row]))
        least, most = min(least, size or least), max(most, size * (size < bits_of(np.inf)))
    most = max(most, least)
    while sort_key(np.inf, least, most) >> shift >= unsigned(2**32):
        shift += unsigned(1)
    for row in range(len(entries)):
        entries[row].rank, entries[row].item = sort_key(values[row], least, most) >> shift, row
    sort_entries(entries, spare, buckets)
    n_values, start = 0, 0
    for stop in range(1, len(entries) + 1):
        if stop < len(entries) and entries[stop].rank == entries[start].rank:
            continue
        run = entries[start:stop]  # equal in their top 32 bits; the other bits settle their order
        if len(run) > 1:
            low_bits = (unsigned(1) << shift) - unsigned(1)
            for entry in run:
                entry.rank = sort_key(values[entry.item], least, most) & low_bits
            sort_entries(run, spare, buckets)
        previous = run[0].rank
        for entry in run:
            n_values += entry.rank != previous
            previous, entry.rank = entry.rank, n_values
        n_values, start = n_values + 1, stop
    return n_values - signed(values[entries[-1].item] == np.inf)


def sort_entries(entries: Array, spare: Array, buckets: Array) -> None:
    """A stable sort by rank: by insertion when short, else a few bits at a time (radix sort)."""
    n = len(entries)
    if n <= 32:
        for i in range(1, n):
            rank, item, to = entries[i].rank, entries[i].item, i
            while to and entries[to - 1].rank > rank:
                entries[to] = entries[to - 1]
                to -= 1
            entries[to].rank, entries[to].item = rank, item
        return
    varying, first = 0, entries[0].rank
    for entry in entries:
        varying |= signed(entry.rank ^ first)
    bits = MAX_BITS if n > 2000 else 8 if n > 100 else 6
    mask, source, target, in_place = (1 << bits) - 1, entries, spare[:n], True
    while varying:
        shift = lowest_bit(varying)
        varying &= ~(mask << shift)
        for digit in range(mask + 1):
            buckets[digit] = 0
        for entry in source:
            buckets[np.uint32(entry.rank >> shift & mask)] += 1
        before = 0
        for digit in range(mask + 1):
            buckets[digit], before = before, before + buckets[digit]
        for entry in source:
            bucket = np.uint32(entry.rank >> shift & mask)
            target[buckets[bucket]] = entry
            prefetch(target, buckets[bucket] + 16)
            buckets[bucket] += 1
        source, target, in_place = target, source, not in_place
    if not in_place:
        copy_into(entries, source)


def copy_into(target: Array, source: Array) -> None:
    """As a slice assignment, for which numba would allocate a temporary array."""
    for i in range(len(source)):
        target[unsigned(i)] = source[unsigned(i)]
