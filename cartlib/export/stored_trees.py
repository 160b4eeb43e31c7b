"""One tree as lists, and back. The engine checks no index, so reading checks them all."""

from typing import Any, NamedTuple

import numpy as np

from ..core.tree import Tree
from ..engine import NONE, Array
from ..engine.nodes import NODE, ROUTE
from ..inputs.schema import Column, Schema
from .values import check, encode, numbers

THRESHOLDS = {  # for each kind of column, the least and the greatest that can be printed
    "number": (-1.797e308, np.inf),
    "date": (-6.2e16, 2.534e17),  # microseconds: about the years 5 to 9999
    "duration": (-9e18, 9e18),
    "boolean": (0, np.inf),
    "ordered": (0, np.inf),
    "category": (0, np.inf),
}


class StoredList(NamedTuple):
    """The bounds lie beyond all that `fit` gives, and short of overflowing a field or a sum."""

    field: str  # of a node; engine/nodes.py explains each
    low: float
    high: float


OF_NODES = {
    "children": StoredList("n_children", low=0, high=1e9),
    "rows": StoredList("n_rows", low=0, high=1e9),
    "weight": StoredList("weight", low=0, high=1e70),
    "impurity": StoredList("impurity", low=-1e200, high=1e200),
    "risk": StoredList("risk", low=-1e200, high=1e200),
}
OF_SPLITS = {
    "column": StoredList("column", low=0, high=1e9),
    "threshold": StoredList("threshold", low=-np.inf, high=np.inf),
    "above": StoredList("above", low=-np.inf, high=np.inf),
    "missing": StoredList("missing", low=NONE, high=1e9),
    "otherwise": StoredList("fallback", low=NONE, high=1e9),
    "listed": StoredList("n_routes", low=0, high=1e9),
    "gain": StoredList("gain", low=-1e200, high=1e200),
}


def starts_of(sizes: Array) -> Array:
    """Where each of some lists begins, if they are laid end to end."""
    return sizes.cumsum() - sizes


def stored_tree(tree: Tree) -> dict[str, Any]:
    splits = tree.nodes[tree.nodes["n_children"] > 0]
    sizes = splits["n_routes"]
    shifts = np.repeat(splits["first_route"] - starts_of(sizes), sizes)
    routes = tree.routes[np.arange(sizes.sum()) + shifts]  # split after split
    lists = {name: tree.nodes[kept.field] for name, kept in OF_NODES.items()}
    lists |= {name: splits[kept.field] for name, kept in OF_SPLITS.items()}
    lists |= {"level": routes["level"], "branch": routes["branch"], "value": tree.value.T}
    return {name: encode(array) for name, array in lists.items()}


def read_tree(stored: Any, schema: Schema, n_classes: int, by_errors: bool) -> Tree:
    nodes = read_nodes(stored)
    splits = nodes[nodes["n_children"] > 0]
    check_splits(splits, schema)
    routes = read_routes(stored, splits, schema)
    if n_classes:
        value = numbers(stored, "value", (n_classes, len(nodes)), low=0, high=1)
        check(np.isclose(value.sum(axis=0), 1), "the shares do not add up")
    else:
        value = numbers(stored, "value", (1, len(nodes)))
    return Tree(nodes=nodes, value=value.T.copy(), routes=routes, by_errors=by_errors)


def read_nodes(stored: Any) -> Array:
    """What the file leaves out is worked out from the numbers of children."""
    n_nodes = len(stored["children"])
    nodes = np.zeros(n_nodes, NODE)
    for name, kept in OF_NODES.items():
        nodes[kept.field] = numbers(stored, name, (n_nodes,), kept.low, kept.high)
    n_children = nodes["n_children"].astype(int)
    nodes["first_child"] = 1 + starts_of(n_children)
    follow_parents = (nodes["first_child"] > np.arange(n_nodes)).all()
    check(n_children.sum() == n_nodes - 1 and follow_parents, "the nodes form no tree")
    weight = nodes["weight"]
    check((weight[0] > 1e-70) & (weight <= 1.001 * weight[0]), "the weights do not add up")

    first_of_level = [1]  # below the root
    while first_of_level[-1] < n_nodes:
        first_of_level.append(nodes["first_child"][first_of_level[-1]])
    nodes["depth"] = np.searchsorted(first_of_level, np.arange(n_nodes), "right")

    is_split = n_children > 0
    n_splits = int(is_split.sum())
    nodes["column"] = NONE
    for name, kept in OF_SPLITS.items():
        nodes[kept.field][is_split] = numbers(stored, name, (n_splits,), kept.low, kept.high)
    nodes["first_route"] = starts_of(nodes["n_routes"])
    return nodes


def check_splits(splits: Array, schema: Schema) -> None:
    n_children = splits["n_children"]
    check(splits["column"] < len(schema.columns), "a test names no column")
    check(np.maximum(splits["missing"], splits["fallback"]) < n_children, "a branch is absent")
    has_its_branches = np.where(splits["n_routes"] > 0, n_children >= 2, n_children == 2)
    check(has_its_branches, "a test has too few or too many branches")
    for j in np.unique(splits["column"]):
        check_tests(splits[splits["column"] == j], schema.columns[j])


def check_tests(tests: Array, column: Column) -> None:
    low, high = THRESHOLDS[column.kind]
    cuts = tests[tests["threshold"] < np.inf]
    threshold = cuts["threshold"]
    above = cuts["above"]
    in_order = (low <= threshold) & (threshold <= above) & (above <= high)
    check(in_order, "a threshold is out of range")
    if column.kind == "category":
        check(tests["n_routes"] > 0, "a test lists no levels")
    if column.kind == "ordered":
        check(len(column.levels) > 0, "a column has no levels")


def read_routes(stored: Any, splits: Array, schema: Schema) -> Array:
    routes = np.zeros(len(stored["level"]), ROUTE)
    check(len(routes) == splits["n_routes"].sum(), "the tests list other levels than there are")
    owner = np.repeat(np.arange(len(splits)), splits["n_routes"])  # each route's split
    n_levels = schema.n_levels(*THRESHOLDS)[splits["column"][owner]]
    n_branches = splits["n_children"][owner]
    routes["level"] = numbers(stored, "level", routes.shape, low=0, high=n_levels - 1)
    routes["branch"] = numbers(stored, "branch", routes.shape, low=0, high=n_branches - 1)
    by_owner_and_level = owner * 2**32 + routes["level"]
    check(np.diff(by_owner_and_level) > 0, "a test's levels are out of order")
    return routes
