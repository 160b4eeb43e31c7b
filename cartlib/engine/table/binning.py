"""Rank a column by the bins that the core chooses. To the scan, a bin is one value."""

from typing import Any

import numpy as np

from ..primitives import Array, record

VALUE = record(
    value="f8",
    weight="f8",  # of all the rows that have it
    is_common="?",
    starts_bin="?",
)
EDGE = record(below="f8", above="f8")  # the highest value of one bin, and the lowest of the next


def list_values(entries: Array, cells: Array, weight: Array, room: Array) -> Array:
    """The distinct values of the rows that have weight, ascending, with their weights."""
    n_values = 0
    for entry in entries:
        cell = cells[entry.item]
        if weight[entry.item] == 0 or cell == np.inf:
            continue
        if n_values == 0 or cell != room[n_values - 1].value:
            new = room[n_values]
            new.value = cell
            new.weight = 0.0
            new.is_common = False
            new.starts_bin = False
            n_values += 1
        room[n_values - 1].weight += weight[entry.item]
    return room[:n_values]


def merge_into_bins(
    choose_bins: Any, entries: Array, cells: Array, weight: Array, edges: Array, room: Array
) -> int:
    """Rank sorted entries by bin, and count the bins; return 0 if the values are few enough."""
    values = list_values(entries, cells, weight, room)
    if len(values) <= len(edges):
        return 0
    choose_bins(values, len(edges))
    n_cuts = 0
    for i in range(1, len(values)):
        if values[i].starts_bin:
            edges[n_cuts].below = values[i - 1].value
            edges[n_cuts].above = values[i].value
            n_cuts += 1
    rank = 0
    for entry in entries:
        cell = cells[entry.item]
        if rank < n_cuts and cell >= edges[rank].above:
            rank += 1
        entry.rank = n_cuts + 1 if cell == np.inf else rank  # missing values come last
    return n_cuts + 1
