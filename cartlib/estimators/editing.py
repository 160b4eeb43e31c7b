"""A split made by hand is a stump, grown on one node's rows and grafted on in that node's place."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..core.tree import Tree
from ..engine.growing.search import TIE
from ..engine.nodes import LEFT, RIGHT, ROUTE
from ..engine.primitives import NONE, Array
from ..inputs.columns import convert_column
from ..inputs.parameters import refusal
from ..inputs.schema import Column
from .base import Training
from .growers import Grower


def best_stump(data: Training, j: int) -> Tree:
    """The best cut of column `j`: one that respects min_samples_leaf, if there is such a cut."""
    values, n_levels = data.table.x.column(j), data.schema.n_levels("category")[j]
    found = stump(data, values, n_levels, data.limits.min_samples_leaf)
    return found if found.n_leaves == 2 else stump(data, values, n_levels)


def stump(data: Training, values: Array, n_levels: int = 0, min_samples_leaf: int = 1) -> Tree:
    return Grower(data.for_stump(values, n_levels, min_samples_leaf))(data.weight, 0)


def read_cut(cut: Any, column: Column) -> tuple[float, Array]:
    """A threshold, or else the levels that go left, as the engine encodes them."""
    if isinstance(cut, Real) and (cut == np.inf or column.kind in ("number", "boolean")):
        return (np.ceil(float(cut)) - 0.5 if column.levels else float(cut)), np.empty(0)
    if isinstance(cut, str) and column.kind in ("date", "duration"):
        cut = pd.Timestamp(cut, tz=column.zone) if column.kind == "date" else pd.Timedelta(cut)
    is_set = pd.api.types.is_list_like(cut)
    codes = convert_column("The cut's column", pd.Series([*cut] if is_set else [cut]), column)
    if not np.isfinite(codes).all() or (not column.levels if is_set else column.kind == "category"):
        wanted = f"a set of levels, such as {[*column.levels[:10]]}"
        raise refusal("cut", cut, wanted if column.levels else f"one {column.kind}")
    return (0.0, codes) if is_set else (float(codes[0]), np.empty(0))


def stump_at(data: Training, j: int, cut: Any) -> Tree:
    """The search is shown only each row's side. Missing values try the right, then the left."""
    values, column = data.table.x.column(j), data.schema.columns[j]
    (threshold, named), gaps = read_cut(cut, column), np.isnan(values)
    right = ~np.isin(values, named) if len(named) else values >= threshold
    met, is_missing = (data.weight > 0) & ~gaps, threshold == np.inf
    if right[met].all() or not (right[met].any() or is_missing):
        raise ValueError(f"The cut {cut!r} leaves one side empty.")
    sides = (RIGHT, LEFT) if data.weight[gaps].any() else (NONE,)
    options = {side: stump(data, np.where(gaps, side, 1.0 * right)) for side in sides}
    side = max(sides, key=lambda side: options[side].nodes[0].gain * (1 + TIE * side))
    test = options[side].nodes[0]
    levels = np.union1d(values[met], named) if len(named) or column.kind == "category" else named
    routes = np.array([(k, not is_missing and k not in named) for k in levels], ROUTE)
    test.threshold = test.above = 0.5 if len(routes) else threshold  # so it is printed as given
    test.missing, test.n_routes = side, len(routes)
    return options[side]._replace(routes=routes)


def graft(tree: Tree, t: int, stump: Tree, j: int) -> Tree:
    """The tree with a stump on column `j` in place of node `t` and all below it."""
    nodes, n = np.concatenate([tree.nodes, stump.nodes], dtype=tree.nodes.dtype), len(tree.nodes)
    nodes["depth"][n:] += nodes[t].depth
    nodes[n].column, nodes[n].first_child, nodes[n].first_route = j, n + 1, len(tree.routes)
    nodes[t], routes = nodes[n], np.concatenate([tree.routes, stump.routes], dtype=ROUTE)
    joined = Tree(nodes, np.vstack([tree.value, stump.value]), routes, tree.by_errors)
    return joined.subtree(nodes["n_children"] > 0)
