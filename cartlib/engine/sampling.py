"""Random draws of rows."""

import numpy as np

from .primitives import Array


def draw_by_weight(rows: Array, weight: Array, rng: np.random.Generator) -> Array:
    """As many draws as there are rows, with replacement."""
    if not np.count_nonzero(weight != weight[0]):
        return rows[rng.integers(len(rows), size=len(rows))]
    return rng.choice(rows, len(rows), p=weight / weight.sum())


def subsample(weight: Array, part: float, rng: np.random.Generator) -> Array:
    """Weights that keep a random part of the rows, drawn without replacement."""
    if part == 1:
        return weight
    rows = np.flatnonzero(weight)
    drawn = rng.choice(rows, max(1, int(part * len(rows))), replace=False, shuffle=False)
    return weight * np.bincount(drawn, minlength=len(weight))
