"""CART's growth: split a node in two, then its children, until the stopping rules say no."""

from bisect import insort
from typing import NamedTuple

from ..engine import (
    LEFT,
    NONE,
    RIGHT,
    Array,
    GrowingTree,
    Limits,
    Node,
    add_waiting,
    children,
    compiled,
    deal_columns,
    deal_rows,
    leaves_are_waiting,
    new_root,
    next_waiting,
)
from .chance import seed_of_child
from .leaf import make_leaf
from .split import Split, choose_split, midpoint, no_split, values_around
from .ties import TIE, tolerance
from .tree import branch_taken


@compiled
def plant(tree: GrowingTree, sorted_columns: Array, seed: int) -> None:
    """Start with one leaf that holds every row."""
    root = new_root(tree, sorted_columns)
    root.seed = seed
    make_leaf(tree, root)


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
    node.column = split.column
    node.missing = split.missing
    node.n_children = 2
    node.gain = split.gain + split.charge if split.gain > tolerance(tree, node) else 0.0
    column = tree.columns[split.column]
    if column.is_category:
        node.n_routes = column.n_values  # the search has left each level's side in tree.routes
    else:
        below, above = values_around(tree, node, split)
        node.threshold = midpoint(below, above)
        node.above = above


def make_children(tree: GrowingTree, node: Node) -> None:
    """Send each of a node's rows down its branch, and make a leaf at the end of every branch."""
    born = deal_rows(branch_taken, tree, node)
    any_is_open = False
    for branch, child in enumerate(born):
        child.seed = seed_of_child(tree, node, branch)
        make_leaf(tree, child)
        if may_split(child, tree.limits):
            any_is_open = True
    if any_is_open:
        deal_columns(tree, node)
    node.fallback = heavier_branch(born[LEFT], born[RIGHT])


def heavier_branch(left: Node, right: Node) -> int:
    """The way for whatever training never met at a node. A tie goes left."""
    return RIGHT if right.weight > left.weight * (1 + TIE) else LEFT


class Offer(NamedTuple):
    """A leaf's best split, not yet made. Offers sort by their first two fields."""

    gain: float  # in ten digits, so that rounding breaks no tie
    nearness_to_left: int  # a tie goes to the leftmost leaf
    leaf: int
    split: Split
    routes: Array  # each level's side, if the split is of a category


def grow_best_first(tree: GrowingTree) -> None:
    """Under a leaf budget, always split the leaf whose best split gains the most."""
    offers: list[Offer] = []
    new_leaves = [tree.nodes[0]]
    for _ in range(tree.limits.max_leaf_nodes - 1):  # each split adds one leaf
        for leaf in new_leaves:
            offer = find_offer(tree, leaf)
            if offer is not None:
                insort(offers, offer)  # keeps the list sorted by gain
        if not offers:
            break
        best = offers.pop()
        new_leaves = accept(tree, best)


def find_offer(tree: GrowingTree, leaf: Node) -> Offer | None:
    split = search_leaf(tree, leaf.number)
    if split.column == NONE:
        return None
    gain = split.gain if split.gain > tolerance(tree, leaf) else 0.0
    column = tree.columns[split.column]
    n_routes = column.n_values if column.is_category else 0
    return Offer(
        gain=float(f"{gain:.9e}"),
        nearness_to_left=-leaf.start,
        leaf=leaf.number,
        split=split,
        routes=tree.routes[:n_routes].copy(),  # the next search will write over these
    )


def accept(tree: GrowingTree, offer: Offer) -> list[Node]:
    """Make the split that was offered, and return the two new leaves."""
    tree.routes[: len(offer.routes)] = offer.routes
    split_leaf(tree, offer.leaf, offer.split)
    return list(children(tree, tree.nodes[offer.leaf]))


@compiled
def search_leaf(tree: GrowingTree, t: int) -> Split:
    """The first half of `split_node`: leaf `t`'s best split, if it has one worth making."""
    leaf = tree.nodes[t]
    if tree.criterion.halted[0] or not may_split(leaf, tree.limits):
        return no_split()
    split = choose_split(tree, leaf)
    return split if worth_making(tree, leaf, split) else no_split()


@compiled
def split_leaf(tree: GrowingTree, t: int, split: Split) -> None:
    """The second half."""
    set_test(tree, tree.nodes[t], split)
    make_children(tree, tree.nodes[t])
