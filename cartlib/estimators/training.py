"""A fit's data and settings: checked, encoded and sorted once, for any number of trees."""

from typing import Any, NamedTuple

import numpy as np

from ..core.bins import sort_and_bin
from ..core.tree import Tree
from ..engine import (
    ENTROPY,
    GINI,
    MISCLASSIFICATION,
    SQUARED_ERROR,
    Array,
    Limits,
    Matrix,
    read_only,
)
from ..engine.growing.allocating import Target
from ..engine.growing.criterion import CUSTOM, Callback
from ..engine.table.fingerprint import fingerprint
from ..engine.table.ranking import (
    KEPT,
    SortedTable,
    SortingRoom,
    by_rows,
    few_values,
    unsorted_table,
)
from ..inputs.parameters import Settings, class_weights, jobs_of, limit, limits_of, one_of, seed_of
from ..inputs.schema import Schema
from ..inputs.targets import class_target, numeric_target, row_weights
from ..model import Model
from .level_means import Goals, with_level_means
from .parallel import in_threads

CLASS_CRITERIA = {"gini": GINI, "entropy": ENTROPY, "misclassification": MISCLASSIFICATION}
CELLS_A_TASK = 250_000  # sorting fewer is not worth a thread


class Training(NamedTuple):
    schema: Schema
    table: SortedTable
    target: Target
    classes: Array | None
    target_name: str
    weight: Array
    limits: Limits
    seed: int
    n_jobs: int
    id3_choice: str | None

    def model(self, tree: Tree) -> Model:
        weighted = np.count_nonzero(self.weight) > np.count_nonzero(self.weight == 1)
        return Model(
            tree=tree,
            grown=tree,
            schema=self.schema,
            classes=self.classes,
            target_name=self.target_name,
            weighted=bool(weighted),
        )

    def fingerprint(self) -> float:
        return fingerprint(self.table.x, read_only(self.target.y), read_only(self.weight))


def prepare(schema: Schema, x: Matrix, y: Any, sample_weight: Any, settings: Settings) -> Training:
    """From a converted table, and the rest as the user gave it."""
    n_jobs = jobs_of(settings.n_jobs)
    seed = seed_of(settings.random_state)
    weight = row_weights(sample_weight, x.n_rows)
    target_name = name_of(y)
    if settings.classifies:
        classes, codes = class_target(y, x.n_rows)
        if settings.class_weight is not None:
            factors = class_weights(settings.class_weight, classes, codes, weight)
            weight = row_weights(weight * factors, x.n_rows, "class_weight x sample_weight")
        target = target_of_classes(codes, len(classes), settings)
    else:
        classes = None
        target = Target(y=numeric_target(y, x.n_rows), n_classes=0, kind=SQUARED_ERROR)
    limits = limits_of(settings, int(np.count_nonzero(weight)), x.n_columns)
    max_bins = limit("max_bins", settings.max_bins, least=2, if_none=0)

    if settings.adds_level_means:
        share_searched = limits.max_features / x.n_columns
        goals = Goals(target=target, classes=classes, name=target_name, weight=weight, seed=seed)
        schema, x = with_level_means(schema, x, goals, limits.many_levels)
        limits = limits._replace(max_features=round(share_searched * x.n_columns))
    if settings.id3_choice is None:
        n_levels = schema.n_levels("category")  # CART cuts an ordered one as it does a number
    else:
        n_levels = schema.n_levels("category", "ordered")
    few = few_values(x, limits.max_features, limits.most_leaves(x.n_rows), target.n_classes or 1)
    return Training(
        schema=schema,
        table=sort_table(x, n_levels, weight, few=few, max_bins=max_bins, n_jobs=n_jobs),
        target=target,
        classes=classes,
        target_name=target_name,
        weight=weight,
        limits=limits,
        seed=seed,
        n_jobs=n_jobs,
        id3_choice=settings.id3_choice,
    )


def name_of(y: Any) -> str:
    name = getattr(y, "name", None)
    return "y" if name in (None, "") else str(name)


def target_of_classes(codes: Array, n_classes: int, settings: Settings) -> Target:
    by_errors = one_of("prune_by", settings.prune_by, ("error", "impurity")) == "error"
    target = Target(y=codes, n_classes=n_classes, kind=CUSTOM, by_errors=by_errors)
    if callable(settings.criterion):
        return target._replace(callback=Callback(settings.criterion))
    name = one_of("criterion", settings.criterion, CLASS_CRITERIA, ", or a function")
    return target._replace(kind=CLASS_CRITERIA[name])


def sort_table(
    x: Matrix, n_levels: Array, weight: Array, few: int = 0, max_bins: int = 0, n_jobs: int = 1
) -> SortedTable:
    """Rank every column. `n_levels` is 0 but for categories."""
    table = unsorted_table(x, n_levels, max_bins)

    def sort_some(columns: Array) -> None:
        sort_and_bin(table, columns, read_only(weight), few, SortingRoom.for_rows(x.n_rows))

    step = max(1, CELLS_A_TASK // x.n_rows)
    every_column = np.arange(x.n_columns)
    tasks = [every_column[j : j + step] for j in range(0, x.n_columns, step)]
    in_threads(sort_some, tasks, n_jobs)
    return by_rows(table)


def sort_again(table: SortedTable, weight: Array) -> None:
    """Restore the kept columns' order, after a tree has used it up."""
    no_ranks = np.empty((table.x.n_columns, 0), np.uint16)
    room = SortingRoom.for_rows(table.x.n_rows)
    for j in np.flatnonzero(table.columns["counted"] == KEPT):
        sort_and_bin(table._replace(ranks=no_ranks), np.array([j]), read_only(weight), 0, room)
