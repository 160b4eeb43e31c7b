"""Room for ID3 to weigh a node's attributes, and for a tree whose size is not known beforehand."""

from typing import NamedTuple

import numpy as np

from ..nodes import ROUTE, TEST, Node
from ..primitives import NONE, Array, Record, record
from .lineup import random_bits
from .workspace import GrowingTree

MAX_NODES, MAX_TOTALS = 5_000_000, 25_000_000  # the second counts nodes x classes
CHOICES = "gain", "gain_ratio", "least_values", "most_values", "random"
OPTION = record(**TEST, above="f8", gain="f8", split_information="f8", gain_ratio="f8", luck="f8")


class Attributes(NamedTuple):
    choice: int  # how to choose among them: a position in CHOICES
    first_route: Array  # the branches of column j are routes first_route[j] to first_route[j + 1]
    options: Array
    counts: Array  # for the option being weighed: the weight of each class in each branch,
    sizes: Array  # each branch's weight,
    n_rows: Array  # and its rows


def with_attributes(tree: GrowingTree, choice: str) -> tuple[GrowingTree, Attributes]:
    """A category's branches are the levels that it has anywhere in the training rows."""
    levels = [np.empty(0, int)] * len(tree.columns)
    for j in np.flatnonzero(tree.columns["is_category"]):
        found = np.unique(tree.ranks[tree.weight > 0, tree.columns["counted"][j]])
        levels[j] = found[found < tree.columns["n_values"][j]]
    routes = np.array([(level, b) for found in levels for b, level in enumerate(found)], ROUTE)
    first_route, most = np.cumsum([0, *map(len, levels)]), max(2, max(map(len, levels)) + 1)
    counts = np.empty((most, tree.totals.shape[1])), np.empty(most), np.empty(most, np.int64)
    options = np.empty(len(levels), OPTION)
    attributes = Attributes(CHOICES.index(choice), first_route, options, *counts)
    return tree._replace(routes=routes), attributes


def with_room(tree: GrowingTree, attributes: Attributes) -> GrowingTree:
    """The tree, with longer node arrays if one more split might not fit."""
    used, most_branches, n_classes = tree.n_nodes[0], len(attributes.sizes), tree.totals.shape[1]
    if used + most_branches > (limit := min(MAX_NODES, MAX_TOTALS // n_classes)):
        raise ValueError(
            f"ID3 needs more than the limit of {limit:,} nodes for {n_classes} classes, as every "
            "level gets a branch. Set max_depth, or use ClassificationTree, which groups levels."
        )
    if used + most_branches > len(tree.nodes):
        size = min(2 * (used + most_branches) + 100, limit)
        nodes, totals = np.empty(size, tree.nodes.dtype), np.empty((size, n_classes))
        nodes[:used], totals[:used] = tree.nodes[:used], tree.totals[:used]
        tree = tree._replace(nodes=nodes, totals=totals)
    tree.waiting["most_nodes"] = len(tree.nodes) - most_branches
    return tree


def new_option(attributes: Attributes, i: int, node: Node, j: int) -> Record:
    """Start option `i`, a test of column `j`, with nothing counted yet."""
    option = attributes.options[i]
    option.column, option.first_route = j, attributes.first_route[j]
    option.n_routes = attributes.first_route[j + 1] - option.first_route
    option.threshold, option.above, option.fallback = 0.0, 0.0, NONE
    option.luck = random_bits(node, j)
    for branch in range(max(2, option.n_routes + 1)):
        attributes.counts[branch, :] = attributes.sizes[branch] = attributes.n_rows[branch] = 0
    return option


def add_row(attributes: Attributes, branch: int, k: int, weight: float) -> None:
    attributes.counts[branch, k] += weight
    attributes.sizes[branch] += weight
    attributes.n_rows[branch] += 1


def copy_test(node: Node, option: Record) -> None:
    node.column, node.threshold, node.above = option.column, option.threshold, option.above
    node.first_route, node.n_routes = option.first_route, option.n_routes
    node.n_children, node.missing = option.n_children, option.missing
    node.gain = option.gain * node.weight
