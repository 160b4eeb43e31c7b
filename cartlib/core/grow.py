"""CART's growth: split a node in two, then its children, until the stopping rules say no."""

from ..engine.compiling.compiler import compiled
from ..engine.growing.dealing import deal_columns, deal_rows
from ..engine.growing.search import TIE, Split, tolerance
from ..engine.growing.waiting import (
    Offers,
    add_waiting,
    leaves_are_waiting,
    next_waiting,
    start_waiting,
)
from ..engine.growing.workspace import GrowingTree, Limits, children, new_root
from ..engine.nodes import LEFT, RIGHT, Node
from ..engine.primitives import NONE, Array
from .leaf import make_leaf
from .split import choose_split, set_threshold
from .tree import branch_taken


@compiled
def plant(tree: GrowingTree, sorted_columns: Array, seed: int) -> None:
    """Start with one leaf that holds every row."""
    make_leaf(tree, new_root(tree, sorted_columns, seed))


@compiled
def grow(tree: GrowingTree) -> None:
    """Split each waiting leaf, and let its children wait in turn. The root waits first."""
    while leaves_are_waiting(tree):
        node = next_waiting(tree)
        if may_split(node, tree.limits):
            split_node(tree, node)
        for child in children(tree, node):
            add_waiting(tree, child)


def may_split(node: Node, limits: Limits) -> bool:
    """Whether the stopping rules leave this node open."""
    return (
        node.risk > 0  # a pure node has nothing to gain
        and node.depth < limits.max_depth
        and node.n_rows >= limits.min_samples_split
        and node.n_rows >= 2 * limits.min_samples_leaf
    )


def split_node(tree: GrowingTree, node: Node) -> None:
    """Give a leaf its best test and two children, if it has a split worth making."""
    split = choose_split(tree, node)
    if worth_making(tree, node, split):
        set_test(tree, node, split)
        make_children(tree, node)


def worth_making(tree: GrowingTree, node: Node, split: Split) -> bool:
    """By default even a gain of zero is enough, as it may uncover a better split."""
    enough = tree.limits.min_impurity_decrease * tree.nodes[0].weight
    return split.column != NONE and max(split.gain, 0.0) >= enough - tolerance(tree, node)


def set_test(tree: GrowingTree, node: Node, split: Split) -> None:
    column = tree.columns[split.column]
    node.column, node.missing, node.n_children = split.column, split.missing, 2
    node.gain = split.gain + split.charge if split.gain > tolerance(tree, node) else 0.0
    node.charge = split.charge
    if column.is_category:
        node.n_routes = column.n_values  # the search has left each level's side in tree.routes
    else:
        set_threshold(tree, node, split, node)


def make_children(tree: GrowingTree, node: Node) -> None:
    """Send each of a node's rows down its branch, and make a leaf at the end of every branch."""
    born, any_open = deal_rows(branch_taken, tree, node), False
    for child in born:
        make_leaf(tree, child)
        any_open |= may_split(child, tree.limits)
    if any_open:
        deal_columns(tree, node)
    # What training never met here will follow the heavier branch.
    node.fallback = RIGHT if born[RIGHT].weight > born[LEFT].weight * (1 + TIE) else LEFT


def grow_best_first(tree: GrowingTree) -> None:
    """Under a leaf budget, always split the leaf whose best split gains the most."""
    offers, new_leaves = Offers(tree), tree.nodes[:1]
    for _ in range(tree.limits.max_leaf_nodes - 1):
        for leaf in new_leaves:
            if find_offer(tree, leaf):
                offers.add(leaf)
        if not offers:
            break
        new_leaves = offers.accept_largest_gain()


def find_offer(tree: GrowingTree, leaf: Node) -> bool:
    """Whether this leaf has a split to offer: one step of `grow`, which `Offers` holds back."""
    start_waiting(tree, leaf.number, budget=1)
    grow(tree)
    return leaf.n_children > 0
