"""For an ensemble, each category of many levels gets a further column: its levels' mean target.

Deep in a tree a level has a row or two, and no subset can pay its charge. The level's mean over
the whole table is known all the same. This is called target encoding.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.luck import differ_by_more_than_luck
from ..core.validate import Fold
from ..engine.growing.workspace import Target
from ..engine.primitives import Array
from ..engine.table.matrix import Matrix
from ..inputs.schema import LevelMeans, Schema, level_slots
from .folds import make_folds

N_FOLDS = 5


def with_level_means(
    schema: Schema,
    x: Matrix,
    target: Target,
    goals: Any,
    weight: Array,
    many_levels: int,
    seed: int,
) -> tuple[Schema, Matrix]:
    """The training table with those columns added, and the schema that adds them to new ones."""
    n_levels = schema.n_levels("category")
    rows = np.flatnonzero(weight)
    added = []
    columns = [x.column(j) for j in range(x.n_columns)]
    for j in np.flatnonzero(n_levels > many_levels).tolist():
        slots = level_slots(x.column(j), n_levels[j])
        for name, y in goals():
            if not differ_by_more_than_luck(slots[rows], y[rows]):
                continue
            means = fit_means(slots[rows], y[rows], n_levels[j])
            added.append(LevelMeans(j, f"{name} by {schema.name(j)}", means))
            folds = make_folds(min(N_FOLDS, len(rows)), None, target, weight, seed)
            columns.append(cross_fitted(slots, y, n_levels[j], folds))
    if not added:
        return schema, x
    return schema.with_level_means(added), Matrix.of(np.array(columns).T)


def goals_of(y: Array, classes: Array | None, name: str) -> Iterator[tuple[str, Array]]:
    """What there is to take means of. Of two classes, the second's share says it all."""
    if classes is None:
        yield f"mean {name}", y
        return
    for k in [1] if len(classes) == 2 else range(len(classes)):
        yield f"share of {classes[k]}", (y == k).astype(float)


def fit_means(slots: Array, y: Array, n_levels: int) -> Array:
    """The mean in each slot, drawn towards the mean of all rows if it rests on few."""
    from sklearn.preprocessing import TargetEncoder  # slow to import

    encoder = TargetEncoder(categories=[np.arange(n_levels + 2)], target_type="continuous")
    return encoder.fit(slots[:, None], y).encodings_[0]


def cross_fitted(slots: Array, y: Array, n_levels: int, folds: list[Fold]) -> Array:
    """Each row gets its level's mean in the other folds, so that its own target cannot leak."""
    column = np.zeros(len(y))
    for fold in folds:
        means = fit_means(slots[fold.others], y[fold.others], n_levels)
        column[fold.held_out] = means[slots[fold.held_out]]
    return column
