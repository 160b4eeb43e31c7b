"""The best split of one node."""

from typing import Any, NamedTuple

import numpy as np

from ..engine.compiler import Array, Record, inlined, prefetch, rarely, signed, unsigned
from ..engine.lineup import arrange, line_up, n_arrangements, tally
from ..engine.nodes import NONE, value_at
from ..engine.sorting import KEPT
from ..engine.workspace import Scratch, Work
from .impurity import ENTROPY, GINI, SQUARED_ERROR, TIE, Criterion, class_impurity, rss_decrease


class Search(NamedTuple):
    """The node being split, as the scan sees it."""

    criterion: Criterion
    n_rows: int
    weight: float
    impurity: float
    totals: Array
    left: Array  # the class totals on each side of the cut
    right: Array
    min_leaf: int
    tolerance: float  # gains closer than this are tied


class Split(NamedTuple):
    gain: float
    column: int
    below: int  # the ranks on either side of the cut
    above: int
    missing: int  # the side that missing values take, or NONE if there are none


@inlined
def no_split() -> Split:
    return Split(-np.inf, NONE, NONE, NONE, NONE)


@inlined
def new_search(work: Work, scratch: Scratch, t: int) -> Search:
    node, totals, regression = (
        work.nodes[t],
        work.totals[t],
        scratch.criterion.kind == SQUARED_ERROR,
    )
    # A class impurity is a difference of numbers near 1, so its rounding does not shrink with it.
    tolerance = node.weight * (TIE * abs(node.impurity) + (0.0 if regression else 1e-14))
    left, right = scratch.sides[0][: len(totals)], scratch.sides[1][: len(totals)]
    return Search(
        scratch.criterion, node.n_rows, node.weight, node.impurity,
        totals, left, right, work.limits.min_leaf, tolerance,
    )  # fmt: skip


@inlined
def split_gain(node: Search, left_total: float, left_weight: float) -> float:
    """The decrease in size-weighted impurity, from a node to the two sides of a cut."""
    if node.criterion.kind == SQUARED_ERROR:
        return rss_decrease(left_total, left_weight, node.weight)
    right_weight = node.weight - left_weight
    return (
        node.weight * node.impurity
        - left_weight * class_impurity(node.criterion, node.left, left_weight)
        - right_weight * class_impurity(node.criterion, node.right, right_weight)
    )


@inlined
def scan(
    node: Search, order: Array, items: Array, best: float, gains: Array | None
) -> tuple[float, int]:
    """Move the items left one by one; return the gain and place of the best cut above `best`."""
    n_left, left_weight, left_total, best_cut = 0, 0.0, 0.0, NONE
    for cut in range(len(order) - 1):
        prefetch(items, order[min(cut + 32, len(order) - 1)].item)  # only a hint, for speed
        item = items[order[cut].item]
        n_left += item.n_rows
        left_weight += item.weight
        left_total += item.amount
        if node.criterion.kind != SQUARED_ERROR:
            node.left[item.slot] += item.amount
            node.right[item.slot] -= item.amount
        if order[cut].rank == order[cut + 1].rank:
            continue  # no threshold separates equal values
        if n_left < node.min_leaf or node.n_rows - n_left < node.min_leaf:
            continue
        gain = split_gain(node, left_total, left_weight)
        if gains is not None:
            gains[cut] = gain  # for candidate_splits
        if rarely(gain > best + node.tolerance) and gain < np.inf:
            best, best_cut = gain, cut
    return best, best_cut


@inlined
def with_kind(search: Search, kind: Any) -> Search:
    criterion = search.criterion
    return Search(
        Criterion(kind, criterion.address, criterion.table, criterion.shares), *search[1:]
    )


@inlined
def start_scan(
    search: Search, order: Array, items: Array, best: float, gains: Array | None
) -> tuple[float, int]:
    """Scan from the start. Naming a criterion makes the compiler fit a copy of the scan to it."""
    if search.criterion.kind == SQUARED_ERROR:
        return scan(with_kind(search, SQUARED_ERROR), order, items, best, gains)
    for k in range(len(search.totals)):
        search.left[k], search.right[k] = 0.0, search.totals[k]
    if search.criterion.kind == GINI:
        return scan(with_kind(search, GINI), order, items, best, gains)
    if search.criterion.kind == ENTROPY:
        return scan(with_kind(search, ENTROPY), order, items, best, gains)
    return scan(search, order, items, best, gains)


@inlined
def sides_of_levels(order: Array, moved: Array, items: Array, side: Array) -> None:
    """Note the side of each level after the `moved` entries. The first level gets side 0."""
    for entry in order:
        side[entry.rank] = 0
    for entry in moved:
        side[entry.rank] += items[entry.item].n_rows
    first_moved = side[order[0].rank] > 0
    for i in range(len(order)):
        if i == 0 or order[i].rank != order[i - 1].rank:
            side[order[i].rank] = (side[order[i].rank] > 0) != first_moved


@inlined
def best_on_column(
    work: Work, scratch: Scratch, search: Search, t: int, j: int, best: Split
) -> Split:
    """The best split on column `j`, if it beats `best`; otherwise `best`."""
    node, column = work.nodes[t], work.columns[j]
    order, items = line_up(work, scratch.lineup, node, j)
    has_missing = order[-1].rank == column.n_values
    for k in range(n_arrangements(order, column, len(search.totals))):
        arranged, items = arrange(order, items, column, node, k, scratch)
        # With the missing values on the left, a tie is enough if its threshold is lower.
        may_tie = best.column == j and not column.is_category
        to_beat = best.gain - 2 * may_tie * search.tolerance
        gain, cut = start_scan(search, arranged, items, to_beat, None)
        if cut == NONE:
            continue
        below, above, missing = signed(arranged[cut].rank), arranged[cut + 1].rank, 1 - k
        if may_tie and gain <= best.gain + search.tolerance and below >= best.below:
            continue
        if column.is_category:
            sides_of_levels(order, arranged[: cut + 1], items, scratch.level_side)
            missing = scratch.level_side[column.n_values]
        best = Split(gain, j, below, signed(above), missing if has_missing else NONE)
    return best


@inlined
def mix(seed: int) -> int:
    """The next number of a random stream that needs no shared state (SplitMix64)."""
    z = seed + unsigned(0x9E3779B97F4A7C15)
    z = (z ^ z >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    z = (z ^ z >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return z ^ z >> unsigned(31)


@inlined
def draw_columns(columns: Array, start: int, stop: int, seed: int) -> None:
    """Bring a random choice of the columns not yet searched to `columns[start:stop]`."""
    for i in range(start, stop):
        pick = i + signed(mix(mix(seed) + unsigned(i)) % unsigned(len(columns) - i))
        columns[i], columns[pick] = columns[pick], columns[i]


@inlined
def best_split(work: Work, scratch: Scratch, search: Search, t: int) -> Split:
    """Search the columns for the split of node `t` with the largest gain."""
    node, columns, best = work.nodes[t], scratch.drawn, no_split()
    for j in range(len(columns)):
        columns[j] = j
    start, stop = 0, work.limits.n_searched
    while best.column == NONE and stop <= len(columns):  # draw more only if none can be cut
        if work.limits.n_searched < len(columns):
            draw_columns(columns, start, stop, node.seed)
        tally(work, scratch.lineup, node, columns[start:stop])
        for j in columns[start:stop]:
            best = best_on_column(work, scratch, search, t, signed(j), best)
        start, stop = stop, stop + 1
    return best


@inlined
def midpoint(below: float, above: float) -> float:
    """A threshold with below < threshold <= above, even for neighbouring or huge floats."""
    middle = below / 2 + above / 2
    return middle if below < middle <= above else above


@inlined
def value_of_rank(work: Work, node: Record, j: int, rank: int) -> float:
    """The value that has this rank in column `j`, read from one of the node's rows."""
    column, rows, place = work.columns[j], work.sample.rows, signed(node.start)
    if rank == column.n_values:
        return np.inf  # the missing values lie beyond every number
    if column.counted == KEPT:
        while work.sample.order[j, place].rank != rank:
            place += 1
        place = signed(work.sample.order[j, place].item)
    else:
        while work.ranks[rows[place], column.counted] != rank:
            place += 1
    return value_at(work.x, rows[place], j)


@inlined
def set_test(work: Work, node: Record, split: Split) -> None:
    """Write a split into its node, with its ranks turned back into a threshold."""
    node.column, node.missing, node.gain = split.column, split.missing, split.gain
    if not work.columns[split.column].is_category:
        node.above = value_of_rank(work, node, split.column, split.above)
        node.threshold = midpoint(value_of_rank(work, node, split.column, split.below), node.above)
