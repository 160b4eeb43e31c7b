"""Room for ID3 to weigh a node's attributes, and for a tree whose size is not known beforehand."""

from typing import NamedTuple

import numpy as np

from ..nodes import ROUTE, TEST
from ..primitives import Array, record
from .workspace import GrowingTree

MAX_NODES = 5_000_000
MAX_TOTALS = 25_000_000  # nodes x classes
OPTION = record(**TEST, above="f8", gain="f8", split_information="f8", gain_ratio="f8", luck="f8")


class Attributes(NamedTuple):
    choice: int  # how to choose among them
    first_route: Array  # the branches of column j are routes first_route[j] to first_route[j + 1]
    options: Array
    counts: Array  # for the option being weighed: the weight of each class in each branch,
    sizes: Array  # each branch's weight,
    n_rows: Array  # and its rows


def with_attributes(
    tree: GrowingTree, levels: list[Array], choice: int
) -> tuple[GrowingTree, Attributes]:
    """The tree with a route for each of each column's `levels`, and room to weigh the columns."""
    n_levels = [len(own) for own in levels]
    routes = np.empty(sum(n_levels), ROUTE)
    routes["level"] = np.concatenate(levels)
    routes["branch"] = np.concatenate([np.arange(n) for n in n_levels])
    most_branches = max(2, max(n_levels) + 1)  # one is for missing values
    attributes = Attributes(
        choice=choice,
        first_route=np.cumsum([0, *n_levels]),
        options=np.empty(len(levels), OPTION),
        counts=np.empty((most_branches, tree.totals.shape[1])),
        sizes=np.empty(most_branches),
        n_rows=np.empty(most_branches, np.int64),
    )
    return tree._replace(routes=routes), attributes


def with_room(tree: GrowingTree, attributes: Attributes) -> GrowingTree:
    """The tree, with longer node arrays if one more split might not fit."""
    n_used = tree.n_nodes[0]
    n_classes = tree.totals.shape[1]
    most_branches = len(attributes.sizes)
    n_needed = n_used + most_branches
    limit = min(MAX_NODES, MAX_TOTALS // n_classes)
    if n_needed > limit:
        raise ValueError(
            f"ID3 needs more than the limit of {limit:,} nodes for {n_classes} classes, as every "
            "level gets a branch. Set max_depth, or use ClassificationTree, which groups levels."
        )
    if n_needed > len(tree.nodes):
        size = min(2 * n_needed + 100, limit)
        nodes = np.empty(size, tree.nodes.dtype)
        nodes[:n_used] = tree.nodes[:n_used]
        totals = np.empty((size, n_classes))
        totals[:n_used] = tree.totals[:n_used]
        tree = tree._replace(nodes=nodes, totals=totals)
    tree.waiting["most_nodes"] = len(tree.nodes) - most_branches
    return tree
