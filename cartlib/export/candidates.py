"""Every split that the search weighs at a planted root, as a table, from the core's own gains."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..core.id3 import attributes_that_divide
from ..core.impurity import class_impurity
from ..core.luck import charge
from ..core.scan import may_cut, move_left, split_gain
from ..core.split import arrange, midpoint, n_turns
from ..engine.compiling.compiler import compiled
from ..engine.growing.attributes import Attributes, with_attributes
from ..engine.growing.criterion import SQUARED_ERROR
from ..engine.growing.lineup import item_at, line_up, one_column, rank_at
from ..engine.growing.search import Side, start_scan
from ..engine.growing.workspace import GrowingTree
from ..engine.primitives import Array, record
from ..inputs.schema import Schema
from .display import Table

MAX_LISTED = 3000
COLUMNS = "feature threshold left_levels missing n_left n_right impurity_left impurity_right gain"
SIDES = dict.fromkeys(["left_weight", "total", "impurity_left", "impurity_right"], "f8")
MOVE = record(rank="i8", n_left="i8", gain="f8", charge="f8", **SIDES)


@compiled
def log_scan(tree: GrowingTree, j: int, turn: int, moves: Array) -> int:
    """Make the moves of one scan, and note the cut after each; return how many they are."""
    root = tree.nodes[0]
    order = line_up(tree, root, one_column(tree, root, j)[0])
    if turn >= n_turns(tree, order):
        return 0
    price = charge(tree, root, order)
    node, order, left = start_scan(tree, root), arrange(tree, root, order, turn), Side(0, 0.0, 0.0)
    for i, move in enumerate(moves[: order.n_cuts + 1]):
        left = move_left(node, left, item_at(order, i))
        move.n_left, move.left_weight, move.total = left
        move.rank, move.gain, move.charge = rank_at(order, i), np.nan, price
        if i < order.n_cuts and may_cut(node, left, order, i):
            move.gain, right_weight = split_gain(node, left), node.weight - left.weight
            if node.criterion.kind != SQUARED_ERROR:
                criterion, totals = node.criterion, (node.left_totals, node.right_totals)
                move.impurity_left = class_impurity(criterion, totals[0], left.weight)
                move.impurity_right = class_impurity(criterion, totals[1], right_weight)
    return order.n_cuts + 1


def splits_on(tree: GrowingTree, schema: Schema, j: int) -> Iterator[pd.DataFrame]:
    x, column, (missing, _, is_category, _) = tree.x.column(j), schema.columns[j], tree.columns[j]
    values = np.arange(missing) if is_category else np.unique(x[~np.isnan(x)])
    ranks, root, turn = values.searchsorted(x), tree.nodes[0], 0
    present, moves = {*ranks[tree.weight > 0].tolist()}, np.zeros(len(tree.room.spare), MOVE)
    if is_category and len(present) > MAX_LISTED:
        raise ValueError(
            f"{schema.where(j)} has {len(present):,} levels at this node; the limit for "
            f"listing their subsets is {MAX_LISTED:,}."
        )
    while size := log_scan(tree, j, turn, moves):
        ends = np.flatnonzero(np.diff(moves["rank"][:size]))  # a cut lies between two ranks
        cuts, rank, first = pd.DataFrame(moves[ends]), moves["rank"][ends], min(present)
        cuts["n_right"], side = root.n_rows - cuts["n_left"], np.full(len(ends), 1 - turn)
        if tree.criterion.kind == SQUARED_ERROR:
            rss = np.bincount(ranks, tree.weight * (tree.y - tree.totals[0, 0]) ** 2, missing + 1)
            left = rss[rank].cumsum() + turn * rss[missing]
            weight, rest = cuts["left_weight"], root.weight - cuts["left_weight"]
            cuts["impurity_left"] = left / weight - (cuts["total"] / weight) ** 2
            cuts["impurity_right"] = (rss.sum() - left) / rest - (cuts["total"] / rest) ** 2
        levels: Any = None
        if is_category:  # the first level is always shown on the left
            moved, levels, swap = set[int](), [], np.zeros(len(ends), bool)
            for i, level in enumerate(rank.tolist()):
                moved ^= {level}
                subset, swap[i] = (moved, False) if first in moved else (present - moved, True)
                levels.append(tuple(column.levels[v] for v in sorted(subset - {missing})))
                side[i] = missing not in subset
            for a, b in (("n_left", "n_right"), ("impurity_left", "impurity_right")):
                cuts[a], cuts[b] = np.where(swap, cuts[[b, a]].T, cuts[[a, b]].T)
        elif column.kind == "ordered":
            levels = [column.levels[: int(values[r]) + 1] for r in rank]
        around = np.append(values, np.inf)[[rank, moves["rank"][ends + 1]]]
        cuts["threshold"] = column.thresholds(np.frompyfunc(midpoint, 2, 1)(*around).astype(float))
        cuts["missing"] = np.array(["left", "right"])[side] if missing in present else None
        yield cuts.assign(feature=schema.name(j), left_levels=levels).dropna(subset="gain")
        turn += 1


def best_first(splits: pd.DataFrame, merit: Any, scale: float) -> pd.DataFrame:
    """Sort, leaving merits that differ only by rounding in the order of the search."""
    order = np.argsort(-np.round(np.asarray(merit, float) / (scale or 1), 10), kind="stable")
    return Table(splits.iloc[order].reset_index(drop=True))


def binary_candidates(tree: GrowingTree, schema: Schema) -> pd.DataFrame:
    names, scale = [*COLUMNS.split(), "charge"], tree.nodes[0].weight * tree.nodes[0].impurity
    parts = [part for j in range(len(schema.columns)) for part in splits_on(tree, schema, j)]
    splits = pd.concat(parts, ignore_index=True)[names] if parts else pd.DataFrame(columns=names)
    splits = splits.drop_duplicates(names[:4])  # the per-class orders can meet a subset twice
    merit = splits["gain"] - splits["charge"]
    merit = merit.mask((splits["charge"] > 0) & (merit <= 0), merit - 2 * tree.nodes[0].weight)
    for name in ("impurity_left", "impurity_right", "gain"):
        splits[name] = splits[name].where(splits[name] > 1e-12 * scale * (name == "gain"), 0.0)
    unused = [name for name in ("left_levels", "missing") if splits[name].isna().all()]
    unused += ["charge"] * (not splits["charge"].any())
    return best_first(splits.drop(columns=unused), merit, scale)


@compiled
def count_options(tree: GrowingTree, attributes: Attributes) -> int:
    return len(attributes_that_divide(tree, tree.nodes[0], attributes))


def multiway_candidates(tree: GrowingTree, schema: Schema, choice: str) -> pd.DataFrame:
    tree, attributes = with_attributes(tree, choice)
    options = attributes.options[: count_options(tree, attributes)]
    found = pd.DataFrame(options)[["gain", "split_information", "gain_ratio"]]
    found.insert(0, "feature", [schema.name(option.column) for option in options])
    cuts = [schema.columns[o.column].thresholds(np.r_[o.threshold])[0] for o in options]
    found.insert(1, "threshold", cuts)
    found.insert(2, "n_branches", options["n_children"].astype(int))
    return best_first(found, found["gain_ratio" if choice == "gain_ratio" else "gain"], 1.0)
