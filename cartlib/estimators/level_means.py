"""For an ensemble, each category of many levels gets a further column: its levels' mean target.

Deep in a tree a level has a row or two, and no subset can pay its charge. The level's mean over
the whole table is known all the same. This is called target encoding.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.luck import differ_by_more_than_luck
from ..core.validate import Fold
from ..engine import Array, Matrix
from ..engine.growing.allocating import Target
from ..inputs.schema import LevelMeans, Schema, level_slots
from .folds import shuffled_folds

N_FOLDS = 5


@dataclass
class Goals:
    """What there is to take means of, and over which rows."""

    target: Target
    classes: Array | None
    name: str
    weight: Array
    seed: int

    @cached_property
    def rows(self) -> Array:
        return np.flatnonzero(self.weight)

    @cached_property
    def folds(self) -> list[Fold]:
        """One set serves every column, and a table that needs none is spared the shuffle."""
        n_folds = min(N_FOLDS, len(self.rows))
        return shuffled_folds(n_folds, self.target, self.weight, self.seed)

    def each(self) -> Iterator[tuple[str, Array]]:
        """A name, and a number for each row. Of two classes, the second's share says it all."""
        if self.classes is None:
            yield f"mean {self.name}", self.target.y
            return
        first = 1 if len(self.classes) == 2 else 0
        for k in range(first, len(self.classes)):
            yield f"share of {self.classes[k]}", (self.target.y == k).astype(float)


def with_level_means(
    schema: Schema, x: Matrix, goals: Goals, many_levels: int
) -> tuple[Schema, Matrix]:
    """The schema that adds those columns to new tables, and the training table with them."""
    added = []
    added_columns = []
    for j, column in enumerate(schema.columns):
        n_levels = len(column.levels)
        if column.kind != "category" or n_levels <= many_levels:
            continue
        slots = level_slots(x.column(j), n_levels)
        rows = goals.rows
        for name, y in goals.each():
            if differ_by_more_than_luck(slots[rows], y[rows]):
                means = fit_means(slots[rows], y[rows], n_levels)
                added.append(LevelMeans(source=j, name=f"{name} by {schema.name(j)}", means=means))
                out_of_fold = cross_fitted(slots, y, n_levels, goals.folds)
                # A row of no weight is in no fold. A forest still predicts it, as a new row.
                added_columns.append(np.where(goals.weight > 0, out_of_fold, means[slots]))
    if not added:
        return schema, x
    given_columns = [x.column(j) for j in range(x.n_columns)]
    wider = np.array(given_columns + added_columns).T
    return schema.with_level_means(added), Matrix.of(wider)


def fit_means(slots: Array, y: Array, n_levels: int) -> Array:
    """The mean in each slot, drawn towards the mean of all rows if its own are few and varied."""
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
