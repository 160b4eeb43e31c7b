"""Cost-complexity pruning: cut the weakest link, again and again, until only the root is left."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..engine import NONE, Array, compiled, record
from .ties import TIE, at_least
from .tree import Tree

LINK = record(
    own_saving="f8",  # the risk that this node's split alone removes
    saving="f8",  # R(t) - R(T_t): the risk that the whole branch below it removes
    g="f8",
    least_g="f8",  # the smallest g in the branch ...
    weakest="i4",  # ... and the node that has it
    n_leaves="i4",
    alpha="f8",  # the alpha from which the node is no longer split
    number="i4",
    parent="i4",
    first_child="i4",
    n_children="i4",
)
Link: TypeAlias = Any  # one such record; each node of the grown tree has one


def weigh_link(links: Array, link: Link) -> None:
    """Work out g(t), the risk that a node's branch saves for each extra leaf."""
    link.saving = link.own_saving
    link.n_leaves = 0
    for child in children_in(links, link):
        link.saving += child.saving
        link.n_leaves += child.n_leaves
    link.g = link.saving / (link.n_leaves - 1)
    note_weakest(links, link)


def cut_weakest_links(links: Array) -> None:
    """Prune down to the root, noting the alpha at which each link is cut."""
    root = links[0]
    alpha = 0.0
    while root.n_leaves > 1:
        link = links[root.weakest]
        alpha = at_least(alpha, link.g)
        collapse(link, alpha)
        while link.parent != NONE:  # only its ancestors have changed
            link = links[link.parent]
            weigh_link(links, link)


def children_in(links: Array, link: Link) -> Array:
    return links[link.first_child : link.first_child + link.n_children]


def note_weakest(links: Array, link: Link) -> None:
    """Each link remembers the weakest one in its branch, so the root knows the weakest of all."""
    link.least_g = link.g
    link.weakest = link.number
    for child in children_in(links, link):
        if child.least_g < link.least_g:
            link.least_g = child.least_g
            link.weakest = child.weakest


def collapse(link: Link, alpha: float) -> None:
    """Make a branch one leaf, from this alpha on."""
    link.alpha = alpha
    link.saving = 0.0
    link.n_leaves = 1
    link.least_g = np.inf


def own_saving(nodes: Array, t: int, by_errors: bool) -> float:
    """How much lower the risk of a node's children is than its own."""
    node = nodes[t]
    if not by_errors:
        return node.gain  # which is that same difference, without the cancellation
    saving = node.risk
    for child in children_in(nodes, node):
        saving -= child.risk
    return saving if saving > TIE * node.risk else 0.0


@compiled
def find_alphas(links: Array, nodes: Array, by_errors: bool) -> None:
    """For each node, find the alpha from which it is no longer split."""
    for t in range(len(nodes) - 1, -1, -1):  # children before their parents
        link = links[t]
        link.number = t
        link.parent = NONE
        link.first_child = nodes[t].first_child
        link.n_children = nodes[t].n_children
        for child in children_in(links, link):
            child.parent = t
        if link.n_children == 0:
            link.own_saving = 0.0
            collapse(link, 0.0)
        else:
            link.own_saving = own_saving(nodes, t, by_errors)
            link.alpha = np.inf
            weigh_link(links, link)
    cut_weakest_links(links)
    for link in links[1:]:  # a node goes with its parent at the latest
        link.alpha = min(link.alpha, links[link.parent].alpha)


def links_of(tree: Tree) -> Array:
    links = np.empty(len(tree.nodes), LINK)
    find_alphas(links, tree.nodes, tree.by_errors)
    return links


def split_below(links: Array) -> Array:
    """For each node, the alpha below which it is split. At a breakpoint the smaller tree wins."""
    return links["alpha"] * (1 - TIE / 2)


class Path(NamedTuple):
    """The nested optimal subtrees, from the largest to the root."""

    alpha: Array
    n_leaves: Array
    risk: Array
    split_below: Array  # for each node of the grown tree


def pruning_path(tree: Tree) -> Path:
    """Each alpha cuts some splits. The tree loses their extra leaves, and what they saved."""
    links = links_of(tree)
    alpha, step = np.unique(links["alpha"], return_inverse=True)  # the leaves bring alpha 0
    extra_leaves = np.maximum(links["n_children"] - 1, 0)
    leaves_lost = np.bincount(step, weights=extra_leaves).cumsum().astype(int)
    savings_lost = np.bincount(step, weights=links["own_saving"]).cumsum()
    least_risk = tree.nodes["risk"][links["n_children"] == 0].sum()
    most_leaves = 1 + leaves_lost[-1]
    return Path(
        alpha=alpha,
        n_leaves=most_leaves - leaves_lost,
        risk=least_risk + savings_lost,
        split_below=split_below(links),
    )


def prune(tree: Tree, path: Path, alpha: float) -> Tree:
    """The smallest subtree that minimises risk + alpha x leaves."""
    return tree.subtree(keep_split=alpha < path.split_below)
