"""Every split that the search weighs at a node, as a table. The gains are the scan's own."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..core.id3 import new_attributes, weigh_attributes
from ..core.impurity import Criterion, class_impurity
from ..core.split import midpoint, new_search, start_scan
from ..engine.compiler import Array, compiled
from ..engine.lineup import arrange, line_up, n_arrangements, tally
from ..engine.workspace import Scratch, Target, Work
from ..inputs.table import Schema

MAX_LISTED = 3000
COLUMNS = "feature threshold left_levels missing n_left n_right impurity_left impurity_right gain"


@compiled
def record_scan(work: Work, scratch: Scratch, j: int, k: int, log: Array) -> int:
    """Run scan `k` of column `j`, and log each move's rank, rows and gain; return how many."""
    node, column, search = work.nodes[0], work.columns[j], new_search(work, scratch, 0)
    scratch.drawn[0] = j
    tally(work, scratch.lineup, node, scratch.drawn[:1])
    order, items = line_up(work, scratch.lineup, node, j)
    if k >= n_arrangements(order, column, len(search.totals)):
        return 0
    order, items = arrange(order, items, column, node, k, scratch)
    for i in range(len(order)):
        log[0, i], log[1, i], log[2, i] = order[i].rank, items[order[i].item].n_rows, np.nan
    start_scan(search, order, items, np.inf, log[2])
    return len(order)


@compiled
def class_impurities(criterion: Criterion, totals: Array, weight: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = class_impurity(criterion, totals[i], weight[i])


def impurities(sums: Array, target: Target, scratch: Scratch) -> Array:
    """From rows of (rows, weight, then the class totals or the residuals' sum and RSS)."""
    weight, out = sums[:, 1].copy(), np.empty(len(sums))
    if not target.n_classes:
        return np.maximum(sums[:, 3] / weight - (sums[:, 2] / weight) ** 2, 0)
    class_impurities(scratch.criterion, np.ascontiguousarray(sums[:, 2:]), weight, out)
    return np.maximum(out, 0)


def sums_by_rank(work: Work, target: Target, rank: Array, size: int) -> Array:
    y, weight = target.y, work.sample.weight
    if target.n_classes:
        parts = [weight * (y == k) for k in range(target.n_classes)]
    else:
        parts = [weight * (y - work.totals[0, 0]) ** power for power in (1, 2)]
    return np.column_stack([np.bincount(rank, part, size) for part in [weight > 0, weight, *parts]])


def splits_on(
    work: Work, scratch: Scratch, target: Target, schema: Schema, j: int
) -> Iterator[pd.DataFrame]:
    x, column, (missing, _, is_category) = work.x.column(j), schema.columns[j], work.columns[j]
    values = np.arange(missing) if is_category else np.unique(x[~np.isnan(x)])
    sums = sums_by_rank(work, target, values.searchsorted(x), missing + 1)
    values, log = np.append(values, np.inf), np.empty((3, len(scratch.arranged)))
    k = 0
    while size := record_scan(work, scratch, j, k, log):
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
            found[f"impurity_{side}"] = impurities(part, target, scratch)
        yield pd.DataFrame({"feature": schema.name(j), "gain": gain, **found}).dropna(subset="gain")
        k += 1


def best_first(splits: pd.DataFrame, by: str, scale: float) -> pd.DataFrame:
    """Sort by gain, leaving gains that differ only by rounding in the order of the search."""
    order = np.argsort(-np.round(splits[by].to_numpy(float) / (scale or 1), 10), kind="stable")
    return splits.iloc[order].reset_index(drop=True)


def binary_candidates(work: Work, scratch: Scratch, target: Target, schema: Schema) -> pd.DataFrame:
    parts = [
        part
        for j in range(len(schema.columns))
        for part in splits_on(work, scratch, target, schema, j)
    ]
    splits = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=COLUMNS.split())
    if splits["left_levels"].notna().any():  # the per-class orders can meet a subset twice
        splits = splits.drop_duplicates(["feature", "threshold", "left_levels", "missing"])
    unused = [name for name in ("left_levels", "missing") if splits[name].isna().all()]
    splits = splits[COLUMNS.split()].drop(columns=unused)
    scale = work.nodes["weight"][0] * work.nodes["impurity"][0]
    return best_first(
        splits.assign(gain=splits["gain"].where(splits["gain"].abs() > 1e-12 * scale, 0.0)),
        "gain",
        scale,
    )


def multiway_candidates(work: Work, scratch: Scratch, schema: Schema, by: str) -> pd.DataFrame:
    attributes = new_attributes(work)
    options = pd.DataFrame(attributes.options[: weigh_attributes(work, scratch, attributes, 0)])
    columns = options.pop("column").tolist()
    tests = attributes.tests["threshold"]
    options.insert(0, "feature", [schema.name(j) for j in columns])
    cuts = [schema.columns[j].thresholds(tests[j : j + 1])[0] for j in columns]
    options.insert(1, "threshold", cuts)
    return best_first(options, by, 1.0)
