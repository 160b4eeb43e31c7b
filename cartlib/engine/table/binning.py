"""Merge a column's values into bins of about equal weight. To the scan, a bin is one value."""

import numpy as np

from ..primitives import Array, record

VALUE = record(
    value="f8",
    weight="f8",  # of all the rows that have it
    is_common="?",
    starts_bin="?",
)
ALMOST = 1 - 1e-9  # rounding must not decide whether a bin is full


def choose_bins(values: Array, max_bins: int) -> None:
    """From the lowest value up, each bin takes an equal share of the weight that is left."""
    spare_cuts = set_common_values_apart(values, max_bins)
    weight_left, bins_left = left_to_share(values, max_bins)
    held = 0.0
    for value in values:
        is_full = held > 0 and held * bins_left >= weight_left * ALMOST
        if is_full and spare_cuts > 0 and not value.starts_bin:
            value.starts_bin = True
            spare_cuts -= 1
        if value.starts_bin and held > 0:
            weight_left -= held
            bins_left -= 1
            held = 0.0
        if not value.is_common:
            held += value.weight


def set_common_values_apart(values: Array, max_bins: int) -> int:
    """A value that fills a bin gets one to itself, the heaviest first. Return the cuts left."""
    spare_cuts = max_bins - 1
    while True:
        weight_left, bins_left = left_to_share(values, max_bins)
        i = heaviest_uncommon(values)
        if values[i].weight * bins_left < weight_left * ALMOST:
            return spare_cuts
        around = values[max(i, 1) : i + 2]  # it starts a bin, unless it is first; so does the next
        n_cuts = 0
        for value in around:
            if not value.starts_bin:
                n_cuts += 1
        if n_cuts > spare_cuts:
            return spare_cuts
        for value in around:
            value.starts_bin = True
        values[i].is_common = True
        spare_cuts -= n_cuts


def left_to_share(values: Array, max_bins: int) -> tuple[float, int]:
    """The weight and the bins that the common values leave to the others."""
    weight = 0.0
    n_bins = max_bins
    for value in values:
        if value.is_common:
            n_bins -= 1
        else:
            weight += value.weight
    return weight, n_bins


def heaviest_uncommon(values: Array) -> int:
    heaviest = 0
    most = 0.0
    for i, value in enumerate(values):
        if value.weight > most and not value.is_common:
            heaviest = i
            most = value.weight
    return heaviest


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


def merge_into_bins(entries: Array, cells: Array, weight: Array, edges: Array, room: Array) -> int:
    """Rank sorted entries by bin, and count the bins; return 0 if the values are few enough."""
    values = list_values(entries, cells, weight, room)
    if len(values) <= len(edges):
        return 0
    choose_bins(values, len(edges))
    n_cuts = 0
    for i in range(1, len(values)):
        if values[i].starts_bin:
            edges[n_cuts, 0] = values[i - 1].value
            edges[n_cuts, 1] = values[i].value
            n_cuts += 1
    rank = 0
    for entry in entries:
        cell = cells[entry.item]
        if rank < n_cuts and cell >= edges[rank, 1]:
            rank += 1
        entry.rank = n_cuts + 1 if cell == np.inf else rank  # missing values come last
    return n_cuts + 1
