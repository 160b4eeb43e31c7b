"""Merge a column's values into bins of about equal weight. To the scan, a bin is one value."""

import numpy as np

from .primitives import Array


def merge_into_bins(entries: Array, values: Array, weight: Array, edges: Array) -> int:
    """Rank sorted entries by bin, and count the bins; return 0 if the values are few enough.

    Each bin takes its share of the weight that is left, so a common value costs only one.
    """
    left, n_values, previous = 0.0, 0, np.inf
    for entry in entries:
        if weight[entry.item] and values[entry.item] < np.inf:
            left, n_values = left + weight[entry.item], n_values + (entry.rank != previous)
            previous = entry.rank
    if n_values <= len(edges):
        return 0
    b, held, highest = 0, 0.0, 0.0
    for entry in entries:
        value = values[entry.item]
        if weight[entry.item] and value < np.inf:
            is_full = held > 0 and held * (len(edges) - b) >= left * (1 - 1e-9)  # rounding apart
            if is_full and value != highest and b + 1 < len(edges):
                edges[b, 0], edges[b, 1] = highest, value
                b, left, held = b + 1, left - held, 0.0
            held, highest = held + weight[entry.item], value
        entry.rank = b + (value == np.inf)  # missing values come last
    return b + 1
