"""Line a node's rows up for the scan, whatever kind of column they are in.

The scan knows one move: take the next item from the right side to the left. Counted values,
missing values and subsets of a category all come down to giving it the right items in the right
order.
"""

import math

import numpy as np

from .compiler import Array, Record, copy_into, inlined, lowest_bit, prefetch, signed, unsigned
from .sorting import KEPT, sort_entries
from .workspace import ALL_SUBSETS_UP_TO, Lineup, Scratch, Work


@inlined
def slot_bits(n_slots: int) -> int:
    """A value's cells are padded to a power of two, so that a shift finds them."""
    bits = 0
    while 1 << bits < n_slots:
        bits += 1
    return bits


@inlined
def tally(work: Work, lineup: Lineup, node: Record, columns: Array) -> None:
    """Add up a node's rows per value and class, for all the counted ones among `columns`."""
    bits, n_spots, n_cells = slot_bits(work.totals.shape[1]), 0, 0
    for j in columns:
        if work.columns[j].counted != KEPT:
            spot = lineup.spots[n_spots]
            spot.counted, spot.first_cell = work.columns[j].counted, n_cells
            lineup.first_cell[j] = n_cells
            n_spots, n_cells = n_spots + 1, n_cells + ((work.columns[j].n_values + 1) << bits)
    rows = work.sample.rows[node.start : node.start + node.n_rows if n_spots else 0]
    items = work.sample.items[node.start :]
    for i in range(len(rows)):
        prefetch(work.ranks, rows[min(i + 8, len(rows) - 1)])
        ranks, amount, weight, slot = (
            work.ranks[rows[i]],
            items[i].amount,
            items[i].weight,
            items[i].slot,
        )
        for spot in lineup.spots[:n_spots]:
            cell = lineup.cells[np.uint32(spot.first_cell + (ranks[spot.counted] << bits) + slot)]
            cell.amount += amount
            cell.weight += weight
            cell.n_rows += 1


@inlined
def take_cell(lineup: Lineup, cells: Array, at: int, bits: int, n: int) -> int:
    """Empty a cell into item `n`; return the number of items, which an empty cell leaves as is."""
    cell, item = cells[unsigned(at)], lineup.items[n]
    amount, weight, n_rows = cell.amount, cell.weight, cell.n_rows
    cell.amount, cell.weight, cell.n_rows = 0.0, 0.0, 0
    item.amount, item.weight, item.n_rows, item.slot = amount, weight, n_rows, at & (1 << bits) - 1
    lineup.order[n].rank, lineup.order[n].item = at >> bits, n
    return n + unsigned(n_rows > 0)


@inlined
def line_up(work: Work, lineup: Lineup, node: Record, j: int) -> tuple[Array, Array]:
    """A node's order by rank in column `j`, and its items. A counted column's tally is used up."""
    column, sample, start, stop = work.columns[j], work.sample, node.start, node.start + node.n_rows
    if column.counted == KEPT:
        return sample.order[j][start:stop], sample.items
    cells, bits, n = (
        lineup.cells[lineup.first_cell[j] :],
        slot_bits(work.totals.shape[1]),
        unsigned(0),
    )
    n_cells = (column.n_values + 1) << bits
    if n_cells <= 2 * node.n_rows:
        for at in range(n_cells):
            n = take_cell(lineup, cells, at, bits, n)
        return lineup.order[:n], lineup.items
    for place in range(start, stop):  # most cells are empty, so mark those that are not
        at = (
            signed(work.ranks[sample.rows[place], column.counted] << bits)
            + sample.items[place].slot
        )
        lineup.filled[unsigned(at >> 6)] |= 1 << (at & 63)
    for word in range((n_cells + 63) // 64):
        filled, lineup.filled[word] = lineup.filled[word], 0
        while filled:
            n = take_cell(lineup, cells, 64 * word + lowest_bit(filled), bits, n)
            filled &= filled - 1
    return lineup.order[:n], lineup.items


@inlined
def missing_first(order: Array, arranged: Array) -> int:
    """Move the missing values to the front, joined to the lowest value so that they go left."""
    n_known = len(order)
    while n_known and order[n_known - 1].rank == order[-1].rank:
        n_known -= 1
    copy_into(arranged, order[n_known:])
    copy_into(arranged[len(order) - n_known :], order[:n_known])
    for entry in arranged[: len(order) - n_known]:
        entry.rank = order[0].rank
    return len(order)


@inlined
def sorting_key(mean: float, spread: float) -> int:
    """A mean within ±spread as a 32-bit whole number, so that rounding cannot reorder equal ones.

    The odd offset keeps round fractions away from the steps between whole numbers.
    """
    return int((mean / spread + 1) * (2**31 - 2) + 0.37)


@inlined
def levels_by_mean(order: Array, items: Array, slot: int, spread: float, scratch: Scratch) -> int:
    """Arrange a category's levels by their mean residual, or by their share of one class."""
    for entry in order:
        spread = max(spread, abs(items[entry.item].amount) / items[entry.item].weight)
    keys, n_levels, first, amount, weight = scratch.keys, 0, 0, 0.0, 0.0
    for i in range(len(order)):
        item = items[order[i].item]
        amount, weight = amount + item.amount * (item.slot == slot), weight + item.weight
        if i + 1 == len(order) or order[i + 1].rank != order[i].rank:
            keys[n_levels].rank = sorting_key(amount / weight, spread)  # of this level's mean
            keys[n_levels].item = first
            n_levels, first, amount, weight = n_levels + 1, i + 1, 0.0, 0.0
    sort_entries(keys[:n_levels], scratch.arranged, scratch.buckets)
    n = 0
    for key in keys[:n_levels]:
        n = append_level(order, key.item, 0, scratch.arranged, n)
    return n


@inlined
def append_level(order: Array, first: int, offset: int, arranged: Array, n: int) -> int:
    """Add the entries of the level that begins at `order[first]` to the `n` already arranged."""
    for entry in order[first:]:
        if entry.rank != order[first].rank:
            break
        arranged[n].rank, arranged[n].item = entry.rank, entry.item + offset
        n += 1
    return n


@inlined
def every_subset(order: Array, items: Array, scratch: Scratch) -> int:
    """Arrange a walk through all subsets of the levels, moving one level a step (a Gray code).

    A level comes back from the left by adding its negative. The last level never moves.
    """
    firsts, n_levels = scratch.keys, 0
    for i in range(len(order)):
        item, negative = items[i], items[i + len(order)]
        negative.amount, negative.weight = -item.amount, -item.weight
        negative.n_rows, negative.slot = -item.n_rows, item.slot
        if i == 0 or order[i].rank != order[i - 1].rank:
            firsts[n_levels].item = i
            n_levels += 1
    n = 0
    for step in range(1, (1 << n_levels - 1) + 1):
        level = lowest_bit(step)
        returning = step >> level + 1 & 1
        n = append_level(order, firsts[level].item, returning * len(order), scratch.arranged, n)
    return n


@inlined
def has_many_levels(order: Array, column: Record) -> bool:
    n_levels = 1
    for i in range(1, len(order)):
        n_levels += order[i - 1].rank != order[i].rank and order[i].rank != column.n_values
    return n_levels > ALL_SUBSETS_UP_TO


@inlined
def n_arrangements(order: Array, column: Record, n_slots: int) -> int:
    """How many scans a column needs at this node."""
    if order[0].rank == order[-1].rank:
        return 0
    if column.is_category:
        return n_slots if n_slots > 2 and has_many_levels(order, column) else 1
    return 2 if order[-1].rank == column.n_values else 1


@inlined
def arrange(
    order: Array, items: Array, column: Record, node: Record, k: int, scratch: Scratch
) -> tuple[Array, Array]:
    """The order and items for scan number `k`."""
    if not column.is_category:  # missing values sort last, so scan 0 sends them right
        n = missing_first(order, scratch.arranged) if k else 0
    elif len(scratch.criterion.shares) > 2 and not has_many_levels(order, column):
        n = every_subset(order, items, scratch)
    else:
        n = levels_by_mean(order, items, k, math.sqrt(node.risk / node.weight), scratch)
    return scratch.arranged[:n] if n else order, items
