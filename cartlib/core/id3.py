"""ID3's growth: a branch for every value of the chosen attribute.

An *option* is a test that a node might make, with the fields of a node's own test and its merits.
"""

from typing import Any

import numpy as np

from ..engine import (
    NONE,
    Array,
    Attributes,
    GrowingTree,
    Node,
    add_waiting,
    children,
    compiled,
    leaves_are_waiting,
    next_waiting,
    stretch,
    unsigned,
    value_at,
)
from .chance import one_column, random_bits
from .grow import make_children, may_split
from .information import weigh_counts
from .split import best_split, midpoint, values_around
from .ties import TIE
from .tree import branch_taken

CHOICES = "gain", "gain_ratio", "least_values", "most_values", "random"
GAIN, GAIN_RATIO, LEAST_VALUES, MOST_VALUES, RANDOM = range(len(CHOICES))


def levels_with_branches(tree: GrowingTree, j: int) -> Array:
    """A category has a branch for each level that it has anywhere in the training rows."""
    column = tree.columns[j]
    if not column.is_category:
        return np.empty(0, int)
    weight_of_level = np.bincount(tree.ranks[:, column.counted], weights=tree.weight)
    return np.flatnonzero(weight_of_level[: column.n_values])


@compiled
def id3(tree: GrowingTree, attributes: Attributes) -> None:
    """Choose an attribute, make a child for each of its values, and do the same in each."""
    while leaves_are_waiting(tree):
        node = next_waiting(tree)
        if not may_split(node, tree.limits):
            continue  # its rows all have one class: it stays a leaf of that class
        options = attributes_that_divide(tree, node, attributes)
        if len(options) == 0:
            continue  # the attributes have run out: it stays a leaf of its majority
        for child in branch_out(tree, node, choose(options, attributes)):
            if child.n_rows == 0:
                copy_prediction(tree, node, child)  # an empty branch predicts as its parent
            else:
                add_waiting(tree, child)


def attributes_that_divide(tree: GrowingTree, node: Node, attributes: Attributes) -> Array:
    """An option for each attribute that would divide the node's rows, with its gain."""
    n_options = 0
    for j in range(tree.x.n_columns):
        option = attributes.options[n_options]
        set_option(tree, node, attributes, option, j)
        if option.n_children == 0:
            continue
        count_branches(tree, node, attributes, option)
        if divides(tree, node, attributes.n_rows[: option.n_children]):
            counts = attributes.counts[: option.n_children]
            sizes = attributes.sizes[: option.n_children]
            information = weigh_counts(counts, sizes, tree.totals[node.number])
            option.gain = information.gain
            option.split_information = information.split_information
            option.gain_ratio = information.gain_ratio
            n_options += 1
    return attributes.options[:n_options]


def set_option(tree: GrowingTree, node: Node, attributes: Attributes, option: Any, j: int) -> None:
    """A branch for each level and one for missing; or two for a number, if the scan can cut it."""
    option.column = j
    option.first_route = attributes.first_route[j]
    option.n_routes = attributes.first_route[j + 1] - option.first_route
    option.threshold = option.above = 0.0
    option.fallback = NONE
    option.luck = random_bits(node, j)
    if option.n_routes > 0:
        option.n_children = option.n_routes + 1
        option.missing = option.n_routes
        return
    split = best_split(tree, node, one_column(tree, node, j))
    if split.column == NONE:
        option.n_children = 0
        return
    option.n_children = 2
    option.missing = split.missing
    below, above = values_around(tree, node, split)
    option.threshold = midpoint(below, above)
    option.above = above


def count_branches(tree: GrowingTree, node: Node, attributes: Attributes, option: Any) -> None:
    """Count the rows by branch and class. If no value is missing, that branch is dropped."""
    attributes.counts[: option.n_children] = 0.0
    attributes.sizes[: option.n_children] = 0.0
    attributes.n_rows[: option.n_children] = 0
    for row in stretch(tree.rows, node):
        value = value_at(tree.x, row, option.column)
        branch = unsigned(branch_taken(tree, option, value))
        k = unsigned(tree.y[row])
        weight = tree.weight[row]
        attributes.counts[branch, k] += weight
        attributes.sizes[branch] += weight
        attributes.n_rows[branch] += 1
    if option.n_routes > 0 and attributes.n_rows[option.missing] == 0:
        option.n_children -= 1
        option.missing = NONE


def divides(tree: GrowingTree, node: Node, rows_by_branch: Array) -> bool:
    """No branch may get all the rows, or too few but some."""
    for n_rows in rows_by_branch:
        if n_rows == node.n_rows or 0 < n_rows < tree.limits.min_samples_leaf:
            return False
    return True


def choose(options: Array, attributes: Attributes) -> Any:
    """The option of the greatest merit. A tie goes to the first."""
    best = options[0]
    for option in options:
        if merit_of(option, attributes.choice) > merit_of(best, attributes.choice) + TIE:
            best = option
    return best


def merit_of(option: Any, choice: int) -> float:
    if choice == GAIN:
        return option.gain
    if choice == GAIN_RATIO:
        return option.gain_ratio
    if choice == LEAST_VALUES:
        return -float(option.n_children)
    if choice == MOST_VALUES:
        return float(option.n_children)
    return option.luck


def branch_out(tree: GrowingTree, node: Node, option: Any) -> Array:
    """Make the option the node's test, and return its children."""
    node.column = option.column
    node.threshold = option.threshold
    node.above = option.above
    node.first_route = option.first_route
    node.n_routes = option.n_routes
    node.n_children = option.n_children
    node.missing = option.missing
    node.gain = option.gain * node.weight
    make_children(tree, node)
    node.fallback = NONE  # a value that has no branch stops here, and gets this node's majority
    return children(tree, node)


def copy_prediction(tree: GrowingTree, parent: Node, child: Node) -> None:
    for k, total in enumerate(tree.totals[parent.number]):
        tree.totals[child.number, k] = total
