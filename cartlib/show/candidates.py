"""Every split that the search weighs at a node, as a table. The gains are the scan's own."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..core.id3 import attributes_that_divide
from ..core.impurity import class_impurity
from ..core.scan import may_cut, move_left, split_gain
from ..core.split import arrange, midpoint, n_turns
from ..engine.attributes import Attributes, with_attributes
from ..engine.compiler import compiled
from ..engine.criterion import SQUARED_ERROR, Criterion
from ..engine.lineup import item_at, line_up, one_column, rank_at
from ..engine.primitives import Array
from ..engine.search import Side, start_scan
from ..engine.workspace import GrowingTree
from ..inputs.table import Schema

MAX_LISTED = 3000
COLUMNS = "feature threshold left_levels missing n_left n_right impurity_left impurity_right gain"


@compiled
def record_scan(tree: GrowingTree, j: int, turn: int, log: Array) -> int:
    """Make the moves of one scan at the root; log each one's rank, rows and gain; count them."""
    root = tree.nodes[0]
    order = line_up(tree, root, one_column(tree, root, j)[0])
    if turn >= n_turns(tree, order):
        return 0
    node, order, left = start_scan(tree, root), arrange(tree, root, order, turn), Side(0, 0.0, 0.0)
    for i in range(order.n_cuts + 1):
        left = move_left(node, left, item_at(order, i))
        allowed = i < order.n_cuts and may_cut(node, left, order, i)
        log[0, i], log[1, i] = rank_at(order, i), item_at(order, i).n_rows
        log[2, i] = split_gain(node, left) if allowed else np.nan
    return order.n_cuts + 1


@compiled
def class_impurities(criterion: Criterion, totals: Array, weight: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = class_impurity(criterion, totals[i], weight[i])


def impurities(tree: GrowingTree, sums: Array) -> Array:
    """From rows of (rows, weight, then the class totals or the residuals' sum and RSS)."""
    weight, out = sums[:, 1].copy(), np.empty(len(sums))
    if tree.criterion.kind == SQUARED_ERROR:
        return np.maximum(sums[:, 3] / weight - (sums[:, 2] / weight) ** 2, 0)
    class_impurities(tree.criterion, np.ascontiguousarray(sums[:, 2:]), weight, out)
    return np.maximum(out, 0)


def sums_by_rank(tree: GrowingTree, rank: Array, size: int) -> Array:
    y, weight = tree.y, tree.weight
    if tree.criterion.kind != SQUARED_ERROR:
        parts = [weight * (y == k) for k in range(tree.totals.shape[1])]
    else:
        parts = [weight * (y - tree.totals[0, 0]) ** power for power in (1, 2)]
    return np.column_stack([np.bincount(rank, part, size) for part in [weight > 0, weight, *parts]])


def splits_on(tree: GrowingTree, schema: Schema, j: int) -> Iterator[pd.DataFrame]:
    x, column, (missing, _, is_category) = tree.x.column(j), schema.columns[j], tree.columns[j]
    values = np.arange(missing) if is_category else np.unique(x[~np.isnan(x)])
    sums = sums_by_rank(tree, values.searchsorted(x), missing + 1)
    values, log = np.append(values, np.inf), np.empty((3, len(tree.room.spare)))
    k = 0
    while size := record_scan(tree, j, k, log):
        ends = np.flatnonzero(np.diff(log[0, :size]))  # a cut lies between two ranks
        rank, after, gain = log[0, ends].astype(int), log[0, ends + 1].astype(int), log[2, ends]
        left = (np.sign(log[1, ends, None]) * sums[rank]).cumsum(axis=0)
        found: dict[str, Any] = {"threshold": np.nan, "left_levels": None, "missing": 1 - k}
        if is_category:
            present, moved, subsets = set(np.flatnonzero(sums[:, 0]).tolist()), set[int](), []
            if len(present) > MAX_LISTED:
                raise ValueError(
                    f"{schema.where(j)} has {len(present):,} levels at this node; the limit for "
                    f"listing their subsets is {MAX_LISTED:,}."
                )
            for i, level in enumerate(rank.tolist()):
                moved ^= {level}
                subsets.append(sorted(moved if min(present) in moved else present - moved))
                left[i] = sums[subsets[-1]].sum(axis=0)
            found["left_levels"] = [
                tuple(column.levels[v] for v in s if v < missing) for s in subsets
            ]
            found["missing"] = [int(missing not in subset) for subset in subsets]
        else:
            left += k * sums[missing]
            cuts = np.frompyfunc(midpoint, 2, 1)(values[rank], values[after]).astype(float)
            found["threshold"] = column.thresholds(cuts)
            if column.kind == "ordered":
                found["left_levels"] = [column.levels[: int(values[r]) + 1] for r in rank]
        found["missing"] = (
            np.array(["left", "right"])[found["missing"]] if sums[missing, 0] else None
        )
        for side, part in (("left", left), ("right", sums.sum(axis=0) - left)):
            found[f"n_{side}"] = part[:, 0].round().astype(int)
            found[f"impurity_{side}"] = impurities(tree, part)
        yield pd.DataFrame({"feature": schema.name(j), "gain": gain, **found}).dropna(subset="gain")
        k += 1


def best_first(splits: pd.DataFrame, by: str, scale: float) -> pd.DataFrame:
    """Sort by gain, leaving gains that differ only by rounding in the order of the search."""
    order = np.argsort(-np.round(splits[by].to_numpy(float) / (scale or 1), 10), kind="stable")
    return splits.iloc[order].reset_index(drop=True)


def binary_candidates(tree: GrowingTree, schema: Schema) -> pd.DataFrame:
    parts = [part for j in range(len(schema.columns)) for part in splits_on(tree, schema, j)]
    splits = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=COLUMNS.split())
    if splits["left_levels"].notna().any():  # the per-class orders can meet a subset twice
        splits = splits.drop_duplicates(["feature", "threshold", "left_levels", "missing"])
    unused = [name for name in ("left_levels", "missing") if splits[name].isna().all()]
    splits = splits[COLUMNS.split()].drop(columns=unused)
    scale = tree.nodes["weight"][0] * tree.nodes["impurity"][0]
    return best_first(
        splits.assign(gain=splits["gain"].where(splits["gain"].abs() > 1e-12 * scale, 0.0)),
        "gain",
        scale,
    )


@compiled
def count_options(tree: GrowingTree, attributes: Attributes) -> int:
    return len(attributes_that_divide(tree, tree.nodes[0], attributes))


def multiway_candidates(tree: GrowingTree, schema: Schema, choice: str) -> pd.DataFrame:
    tree, attributes = with_attributes(tree, choice)
    options = attributes.options[: count_options(tree, attributes)]
    found = {
        "feature": [schema.name(option.column) for option in options],
        "threshold": [
            schema.columns[option.column].thresholds(np.r_[option.threshold])[0]
            for option in options
        ],
        "n_branches": options["n_children"].astype(int),
        **{name: options[name] for name in ("gain", "split_information", "gain_ratio")},
    }
    return best_first(pd.DataFrame(found), "gain_ratio" if choice == "gain_ratio" else "gain", 1.0)
