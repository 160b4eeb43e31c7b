"""A split made by hand is a stump on one node's rows, grafted on in that node's place."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.grow import heavier_branch
from ..core.ties import TIE
from ..core.tree import Tree
from ..engine import LEFT, NONE, RIGHT, Array, Limits, Matrix
from ..engine.nodes import NO_ROUTES, NODE, ROUTE
from ..inputs.columns import convert_column
from ..inputs.parameters import UNLIMITED, refusal
from ..inputs.schema import Column, Schema
from ..model import Model
from .growers import Grower
from .training import Training, sort_table

NO_LEVELS = np.empty(0)
ONE_SPLIT = Limits(  # that no stopping rule or charge can refuse
    max_depth=1,
    min_samples_split=2,
    min_samples_leaf=1,
    max_leaf_nodes=0,
    min_impurity_decrease=0.0,
    max_features=1,
    many_levels=UNLIMITED,
)


class Cut(NamedTuple):
    """What goes left, as the table encodes it: the values below a threshold, or some levels."""

    threshold: float = 0.0  # infinite for all but the missing values
    levels: Array = NO_LEVELS


def check_is_training_data(model: Model, data: Training) -> None:
    same_rows = np.isclose(data.fingerprint(), model.fingerprint, rtol=1e-11, atol=0)
    same_classes = np.array_equal(np.asarray(model.classes), np.asarray(data.classes))
    if not (same_rows and same_classes):
        raise ValueError("split needs the very X, y and weights that this tree was fitted on.")


def column_named(feature: Any, schema: Schema) -> int:
    """A column goes by its label, or by the name that is printed for it."""
    labels = schema.labels or list(range(schema.n_given))
    positions = {}
    for j, label in enumerate(labels):
        positions[schema.name(j)] = j
        positions[label] = j
    if feature not in positions:
        raise refusal("feature", feature, f"one of the columns, such as {labels[:20]}")
    return positions[feature]


def split_by_hand(tree: Tree, t: int, data: Training, j: int, cut: Any) -> Tree:
    """The tree with node `t` split on column `j`. Only that node's rows have weight in `data`."""
    column = data.schema.columns[j]
    values = data.table.x.column(j)
    n_levels = data.schema.n_levels("category")[j : j + 1]
    alone = data._replace(table=sort_table(Matrix.of(values[:, None]), n_levels, data.weight))
    stump = best_stump(alone) if cut is None else stump_at(alone, column, cut)
    old = tree.nodes[t]
    for name in ("n_rows", "impurity", "risk"):
        if not np.isclose(old[name], stump.nodes[0][name], atol=0):
            raise ValueError("split needs the rows, criterion and prune_by that fit had.")
    if old.risk == 0:
        raise ValueError(f"Node {t} cannot be split: it is pure.")
    if stump.n_leaves == 1:
        name = data.schema.name(j)
        raise ValueError(f"Node {t} cannot be split: any cut of {name!r} leaves one side empty.")
    return graft(tree, t, stump, j)


def grown(data: Training, weight: Array, limits: Limits) -> Tree:
    return Grower(data._replace(limits=limits)).grow(weight, seed=0)


def best_stump(data: Training) -> Tree:
    """The best cut of the one column: among those that respect min_samples_leaf, if any does."""
    respecting = ONE_SPLIT._replace(min_samples_leaf=data.limits.min_samples_leaf)
    stump = grown(data, data.weight, respecting)
    return stump if stump.n_leaves == 2 else grown(data, data.weight, ONE_SPLIT)


def read_cut(given: Any, column: Column) -> Cut:
    if isinstance(given, Real) and (given == np.inf or column.kind in ("number", "boolean")):
        if column.levels:  # cut midway between False and True
            return Cut(threshold=np.ceil(float(given)) - 0.5)
        return Cut(threshold=float(given))
    if isinstance(given, str) and column.kind == "date":
        given = pd.Timestamp(given, tz=column.zone)
    elif isinstance(given, str) and column.kind == "duration":
        given = pd.Timedelta(given)
    is_set = pd.api.types.is_list_like(given)
    cells = pd.Series(list(given) if is_set else [given])
    codes = convert_column("The cut's column", cells, column)
    suits_column = bool(column.levels) if is_set else column.kind != "category"
    if suits_column and np.isfinite(codes).all():
        return Cut(levels=codes) if is_set else Cut(threshold=float(codes[0]))
    if column.levels:
        raise refusal("cut", given, f"a set of levels, such as {list(column.levels[:10])}")
    raise refusal("cut", given, f"one {column.kind}")


def stump_at(data: Training, column: Column, given: Any) -> Tree:
    """The stump that makes the user's cut. Missing values try the right, then the left."""
    cut = read_cut(given, column)
    values = data.table.x.column(0)
    is_missing = np.isnan(values)
    is_met = (data.weight > 0) & ~is_missing
    goes_left = np.isin(values, cut.levels) if len(cut.levels) else values < cut.threshold
    has_missing = data.weight[is_missing].any()
    right_is_empty = goes_left[is_met].all() and cut.threshold != np.inf
    if not goes_left[is_met].any() or right_is_empty:
        raise ValueError(f"The cut {given!r} leaves one side empty.")

    stump = stump_of(data, goes_left)
    missing = RIGHT if has_missing else NONE
    if has_missing:
        other = stump_of(data, goes_left | is_missing)
        if other.nodes[0].gain > stump.nodes[0].gain * (1 + TIE):
            stump = other
            missing = LEFT

    routes = routes_of(cut, column, values[is_met])
    root = stump.nodes[0]
    root.missing = missing
    root.n_routes = len(routes)
    root.threshold = root.above = cut.threshold  # so that it is printed as given
    return stump._replace(routes=routes)


def routes_of(cut: Cut, column: Column, met: Array) -> Array:
    """The side of each level that the node has met, or that the cut names."""
    if column.kind != "category" and len(cut.levels) == 0:
        return NO_ROUTES
    levels = np.union1d(met, cut.levels)
    goes_left = np.isin(levels, cut.levels) | (cut.threshold == np.inf)
    routes = np.empty(len(levels), ROUTE)
    routes["level"] = levels
    routes["branch"] = np.where(goes_left, LEFT, RIGHT)
    return routes


def stump_of(data: Training, goes_left: Array) -> Tree:
    """A root and a leaf for each side, with no test yet; or just a root, if a side is empty."""
    no_split = ONE_SPLIT._replace(max_depth=0)
    sides = [data.weight * goes_left, data.weight * ~goes_left]
    whole = grown(data, data.weight, no_split)
    if not all(weight.any() for weight in sides):
        return whole
    parts = [whole] + [grown(data, weight, no_split) for weight in sides]
    nodes = np.concatenate([part.nodes for part in parts], dtype=NODE)
    root, left, right = nodes
    root.n_children = 2
    root.fallback = heavier_branch(left, right)
    before = root.weight * root.impurity
    gain = before - left.weight * left.impurity - right.weight * right.impurity
    root.gain = gain if gain > TIE * abs(before) else 0.0
    left.depth = right.depth = 1
    return whole._replace(nodes=nodes, value=np.vstack([part.value for part in parts]))


def graft(tree: Tree, t: int, stump: Tree, j: int) -> Tree:
    """The tree with a stump on column `j` in place of node `t` and all below it."""
    n_old = len(tree.nodes)
    nodes = np.concatenate([tree.nodes, stump.nodes], dtype=NODE)
    nodes["depth"][n_old:] += nodes[t].depth
    top = nodes[n_old]
    top.column = j
    top.first_child = n_old + 1
    top.first_route = len(tree.routes)
    nodes[t] = top
    joined = tree._replace(
        nodes=nodes,
        value=np.vstack([tree.value, stump.value]),
        routes=np.concatenate([tree.routes, stump.routes], dtype=ROUTE),
    )
    return joined.subtree(keep_split=nodes["n_children"] > 0)  # drops what is now out of reach
