"""The splits that the search weighs at a planted root, as a table in the user's terms."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..core.candidates import count_options, scans_of
from ..core.id3 import GAIN_RATIO
from ..core.split import midpoint
from ..engine import SQUARED_ERROR, Array, Attributes, GrowingTree
from ..inputs.schema import Column, Schema
from .display import Table

MAX_LISTED = 3000
TEST = ["feature", "threshold", "left_levels", "missing"]
RESULTS = ["n_left", "n_right", "impurity_left", "impurity_right", "gain", "charge"]


def splits_on(tree: GrowingTree, schema: Schema, j: int) -> Iterator[pd.DataFrame]:
    """A table for each scan of column `j`."""
    cells = tree.x.column(j)
    column = schema.columns[j]
    is_category = tree.columns[j].is_category
    missing = tree.columns[j].n_values  # its rank
    values = np.arange(missing) if is_category else np.unique(cells[~np.isnan(cells)])
    ranks = values.searchsorted(cells)
    present = set(ranks[tree.weight > 0].tolist())
    if is_category and len(present) > MAX_LISTED:
        raise ValueError(
            f"{schema.where(j)} has {len(present):,} levels at this node; the limit for "
            f"listing their subsets is {MAX_LISTED:,}."
        )
    for turn, moves in enumerate(scans_of(tree, j)):
        ends = np.flatnonzero(np.diff(moves["rank"]))  # a cut lies between two ranks
        cuts = pd.DataFrame(moves[ends])
        cuts["n_right"] = tree.nodes[0].n_rows - cuts["n_left"]
        missing_first = turn == 1  # in a number's second scan
        if tree.criterion.kind == SQUARED_ERROR:
            cuts = with_variances(cuts, tree, ranks, missing, missing_first)
        if is_category:
            cuts = with_subsets(cuts, column, present)
        else:
            cuts["missing"] = "left" if missing_first else "right"
            cuts["left_levels"] = levels_up_to(cuts["rank"], values, column)
        if missing not in present:
            cuts["missing"] = None
        cuts["feature"] = schema.name(j)
        cuts["threshold"] = thresholds_between(moves["rank"], ends, values, column)
        yield cuts.dropna(subset="gain")


def with_variances(
    cuts: pd.DataFrame, tree: GrowingTree, ranks: Array, missing: int, missing_first: bool
) -> pd.DataFrame:
    """The scan needs no squares, so the impurities of a regression are worked out here."""
    residuals = tree.y - tree.totals[0, 0]
    squares = np.bincount(ranks, weights=tree.weight * residuals**2, minlength=missing + 1)
    left_squares = squares[cuts["rank"]].cumsum()
    if missing_first:
        left_squares += squares[missing]
    right_squares = squares.sum() - left_squares
    left_weight = cuts["left_weight"]
    right_weight = tree.nodes[0].weight - left_weight
    return cuts.assign(
        impurity_left=left_squares / left_weight - (cuts["total"] / left_weight) ** 2,
        impurity_right=right_squares / right_weight - (cuts["total"] / right_weight) ** 2,
    )


def with_subsets(cuts: pd.DataFrame, column: Column, present: set[int]) -> pd.DataFrame:
    """Name each cut's levels. The first level is shown on the left, which may mirror the cut."""
    missing = len(column.levels)
    first = min(present)
    moved: set[int] = set()
    left_levels = []
    missing_side = []
    is_mirrored = []
    for level in cuts["rank"].tolist():
        moved ^= {level}  # a level that moves again has come back
        left = moved if first in moved else present - moved
        left_levels.append(tuple(column.levels[k] for k in sorted(left - {missing})))
        missing_side.append("left" if missing in left else "right")
        is_mirrored.append(first not in moved)
    return cuts.assign(
        left_levels=left_levels,
        missing=missing_side,
        n_left=np.where(is_mirrored, cuts["n_right"], cuts["n_left"]),
        n_right=np.where(is_mirrored, cuts["n_left"], cuts["n_right"]),
        impurity_left=np.where(is_mirrored, cuts["impurity_right"], cuts["impurity_left"]),
        impurity_right=np.where(is_mirrored, cuts["impurity_left"], cuts["impurity_right"]),
    )


def levels_up_to(ranks: pd.Series, values: Array, column: Column) -> Any:
    """The levels that each cut of an ordered category sends left; None for any other column."""
    if column.kind != "ordered":
        return None
    return [column.levels[: int(values[rank]) + 1] for rank in ranks]


def thresholds_between(ranks: Array, ends: Array, values: Array, column: Column) -> Any:
    value_of_rank = np.append(values, np.inf)  # the missing values lie beyond every number
    below = value_of_rank[ranks[ends]]
    above = value_of_rank[ranks[ends + 1]]
    midpoints = np.vectorize(midpoint, otypes=[float])(below, above)
    return column.thresholds(midpoints)


def best_first(splits: pd.DataFrame, merit: pd.Series, scale: float) -> pd.DataFrame:
    """Sort, leaving merits that differ only by rounding in the order of the search."""
    rounded = np.round(merit.to_numpy(float) / (scale or 1), 10)
    order = np.argsort(-rounded, kind="stable")
    return Table(splits.iloc[order].reset_index(drop=True))


def binary_candidates(tree: GrowingTree, schema: Schema) -> pd.DataFrame:
    root = tree.nodes[0]
    scale = root.weight * root.impurity
    parts = [part for j in range(len(schema.columns)) for part in splits_on(tree, schema, j)]
    if parts:
        splits = pd.concat(parts, ignore_index=True)[TEST + RESULTS]
    else:
        splits = pd.DataFrame(columns=TEST + RESULTS)
    splits = splits.drop_duplicates(TEST)  # the per-class orders can meet a subset twice

    merit = splits["gain"] - splits["charge"]
    cannot_pay = (splits["charge"] > 0) & (merit <= 0)
    merit = merit.mask(cannot_pay, merit - 2 * root.weight)  # below every cut that can

    rounding = {"impurity_left": 0.0, "impurity_right": 0.0, "gain": 1e-12 * scale}
    for name, least in rounding.items():
        splits[name] = splits[name].where(splits[name] > least, 0.0)
    unused = [name for name in ("left_levels", "missing") if splits[name].isna().all()]
    if not splits["charge"].any():
        unused.append("charge")
    return best_first(splits.drop(columns=unused), merit, scale)


def multiway_candidates(tree: GrowingTree, attributes: Attributes, schema: Schema) -> pd.DataFrame:
    options = attributes.options[: count_options(tree, attributes)]
    thresholds = []
    for option in options:
        column = schema.columns[option.column]
        thresholds.append(column.thresholds(np.array([option.threshold]))[0])
    table = pd.DataFrame(
        {
            "feature": [schema.name(option.column) for option in options],
            "threshold": thresholds,
            "n_branches": options["n_children"].astype(int),
            "gain": options["gain"],
            "split_information": options["split_information"],
            "gain_ratio": options["gain_ratio"],
        }
    )
    merit = table["gain_ratio"] if attributes.choice == GAIN_RATIO else table["gain"]
    return best_first(table, merit, scale=1.0)
