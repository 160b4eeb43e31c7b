"""Boosting's bins: runs of a column's values, of about equal weight, that are never cut apart.

`values` lists the column's distinct values in order. Each has a `weight`, and is marked here if it
`is_common`, and if it `starts_bin`.
"""

from typing import Any

from ..engine import Array, compiled, sort_column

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


@compiled
def sort_and_bin(table: Any, columns: Array, weight: Array, few: int, room: Any) -> None:
    """The one sort, before any tree. Without `max_bins`, every value is left as it is."""
    for j in columns:
        sort_column(choose_bins, table, j, weight, few, room)
