"""ID3's growth: a branch for every value of the chosen attribute."""

from ..engine.compiling.compiler import compiled
from ..engine.growing.attributes import Attributes, add_row, copy_test, new_option
from ..engine.growing.lineup import one_column
from ..engine.growing.search import TIE
from ..engine.growing.waiting import add_waiting, leaves_are_waiting, next_waiting
from ..engine.growing.workspace import GrowingTree, children, copy_prediction, stretch
from ..engine.nodes import Node
from ..engine.primitives import NONE, Array, Record
from ..engine.table.matrix import value_at
from .grow import make_children, may_split
from .information import weigh_counts
from .split import best_split, set_threshold
from .tree import branch_taken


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
    n_options, totals = 0, tree.totals[node.number]
    for column in range(tree.x.n_columns):
        option = new_option(attributes, n_options, node, column)
        if find_test(tree, node, option) and divides(tree, node, option, attributes):
            counts, sizes = attributes.counts[: option.n_children], attributes.sizes
            scores = weigh_counts(counts, sizes[: option.n_children], totals)
            option.gain, option.split_information, option.gain_ratio = scores
            n_options += 1
    return attributes.options[:n_options]


def find_test(tree: GrowingTree, node: Node, option: Record) -> bool:
    """A branch for each level and one for missing; or two for a number, if the scan can cut it."""
    if option.n_routes:
        option.n_children, option.missing = option.n_routes + 1, option.n_routes
        return True
    split = best_split(tree, node, one_column(tree, node, option.column))
    if split.column != NONE:
        option.n_children, option.missing = 2, split.missing
        set_threshold(tree, node, split, option)
    return split.column != NONE


def divides(tree: GrowingTree, node: Node, option: Record, attributes: Attributes) -> bool:
    """Count the rows by branch and class. No branch may get them all, or too few but some."""
    for row in stretch(tree.rows, node):
        branch = branch_taken(tree, option, value_at(tree.x, row, option.column))
        add_row(attributes, branch, int(tree.y[row]), tree.weight[row])
    if option.n_routes and not attributes.n_rows[option.missing]:  # no missing values, no branch
        option.n_children, option.missing = option.n_routes, NONE
    for n_rows in attributes.n_rows[: option.n_children]:
        if n_rows == node.n_rows or 0 < n_rows < tree.limits.min_samples_leaf:
            return False
    return True


def choose(options: Array, attributes: Attributes) -> Record:
    """The option of the greatest merit. A tie goes to the first."""
    best = options[0]
    for option in options:
        if merit_of(option, attributes) > merit_of(best, attributes) + TIE:
            best = option
    return best


def merit_of(option: Record, attributes: Attributes) -> float:
    """By gain, by gain ratio, by least values, by most values, or at random."""
    n_values = float(option.n_children)
    return (option.gain, option.gain_ratio, -n_values, n_values, option.luck)[attributes.choice]


def branch_out(tree: GrowingTree, node: Node, option: Record) -> Array:
    copy_test(node, option)
    make_children(tree, node)
    node.fallback = NONE  # a value that has no branch stops here, and gets this node's majority
    return children(tree, node)
